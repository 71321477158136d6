from functools import partial

import pytest

from support.fixtures import check_marked


@pytest.fixture
def marked(project):
    """Checks a fixture in the form that `support.fixtures` describes."""
    return partial(check_marked, project)
