import re

import pytest

import playout
from playout._model import registry
from tests.conformance.cases import SOURCES, SPECS

OWN_TYPES = [playout.load(source)._type for source in SOURCES.values()]


@pytest.fixture(autouse=True)
def own_games(request):
    if request.config.getoption("--few-specs") and re.search("Pig|SixNimmt", request.node.name):
        pytest.skip("one adapter serves all games in Python, and LoveLetter stands in for them")
    for own in OWN_TYPES:
        registry.remember(own)  # other tests have games of the same names


@pytest.fixture(params=SPECS)
def spec(request):
    if request.config.getoption("--few-specs") and request.param.count("=") == 1:
        pytest.skip("the mixtures of options stand in for it")
    return request.param


@pytest.fixture
def game(spec):
    return playout.load(spec)
