import pytest

from support.pottery import CODE, GLAZE
from support.stores import AGENT


@pytest.fixture
def pottery(project):
    project.commit(AGENT | CODE | {"memory/glaze.md": GLAZE})
    return project
