import pytest

from support.stores import AGENT, note


@pytest.fixture
def store(project):
    """Adds notes to a healthy store. Each is a body, or a description and a body."""
    project.write(AGENT)

    def write(**notes):
        for name, text in notes.items():
            description, body = text if isinstance(text, tuple) else (f"About the {name}", text)
            project.write({f"memory/{name}.md": note(name, description, body)})
        return project

    return write


@pytest.fixture
def listed(project):
    """The audit's items, each as its kind and its notes' names."""

    def run(options=""):
        result = project.run(f"audit --format json {options}")
        assert result.status == 0, result.err
        names = ([path.removeprefix("memory/").removesuffix(".md") for path in item["paths"]] for item in result.json)
        return [" ".join((item["kind"], *each)) for item, each in zip(result.json, names, strict=True)]

    return run
