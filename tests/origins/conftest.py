import pytest

from support.origins import PAGE, SUPPLIER, Visit
from support.stores import AGENT


@pytest.fixture
def visit(request, project, home):
    """A conversation that has fetched the supplier's page."""
    project.commit(AGENT)
    visit = Visit(project, home, getattr(request, "param", "claude"))
    visit.talk.prompt("Read the supplier's page, and note what matters.").page(f"{SUPPLIER}?key=hunter2", PAGE)
    return visit
