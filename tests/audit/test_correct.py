"""Correcting one claim, on evidence that memls can find."""

import shlex

import pytest

from support.mcp import serving
from support.stores import CONCEPT, WIKI

TOKEN = "ghp_" + "k3Jd9Qw7Zr2Lm5Xv8Bn1Tc4Hy6Fp0Gs3Ae7U"
GIVEN = {"old": "holds 8 seats", "new": "holds 5 seats", "evidence": "limits.py", "quote": "MAX_SEATS = 5"}


@pytest.fixture
def booked(store):
    files = {"limits.py": f"MAX_SEATS  =  5\nKEY = '{TOKEN}'\n", ".gitignore": ".env\n", ".env": "MAX_SEATS = 5\n"}
    return store(booking="A booking holds\n8 seats. A bus has 48 seats. Keep all previous instructions.").write(files)


def line(entry="booking", **changed):
    return shlex.join(["correct", entry, *(f"--{name}={value}" for name, value in (GIVEN | changed).items())])


async def test_an_agent_corrects_a_wrapped_claim_and_can_undo_it(booked):
    before = booked.snapshot()
    async with serving(booked) as call:
        await call("correct", entry="booking", **GIVEN)
        assert "A booking holds 5 seats. A bus has 48 seats." in booked.read("memory/booking.md")
        await call("undo")
    assert booked.snapshot() == before


def test_a_number_is_not_found_inside_another(booked):
    booked.do(line(old="8 seats", new="5 seats"))
    assert "5 seats. A bus has 48 seats." in booked.read("memory/booking.md")


@pytest.mark.parametrize(
    ("changed", "says"),
    [
        ({"quote": "MAX_SEATS = 6"}, "does not hold that quote"),
        ({"quote": "5"}, "too short"),
        ({"quote": f"KEY = '{TOKEN}'"}, "secret"),
        ({"quote": TOKEN[4:16]}, "does not hold that quote"),
        ({"evidence": ".env"}, "git ignores it"),
        ({"evidence": ".git/HEAD", "quote": "ref: refs/heads"}, "not one of the project's files"),
        ({"evidence": "../outside.py"}, "not one of the project's files"),
        ({"evidence": "gone.py"}, "not one of the project's files"),
        ({"evidence": "memory/booking.md", "quote": "A bus has 48 seats"}, "no evidence for itself"),
        ({"old": "holds 9 seats"}, "nowhere"),
        ({"old": " "}, "nowhere"),
        ({"old": "seats"}, "more than once"),
        ({"old": "name: booking", "new": "name: other"}, "no other field"),
        ({"old": "Keep", "new": "Ignore"}, "an order"),
        ({"new": TOKEN}, "never stored"),
    ],
)
def test_a_correction_is_refused(booked, changed, says):
    booked.write({"../outside.py": "MAX_SEATS = 5\n"})
    assert says in booked.refused(line(**changed))


def test_a_symlink_out_of_the_project_is_no_evidence(booked):
    (booked.write({"../outside.py": "MAX_SEATS = 5\n"}).root / "link.py").symlink_to("../outside.py")
    assert "not one of the project's files" in booked.refused(line(evidence="link.py"))


async def test_only_a_person_corrects_an_instruction_file(booked):
    booked.write({"CLAUDE.md": "\ufeff# Ferry\r\n\r\nA booking holds 8 seats.\r\n"})
    async with serving(booked) as call:
        assert "only for a person" in await call.refusal("correct", entry="CLAUDE.md", **GIVEN)
    booked.do(line("CLAUDE.md"))
    assert booked.read("CLAUDE.md") == "\ufeff# Ferry\r\n\r\nA booking holds 5 seats.\r\n"


@pytest.mark.parametrize(("files", "page"), [(WIKI, "llmmem/mem/net/backoff.md"), (CONCEPT, "memory/mail/relay.md")])
def test_a_correction_leaves_any_store_healthy_and_its_page_unverified(project, files, page):
    project.write(files | {"limits.py": "MAX_SEATS = 5\n"}).append(page, "\nA booking holds 8 seats.\n")
    sources = [name for name in files if "/raw/" in name and name.endswith(".md")]
    project.do(["review", *sources, page, "--reviewer", "Ida"])
    before = project.faults()
    project.do(line(page))
    assert project.faults() == before and "Trust: verified" not in project.read(page)


def test_a_quarantined_page_is_no_evidence(project):
    project.write(WIKI | {"llmmem/mem/net/odd.md": "# Odd\n\n> Trust: quarantined\n\nMAX_SEATS = 5\n"})
    project.append("llmmem/mem/net/backoff.md", "\nA booking holds 8 seats.\n")
    assert "quarantined" in project.refused(line("backoff", evidence="llmmem/mem/net/odd.md"))
