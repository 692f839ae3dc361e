import json

import pytest

from bots.local.referee import play_game
from tests.analysis.support import SEATS, SEED
from tests.helpers import spec_for


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """The record of two years among agents."""
    path = tmp_path_factory.mktemp("played") / "game.json"
    play_game(spec_for(SEATS, until=1902, seed=SEED), path)
    return path


@pytest.fixture
def document(played):
    """A copy of it to change."""
    return json.loads(played.read_text())
