"""An operation on a note whose frontmatter cannot be read names that note, and not a copy that it was making."""

import pytest

from support.stores import AGENT

NOTE = "memory/release.md"


@pytest.mark.parametrize(
    "line",
    [
        "supersede release --text 'Pears are ripe in May.'",
        "supersede release --title Pears",
        "supersede release database",
        "archive release",
    ],
)
def test_a_no_break_space_is_laid_to_the_note_that_has_it(project, line):
    project.write(AGENT).swap(NOTE, "type: ", "type:\u00a0")
    assert "The frontmatter of release.md " in project.refused(line)
