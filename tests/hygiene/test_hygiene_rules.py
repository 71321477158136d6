import pytest

from support.stores import AGENT, CONCEPT, OKF, RETRIES, SCOPE, WIKI, article, concept, note, scoped

BOTH = ["memory/a.md", "memory/b.md"]
NAMES = ("x", "xx", "xxx", "xxxx")
OLD = "2026-06-27"
BACKOFF, DEADLINES = "llmmem/mem/net/backoff.md", "llmmem/mem/net/deadlines.md"


def found(project, rule):
    return [place.rpartition(":")[0] for place in project.infos(rule)]


def pair(one, other, kind="fact"):
    return CONCEPT | {"memory/a.md": concept("Ferry", one, kind), "memory/b.md": concept("Ferry trips", other, kind)}


def page(title, body):
    return article(title, "net/retries.md", RETRIES, body)


@pytest.mark.parametrize(
    ("one", "other", "rule"),
    [
        ("The ferry leaves the north pier at dawn.", "At dawn, the ferry leaves the north pier.", "duplicate"),
        ("The ferry carries 40 cars.", "The ferry carries 60 cars.", "contradiction"),
        ("The ferry carries two lorries.", "The ferry carries 3 lorries.", "contradiction"),
        ("The ferry kiosk runs Debian 11.2.", "The ferry kiosk runs Debian 12.1.", "contradiction"),
        ("The ferry takes bicycles on deck.", "The ferry never takes bicycles on deck.", "contradiction"),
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


def test_notes_that_differ_in_a_sign_are_no_duplicates(project):
    project.write(pair("The ferry hold is kept at -5 degrees.", "The ferry hold is kept at 5 degrees."))
    assert found(project, "duplicate") == []


def test_a_short_statement_is_about_the_subject_of_its_note(project):
    def company(name, figures):
        return {f"memory/{name}.md": concept(name, f"A maker of {name} ware.\n\n- {figures}")}

    project.write(CONCEPT | company("tile", "4 kilns installed; 30 staff employed by trade"))
    assert found(project.write(company("cup", "9 kilns installed; 12 staff employed by trade")), "contradiction") == []
    project.write({f"memory/{name}.md": concept(name, "Owned by the platform team.") for name in ("billing", "search")})
    assert found(project, "duplicate") == []


def test_rules_that_are_often_wrong_run_only_when_asked_for(project):
    project.write(AGENT | {"memory/x.md": note("x", "No tabs", kind="feedback")})
    assert "missing-rationale" not in {finding["rule"] for finding in project.check()}
    project.write({".memls.toml": '[rules]\nmissing-rationale = "info"\n'})
    assert "missing-rationale" in {finding["rule"] for finding in project.check()}


def test_a_series_of_numbered_notes_holds_no_contradiction(project):
    project.write(CONCEPT | {f"memory/trip-0{n}.md": concept(f"North ferry trip {n}", "It rained.") for n in (1, 2)})
    project.write({f"memory/{name}.md": concept("Ferry", f"The ferry carried {len(name)} cars.") for name in NAMES})
    project.write({f"memory/run-10{n}.md": concept("Kiln", f"The kiln reached {n}00 degrees.") for n in (8, 9)})
    assert found(project, "contradiction") == []


def test_events_do_not_contradict(project):
    project.write(pair("The ferry carried 40 cars.", "The ferry carried 60 cars.", "event"))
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


def dated_page(body):
    return f"---\nupdated: {OLD}\n---\n\n# Page\n\n{body}\n"


def answer(saved):
    return f"# Answer\n\n> Sources: [Backoff](backoff.md)\n> Archived: {saved}\n\nWait.\n"


IN_CONCEPT = (CONCEPT | {"scripts/keep.sh": ""}, "memory/x.md")
IN_AGENT = (AGENT, "memory/x.md")
IN_SCOPE = (SCOPE, "memory/garden/entries/x.md")
IN_WIKI = (WIKI, "llmmem/mem/net/x.md")
IN_OKF = (OKF, "bundle/metrics/x.md")
CASES = [
    ("stale", IN_CONCEPT, concept("X", "Y.", updated=OLD), concept("X", "Y.", updated="2026-06-28")),
    ("stale", IN_CONCEPT, concept("X", "Y.", "project", OLD), concept("X", "Y.", "decision", OLD)),
    ("stale", IN_SCOPE, scoped(f"{OLD}-x", "X", "episodic"), scoped(f"{OLD}-x", "X")),
    ("stale", IN_OKF, *(f"---\ntype: Note\nstale_after: {year}-01-01\n---\n" for year in (2026, 2027))),
    ("stale", IN_WIKI, dated_page("The latest release is 4."), dated_page("Each side keeps the latest state.")),
    ("outdated-answer", IN_WIKI, answer("2026-11-19"), answer("2026-11-20")),
    ("missing-see-also", IN_WIKI, page("X", "Use backoff here."), page("X", "Use [backoff](backoff.md) here.")),
    ("missing-see-also", IN_WIKI, page("X", "Mind the deadlines."), page("X", "Run `deadlines`.")),
    ("missing-rationale", IN_AGENT, note("x", "No tabs", kind="feedback"), note("x", "No tabs", kind="user")),
    ("missing-rationale", IN_AGENT, note("x", "No tabs"), note("x", "No tabs", "**Why:** diffs.")),
    ("missing-rationale", IN_AGENT, note("x", "No tabs"), note("x", "No tabs", "A long account. " * 70)),
    ("dead-evidence", IN_CONCEPT, *(concept("X", f"Run `scripts/{name}.sh`.") for name in ("gone", "keep"))),
    ("dead-evidence", IN_CONCEPT, *(concept("X", f"We {verb} `scripts/a.sh`.") for verb in ("run", "removed"))),
    ("dead-evidence", IN_CONCEPT, *(concept("X", f"See `{top}/a.py:12`.") for top in ("scripts", "elsewhere"))),
    ("personal-data", IN_CONCEPT, *(concept("X", f"Use {it}.") for it in ("ada@fastmail.com", "git@github.com:a/b"))),
    ("personal-data", IN_CONCEPT, *(concept("X", f"Ask {who}@fastmail.com.") for who in ("ada", "support"))),
    ("personal-data", IN_CONCEPT, *(concept("X", f"Set it:\n\n{lead}ada@fastmail.com") for lead in ("", "    "))),
    ("filler", IN_CONCEPT, concept("X", "As an AI, I cannot say."), concept("X", "It sells as an AI-first tool.")),
    ("orphan", (WIKI, "llmmem/mem/net/x.md"), page("X", "Y."), answer("2026-11-20")),
    ("filler", IN_CONCEPT, concept("X", "I hope this helps!"), concept("X", 'Never say "I hope this helps".')),
    ("filler", IN_CONCEPT, concept("X", "It’s worth noting that."), concept("X", "`it's worth noting that`")),
]


@pytest.mark.parametrize(("rule", "place", "faulty", "healthy"), CASES, ids=[case[0] for case in CASES])
def test_a_rule_fires_and_stays_quiet(project, rule, place, faulty, healthy):
    store, name = place
    assert found(project.write(store | {name: faulty}), rule).count(name) == 1
    assert name not in found(project.write({name: healthy}), rule)


def test_personal_data_is_not_repeated(project):
    (finding,) = project.write(CONCEPT | {"memory/x.md": concept("X", "Ask ada@fastmail.com.")}).check(
        "--select personal-data"
    )
    assert "fastmail" not in finding["message"]


def test_orphans_are_a_matter_for_wikis_and_spare_the_front_page(project):
    project.write(WIKI | CONCEPT | {"llmmem/mem/overview.md": "# Welcome\n\nStart here.\n"})
    project.write({"llmmem/mem/net/outage-2026-03-04.md": page("Outage", "It lasted an hour.")})
    assert [f["path"] for f in project.check() if f["rule"] == "orphan"] == [DEADLINES]
    assert DEADLINES not in found(project.append(BACKOFF, "\nSee [more](deadlines.md).\n"), "orphan")


def test_the_missing_link_goes_under_see_also(project):
    project.write(WIKI).append(BACKOFF, "\nDeadlines cut it short.\n")
    project.run("check --select missing-see-also --fix --unsafe-fixes")
    assert project.read(BACKOFF).endswith("cut it short.\n\n## See Also\n\n- [Deadlines](deadlines.md)\n")


def test_a_missing_page_is_reported_once_from_three_mentions(project):
    def mention(*names, words="It follows Little Law closely."):
        return project.write({f"llmmem/mem/net/{name}.md": page(name, words) for name in names})

    project.write(WIKI)
    assert found(mention("a", "b"), "missing-page") == []
    assert found(mention("a", "b", "c", words="- **Little Law**: a label."), "missing-page") == []
    assert found(mention("a", "b", "c", words="Open: Whether Alder ships."), "missing-page") == []
    assert found(mention("a", "b", "c"), "missing-page") == ["llmmem/mem/net/a.md"]
    assert found(mention("little-law"), "missing-page") == []


def test_a_repeated_row_is_removed_but_not_one_for_a_section(project):
    index = "memory/MEMORY.md"
    kept = AGENT[index] + "- [Backups](database.md#backups) — hourly\n"
    kept += "- [Release](release.md) — ask Ida first\n"
    project.write(AGENT | {index: kept + "- [Release](release.md) — on Mondays\n"})
    assert project.infos("index-duplicate-row") == [f"{index}:6", f"{index}:7"]
    project.run("check --fix")
    assert project.read(index) == kept


@pytest.mark.parametrize(
    ("store", "index", "old", "new"),
    [
        (CONCEPT, "memory/INDEX.md", "procedure · updated: 2026-11-20", "procedure · updated: 2026-01-01"),
        (CONCEPT, "memory/INDEX.md", "· procedure ·", "· event ·"),
        (WIKI, "llmmem/mem/index.md", "give up | 2026-11-20", "give up | 2026-01-01"),
    ],
)
def test_an_outdated_row_is_refreshed(project, store, index, old, new):
    assert found(project.write(store), "index-outdated-row") == []
    assert found(project.swap(index, old, new), "index-outdated-row") == [index]
    project.run("check --fix")
    assert project.read(index) == store[index]


def test_the_text_report_sums_infos_up(project):
    project.write(CONCEPT | {".memls.toml": '[rules]\nfiller = "info"\n'})
    for name in ("memory/mail/relay.md", "memory/mail/postfix.md"):
        project.append(name, "\nNeedless to say, I hope this helps. Certainly!\n")
    brief, full = project.run("check").out, project.run("check --show-infos").out
    assert "filler" in brief and "is filler" not in brief
    assert full.count("is filler") == 6
