"""The rules on notes that have stopped being true."""

import pytest

from support.stores import AGENT, STORES, WIKI, note, raw

INDEX, RELEASE = "memory/MEMORY.md", "memory/release.md"
FIX = "check --fix --unsafe-fixes --select "
LESSON = (
    "- **Lesson {0}{0}.** " + "Drain the queue before a restart, because a job that is cut off is never retried. " * 4
)
LESSONS = "".join(LESSON.format(number).rstrip() + "\n" for number in range(5))
CLIPPING = "A leaky bucket drains at a fixed rate, smooths bursts of traffic and drops whatever overflows its rim.\n"


def with_release(project, body, description="Tags are cut on Mondays", row="tags are cut on Mondays"):
    project.write(AGENT | {RELEASE: note("release", description, body)})
    return project.swap(INDEX, "tags are cut on Mondays", row) if row != "tags are cut on Mondays" else project


def commit(project, when):
    project.git("init", "-q")
    project.git("add", "-A")
    project.git("commit", "-qm", "Write", "--date", when)


def test_a_note_that_calls_itself_retired(marked):
    marked("""
        //= agent
        //~ memory/release.md Back up
        **Superseded** by database.md. Do not follow this.
        //^^^^^^^^^^ info retired-in-prose still counts as live
        //~ memory/database.md One file
        Deprecated calls are listed in the changelog.
        ^^^^^^^^^^ quiet retired-in-prose
    """)


@pytest.mark.parametrize(
    ("opening", "is_found"),
    [
        ("> Archived on 3 May 2026.", True),
        ("This note is no longer valid.", True),
        ("**RESOLVED (in the spring).** The lock is gone.", True),
        ("Split by feature, not by layer.", False),
        ("Archived on tape after thirty days.", False),
        ("Step one DONE, and step two is next.", False),
        ("Tags are signed.\n\n## Deprecated\n\nThe old key.", False),
    ],
)
def test_only_words_about_the_whole_note_retire_it(project, opening, is_found):
    assert bool(with_release(project, opening).infos("retired-in-prose")) == is_found


@pytest.mark.parametrize(
    ("opening", "field"),
    [
        ("Superseded by database.md.", "superseded_by: database"),
        ("Superseded by [the schema](database.md).", "superseded_by: database"),
        ("Superseded by gone.md.", "status: archived"),
    ],
)
def test_the_fix_retires_the_note_in_its_fields(project, opening, field):
    before = with_release(project, opening).snapshot()
    project.run("check --fix --select retired-in-prose")
    assert project.snapshot() == before
    project.run(FIX + "retired-in-prose")
    assert field in project.read(RELEASE) and opening in project.read(RELEASE)
    assert "release.md" not in project.read(INDEX) and project.infos("retired-in-prose") == []


def test_a_relative_date_needs_a_date_to_count_from(marked):
    marked("""
        //= agent
        //+ memory/release.md
        The key expired yesterday, and a new one comes next week.
        //              ^^^^^^^^^ info relative-date “yesterday”, “next week”
        //+ memory/database.md
        On 2026-11-02: the disk filled up yesterday.
        //                                ^^^^^^^^^ quiet relative-date
    """)


@pytest.mark.parametrize(
    ("sentence", "is_found"),
    [
        ("We rotated the key today.", True),
        ("The outage was three days ago.", True),
        ("We need two servers today.", False),
        ("Freeze in the last week of a quarter.", False),
        ("The job deletes yesterday's logs.", False),
        ("Always compare with last week.", False),
        ('The label reads "2 days ago".', False),
        ("Run `date -d yesterday` first.", False),
        ("The theme is Tomorrow Night.", False),
        ("> Ship it tomorrow.", False),
    ],
)
def test_only_the_writers_own_day_counts(project, sentence, is_found):
    assert bool(with_release(project, sentence).infos("relative-date")) == is_found


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_line_gets_the_date_of_its_own_commit(project, newline):
    with_release(project, "It broke yesterday.").write({RELEASE: project.read(RELEASE).replace("\n", newline)})
    commit(project, "2026-03-01T23:30:00-08:00")
    commit(project.append(RELEASE, f"The part comes next week.{newline}"), "2026-04-10T12:00:00Z")
    before = project.append(RELEASE, f"We test it tomorrow.{newline}").read(RELEASE)
    project.run("check --fix")
    assert project.read(RELEASE) == before
    project.run(FIX + "relative-date")
    dated = before.replace("yesterday", "yesterday (2026-02-28)").replace("next week", "next week (as of 2026-04-10)")
    assert project.read(RELEASE) == dated


def test_a_shallow_clone_gives_no_date(project):
    commit(with_release(project, "It broke yesterday."), "2026-03-01T12:00:00Z")
    commit(project.write({"later.txt": "x"}), "2026-09-01T12:00:00Z")
    project.git("clone", "-q", "--depth", "1", project.root.as_uri(), "shallow")
    before = project.snapshot()
    assert "relative-date" in project.run(FIX + "relative-date shallow").out
    assert project.snapshot() == before


def test_an_index_that_holds_the_memory_is_reported_once(marked):
    marked(
        """
        //= agent
        //+ memory/MEMORY.md
        - Restart at night.
        ^^^^^^^^^^^^^^^^^^^ info index-holds-body in 6 passages
        $lessons
        """,
        lessons=LESSONS,
    )


