import pytest

from support.stores import CONCEPT, concept

BOTH = ["memory/a.md", "memory/b.md"]
NAMES = ("x", "xx", "xxx", "xxxx")


def found(project, rule):
    return [place.rpartition(":")[0] for place in project.infos(rule)]


def pair(one, other, kind="fact"):
    return CONCEPT | {"memory/a.md": concept("Ferry", one, kind), "memory/b.md": concept("Ferry trips", other, kind)}


def test_the_same_words_in_another_order_are_a_duplicate(marked):
    marked("""
        //= concept --select duplicate,contradiction
        //- memory/a.md
        # Ferry
          ^^^^^ info duplicate `b.md`

        The ferry leaves the north pier at dawn.
        //- memory/b.md
        # Ferry trips
          ^^^^^^^^^^^ info duplicate `a.md`

        At dawn, the ferry leaves the north pier.
    """)


def test_notes_that_differ_in_a_sign_are_no_duplicates(marked):
    marked("""
        //= concept --select duplicate
        //- memory/a.md
        # Ferry
          ^^^^^ quiet duplicate

        The ferry hold is kept at -5 degrees.
        //- memory/b.md
        # Ferry trips

        The ferry hold is kept at 5 degrees.
    """)


def test_another_number_for_the_same_subject_is_a_contradiction(marked):
    marked("""
        //= concept --select duplicate,contradiction
        //- memory/a.md
        # Ferry

        The ferry carries 40 cars.
        ^^^^^^^^^^^^^^^^^^^^^^^^^^ info contradiction `b.md` says otherwise
        //- memory/b.md
        # Ferry trips

        The ferry carries 60 cars.
        ^^^^^^^^^^^^^^^^^^^^^^^^^^ info contradiction `a.md` says otherwise
    """)


def test_events_do_not_contradict(marked):
    marked("""
        //= concept --select contradiction
        //- memory/a.md
        ---
        type: event
        ---
        # Ferry

        The ferry carried 40 cars.
        ^^^^^^^^^^^^^^^^^^^^^^^^^^ quiet contradiction
        //- memory/b.md
        ---
        type: event
        ---
        # Ferry trips

        The ferry carried 60 cars.
    """)


@pytest.mark.parametrize(
    ("one", "other", "rule"),
    [
        ("The ferry leaves the north pier at dawn.", "At dawn, the ferry leaves the north pier.", "duplicate"),
        ("The ferry carries 40 cars.", "The ferry carries 60 cars.", "contradiction"),
        ("The ferry carries two lorries.", "The ferry carries 3 lorries.", "contradiction"),
        ("The ferry kiosk runs Debian 11.2.", "The ferry kiosk runs Debian 12.1.", "contradiction"),
        ("The ferry takes bicycles on deck.", "The ferry never takes bicycles on deck.", "contradiction"),
        ("The ferry carries twenty cars.", "The ferry carries thirty cars.", "contradiction"),
        ("The ferry doesn't take bicycles.", "The ferry takes bicycles.", "contradiction"),
        ("The ferry ramp is not installed.", "The ferry ramp is installed.", "contradiction"),
        ("The ferry kiosk needs Python 3.11.", "The ferry kiosk needs Python 3.11.2.", None),
        ("The ferry crew sleeps in room 2.", "The ferry crew sleeps in room 3.", None),
        ("The ferry log: 40 cars, 3 lorries.", "The ferry log: 12 cars, 5 lorries.", None),
        ("In 2019 the ferry carried 40 cars.", "In 2024 the ferry carried 60 cars.", None),
        ("Phase 1 repaints the ferry hull.", "Phase 2 repaints the ferry hull.", None),
        ("The ferry leaves the north pier at dawn.", "Tickets are sold in the harbour kiosk.", None),
        ("The ferry sails when the wind speed >= limit.", "The ferry sails when the wind speed < limit.", None),
        ("The ferry kiosk software is written in C.", "The ferry kiosk software is written in C++.", None),
        (
            "The ferry leaves the old north pier daily at dawn.",
            "The ferry leaves the old south pier daily at dawn.",
            None,
        ),
        (
            "<!-- Say who sails and which pier is used -->\nAda.",
            "<!-- Say who sails and which pier is used -->\nBo.",
            None,
        ),
        ("See [[north pier timetable]].", "See [[north pier timetable]].", None),
    ],
)
def test_both_sides_of_a_pair_are_reported(project, one, other, rule):
    project.write(pair(one, other))
    for name in ("duplicate", "contradiction"):
        assert found(project, name) == (BOTH if name == rule else [])


def test_a_short_statement_is_about_the_subject_of_its_note(project):
    def company(name, figures):
        return {f"memory/{name}.md": concept(name, f"A maker of {name} ware.\n\n- {figures}")}

    project.write(CONCEPT | company("tile", "4 kilns installed; 30 staff employed by trade"))
    assert found(project.write(company("cup", "9 kilns installed; 12 staff employed by trade")), "contradiction") == []
    project.write({f"memory/{name}.md": concept(name, "Owned by the platform team.") for name in ("billing", "search")})
    assert found(project, "duplicate") == []


def test_a_series_of_numbered_notes_holds_no_contradiction(project):
    project.write(CONCEPT | {f"memory/trip-0{n}.md": concept(f"North ferry trip {n}", "It rained.") for n in (1, 2)})
    project.write({f"memory/{name}.md": concept("Ferry", f"The ferry carried {len(name)} cars.") for name in NAMES})
    project.write({f"memory/run-10{n}.md": concept("Kiln", f"The kiln reached {n}00 degrees.") for n in (8, 9)})
    assert found(project, "contradiction") == []


def test_a_retired_entry_is_no_duplicate(project):
    project.write(pair(*["The ferry leaves the north pier at dawn."] * 2)).do("archive memory/a.md")
    assert found(project, "duplicate") == []


def test_every_one_of_many_copies_is_reported(project):
    copies = {f"memory/c{n:02}.md": concept("Ferry", "The ferry leaves the north pier.") for n in range(30)}
    assert sorted(set(found(project.write(CONCEPT | copies), "duplicate"))) == list(copies)


def test_fix_never_chooses_a_winner_but_notes_a_conflict_in_both(project):
    project.write(pair("The ferry carries 40 cars.", "The ferry carries 60 cars."))
    project.run("check --select contradiction --fix --unsafe-fixes")
    assert project.read("memory/a.md").count("> **Conflict:** [Ferry trips](b.md) says otherwise.") == 1
    assert project.read("memory/b.md").count("> **Conflict:** [Ferry](a.md) says otherwise.") == 1
    assert found(project, "contradiction") == []
    before = project.write(pair(*["The ferry leaves the north pier."] * 2)).snapshot()
    project.run("check --select duplicate --fix --unsafe-fixes")
    assert project.snapshot() == before
