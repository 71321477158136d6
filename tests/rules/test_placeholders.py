from support.stores import AGENT


def test_a_placeholder_in_an_example_is_not_a_broken_link(project):
    project.write(AGENT).append("memory/release.md", "\nRows look like [Title](URL) or [x](path/to/note.md).\n")
    assert project.faults() == []
