"""A page that a store keeps out of its index on purpose is an info, and no fix adds it."""

import pytest

from memls.engine.workspace.workspace import Workspace
from support.stores import AGENT, OKF, note

WIKI = {
    "wiki/index.md": "# Index\n\n- [[glaze]] - glass on clay\n",
    "wiki/log.md": "# Log\n",
    "wiki/pages/glaze.md": "# Glaze\n\nGlass on clay.\n",
}
PAGE = "# Slip\n\nLiquid clay.\n"


def levels(project):
    return [(finding["path"], finding["severity"]) for finding in project.check("--select index-missing-entry")]


@pytest.mark.parametrize(
    ("files", "name"),
    [
        (WIKI | {"wiki/inbox/slip.md": PAGE}, "wiki/inbox/slip.md"),
        (WIKI | {"wiki/inbox/clay/slip.md": PAGE}, "wiki/inbox/clay/slip.md"),
        (WIKI | {"wiki/conventions.md": PAGE}, "wiki/conventions.md"),
        (WIKI | {"wiki/pages/slip.md": "---\nstatus: Draft\n---\n" + PAGE}, "wiki/pages/slip.md"),
        (WIKI | {"wiki/pages/slip.md": "---\nunlisted: true\n---\n" + PAGE}, "wiki/pages/slip.md"),
        (AGENT | {"memory/pay.md": note("pay", "My salary"), ".gitignore": "pay.md\n"}, "memory/pay.md"),
        (AGENT | {"memory/HAND_OVER.md": "# Today\n\nThe kiln is still hot.\n"}, "memory/HAND_OVER.md"),
    ],
)
def test_neither_a_fix_nor_consolidation_adds_it(project, files, name):
    before = project.write(files).snapshot()
    assert levels(project) == [(name, "info")]
    project.check("--fix")
    project.do("consolidate")
    assert project.snapshot() == before


@pytest.mark.parametrize(
    ("files", "name"),
    [
        (WIKI | {"wiki/pages/slip.md": PAGE}, "wiki/pages/slip.md"),
        (WIKI | {"wiki/pages/clay/slip.md": PAGE}, "wiki/pages/clay/slip.md"),
        (WIKI | {"wiki/index.md": "# Index\n"}, "wiki/pages/glaze.md"),
        (AGENT | {"memory/API.md": note("API", "Calls are signed")}, "memory/API.md"),
        (AGENT | {"memory/pay.md": note("pay", "My salary"), ".gitignore": "memory/\n"}, "memory/pay.md"),
    ],
)
def test_a_forgotten_page_is_a_warning_and_gets_its_row(project, files, name):
    assert levels(project.write(files)) == [(name, "warning")]
    project.check("--fix")
    assert levels(project) == []


def test_the_first_row_for_a_folder_makes_its_other_pages_warnings(project):
    project.write(WIKI | {"wiki/inbox/slip.md": PAGE, "wiki/inbox/grog.md": "# Grog\n\nFired clay.\n"})
    workspace = Workspace.around(str(project.root))

    def severities():
        return [finding.severity for finding in workspace.all_findings() if finding.rule == "index-missing-entry"]

    assert severities() == ["info", "info"]
    project.append("wiki/index.md", "- [[grog]] - fired clay\n")
    workspace.sync([f"{project.root}/wiki/index.md"])
    assert severities() == ["warning"]


def test_no_fix_touches_the_raw_folder_of_a_bundle(project):
    root = next(iter(OKF)).partition("/")[0]
    project.commit(OKF | {f"{root}/raw/plan.md": "# Plan\n\nEdit `src/kiln.py`.\n", "src/kiln.py": "heat = 1\n"})
    project.commit({"src/kiln.py": None, "src/oven.py": "heat = 1\n"})
    before = project.snapshot()
    assert project.faults("--fix") == []
    assert project.snapshot() == before


@pytest.mark.parametrize("opening", ["---\ngenerator: make-index\n---\n", "<!-- Generated. Do not edit. -->\n"])
def test_no_safe_fix_adds_to_an_index_that_a_program_writes(project, opening):
    project.write(WIKI | {"wiki/pages/slip.md": PAGE, "wiki/index.md": opening + WIKI["wiki/index.md"]})
    assert [finding["fixable"] for finding in project.check("--select index-missing-entry")] == [False]


@pytest.mark.parametrize("folder", ["archive", "pages/Releases"])
def test_a_page_among_the_records_needs_no_row_and_keeps_its_old_paths(project, folder):
    project.commit(WIKI | {f"wiki/{folder}/slip.md": "# Slip\n\nAdds `src/slip.py`.\n", "src/slip.py": "wet = 1\n"})
    project.commit({"src/slip.py": None, "src/clay.py": "wet = 1\n"})
    assert project.check("--select index-missing-entry,code-drift") == []
