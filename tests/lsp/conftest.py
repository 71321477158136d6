from contextlib import ExitStack

import pytest

from support.lsp import Editor


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    """One server for each position encoding, shared because starting one takes over a second."""
    running = {}
    with ExitStack() as stack:

        def server(encoding):
            if encoding not in running:
                running[encoding] = stack.enter_context(Editor(tmp_path_factory.mktemp("home"), encoding=encoding))
            return running[encoding]

        yield server


@pytest.fixture
def start(servers, project):
    """Write files into the project, and open it as a workspace folder."""
    with ExitStack() as stack:

        def start(files, encoding="utf-16"):
            return stack.enter_context(servers(encoding).working_in(project.write(files).root))

        yield start