def test_a_memory_file_without_rows_may_hold_prose(marked):
    marked(
        """
        //- memory/MEMORY.md
        - Restart at night.
        ^^^^^^^^^^^^^^^^^^^ quiet index-holds-body
        $lessons
        """,
        lessons=LESSONS,
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_prose_moves_word_for_word_and_all_else_stays(project, newline):
    table = "| Queue | Wait |\n| --- | --- |\n| mail | long |\n"
    staying = "- Storage\n  - [Again](database.md)\n\n## Short\n\nAsk first.\n\n## Manual Notes\n\n" + LESSONS
    text = f"{AGENT[INDEX]}\n## ⚠ Restarts\n\n{LESSONS}\n{table}\n{staying}"
    project.write(AGENT | {INDEX: text.replace("\n", newline)}).run(FIX + "index-holds-body")
    assert project.read("memory/restarts.md").endswith(f"{LESSONS}\n{table}".replace("\n", newline))
    row = "- [Restarts](restarts.md) — Lesson 00; Lesson 11; Lesson 22; Lesson 33; Lesson 44\n"
    assert project.read(INDEX) == text.replace(f"{LESSONS}\n{table}", row).replace("\n", newline)
    assert project.faults() == project.infos("index-holds-body") == []


@pytest.mark.parametrize("layout", ["concept", "scope"])
def test_moved_prose_makes_a_healthy_note_in_other_layouts(project, layout):
    index = next(path for path in STORES[layout] if path.endswith("INDEX.md"))
    project.write(STORES[layout]).append(index, f"\n## Restarts\n\n{LESSONS}").run(FIX + "index-holds-body")
    assert "Lesson 44" not in project.read(index) and project.faults() == []


@pytest.mark.parametrize(
    ("row", "body", "corrected"),
    [
        ("a job is tried three times", "A job is tried 5 times.", "a job is tried 5 times"),
        ("Twenty-one tags are kept", "We keep twelve tags. The rest are kept nowhere.", "Twelve tags are kept"),
        ("staging is on port 8080", "Staging listens on port 9090.", "staging is on port 9090"),
        ("the timeout is 30s", "The timeout is 45s.", "the timeout is 45s"),
        ("a job is tried five times", "A job is tried 5 times.", ""),
        ("the timeout is 120 minutes", "The timeout is 2 hours.", ""),
        ("needs Python 3", "It needs Python 3.11.", ""),
        ("the build has 7 steps", "The build has 3 steps here, and the build has 4 steps there.", ""),
        ("frozen on May 6", "It was frozen on May 8.", ""),
    ],
)
def test_a_row_with_another_figure_has_only_an_unsafe_fix(project, row, body, corrected):
    before = with_release(project, body, row=row).read(INDEX)
    assert len(project.infos("index-outdated-row")) == bool(corrected)
    project.run("check --fix")
    assert project.read(INDEX) == before
    project.run(FIX + "index-outdated-row")
    assert project.read(INDEX) == before.replace(row, corrected or row)


def test_a_figure_in_the_description_counts_though_the_body_recalls_the_old_one(project):
    with_release(project, "We once kept 8 tags.", "We keep 12 tags", "we keep 8 tags")
    assert project.infos("index-outdated-row") == [f"{INDEX}:3"]
    project.swap(RELEASE, "12 tags", "eight tags")
    assert project.infos("index-outdated-row") == []


def test_a_source_that_was_saved_twice(project):
    sources = {"a": CLIPPING, "a 1": CLIPPING.rstrip(), "b": "Not found.\n", "b 1": "Not found.\n"}
    project.write(WIKI | {f"llmmem/raw/{name}.md": raw(name, body) for name, body in sources.items()})
    assert project.infos("duplicate") == ["llmmem/raw/a 1.md:1"]
    before = project.snapshot()
    project.run(FIX + "duplicate")
    assert project.snapshot() == before
    assert project.append("llmmem/raw/a.md", "It needs a timer.\n").infos("duplicate") == []


@pytest.mark.parametrize(
    ("first", "body", "count"),
    [
        ("mail", "## Summary\n\n## Steps\n\nWrite each step as pseudocode.\n\n## Tasks", 0),
        ("templates.module", "## Summary\n\nDescribe the purpose and the owner of this module.", 0),
        ("mail", "## Summary\n\nDescribe the purpose and the owner of this module.", 6),
    ],
)
def test_unfilled_copies_of_a_template_are_no_duplicates(project, first, body, count):
    project.write(AGENT | {f"memory/{name}.md": note("module", "A module", body) for name in (first, "web", "jobs")})
    assert len(project.infos("duplicate")) == count


@pytest.mark.parametrize("stamp", ["modified: 2025-01-02T09:00:00.120Z", "metadata:\n  modified: 2025-01-02T09:00:00Z"])
@pytest.mark.parametrize("renewal", ["review release --reviewer Ada", "remember 'Tags are signed.' --update release"])
def test_a_modified_stamp_is_an_age_until_the_note_is_renewed(project, stamp, renewal):
    project.write(AGENT).swap(RELEASE, "type: project", f"type: project\n{stamp}")
    assert [each["message"].split(". ")[0][-10:] for each in project.check("--select stale")] == ["2025-01-02"]
    project.do(renewal)
    assert project.infos("stale") == project.faults() == []


def test_a_later_modified_stamp_wins_over_updated(project):
    project.write(AGENT).swap(RELEASE, "type: project", "type: project\nupdated: 2025-01-02\nmodified: 2026-12-01")
    assert project.infos("stale") == []
