import pytest

import playout
from tests.conformance.cases import SPECS


@pytest.fixture(params=SPECS)
def spec(request):
    return request.param


@pytest.fixture
def game(spec):
    return playout.load(spec)
