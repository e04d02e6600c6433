import pytest

import playout
from tests.conformance.cases import SPECS


@pytest.fixture(params=SPECS)
def spec(request):
    if request.config.getoption("--few-specs") and request.param.count("=") == 1:
        pytest.skip("the mixtures of options stand in for it")
    return request.param


@pytest.fixture
def game(spec):
    return playout.load(spec)
