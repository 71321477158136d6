import pytest

from support.hook import Session
from support.past import Memory


@pytest.fixture
def memory(project):
    """A store that git ignores, which an agent's session has seen."""
    found = Memory(project)
    Session(project, session_id="first").start()
    return found
