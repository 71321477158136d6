"""However the findings were arrived at, they are those of a fresh run."""

import os
import re
import shutil
import tempfile
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memls.checking import cache as snapshots
from memls.checking.workers import check_in_parallel
from memls.engine.api import Engine
from memls.engine.workspace.workspace import Workspace, WorkspaceOptions
from memls.hook.after_write import reports_on_writes
from memls.hook.dialects import read_call
from memls.hook.file_writes import FileWrite
from memls.model.errors import Refusal
from memls.system import disk
from support.hook import ended
from support.stores import CONCEPT, LINKED, STORES, concept

TODAY = date(2026, 12, 25)
NAMES = ["a", "b", "B", "sub/a", "sub/c", "other/d"]
FIELDS = [
    "",
    "name: one",
    "name: two",
    "id: one",
    "status: archived",
    "superseded_by: a",
    "type: fact\nupdated: 2026-07-01",
    "a: b: c",
]
LINES = [
    *(
        "# One",
        "# Wide Title",
        "## Part",
        "[x](a.md)",
        "[x](sub/a.md#part)",
        "[x](../a.md)",
        "[x](sub)",
        "[x](/outside.md#part)",
    ),
    *(
        "[[a]]",
        "[[one]]",
        "[[Wide Title]]",
        "[[c#Part]]",
        "- [x](b.md)\n- [y](sub/c.md)",
        "The cache holds 5 carts per user.",
    ),
    *(
        "The cache holds 9 carts per user.",
        "We met Grace Street Partners and the wide title.",
        "> Trust: verified",
        "`src/app.py`",
    ),
    "password: " + "Vb7q" + "Lm2Zx9Kt",
]
TEXTS = st.tuples(st.sampled_from(FIELDS), st.lists(st.sampled_from(LINES), max_size=4)).map(
    lambda parts: (f"---\n{parts[0]}\n---\n" if parts[0] else "") + "".join(f"{line}\n\n" for line in parts[1])
)
NAME = st.sampled_from(NAMES)
STEPS = st.one_of(
    st.tuples(st.sampled_from(["write", "write", "type", "list", "outside", "change", "drop"]), NAME, TEXTS),
    st.tuples(st.sampled_from(["delete", "move", "folder", "day"]), NAME, NAME),
)


@pytest.fixture(autouse=True)
def cache_every_store(monkeypatch):
    monkeypatch.setattr(snapshots, "FEWEST_FILES", 0)
    monkeypatch.setattr(snapshots, "_SLOW_TO_PARSE", 0)


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def take_step(root, layout, live, step):
    """Change the disk, and return the paths that a watcher would report."""
    kind, name, value = step
    shape = live.stores[0].layout if live.stores else None
    pages = Path(shape.pages) if shape else root
    path, own = pages / f"{name}.md", sorted(STORES[layout])
    if kind == "type":
        live.set_buffer(path.as_posix(), "draft") if path.exists() else None
        live.set_buffer(path.as_posix(), value) if path.exists() else None
        live.all_findings()
        live.set_buffer(path.as_posix(), None)
    if kind in ("write", "type"):
        put(path, value)
    elif kind == "list" and shape and shape.index:
        path = Path(shape.index)
        put(
            path,
            (path.read_text() if path.exists() else "")
            + f"- [{name}]({os.path.relpath(pages / name, path.parent)}.md) - x\n",
        )
    elif kind == "outside":
        path = root / ("outside.md" if len(name) == 1 else "src/app.py")
        put(path, value) if value else path.unlink(missing_ok=True)
    elif kind in ("change", "drop"):
        path = root / own[len(value) % len(own)]
        put(path, value) if kind == "change" else path.unlink(missing_ok=True)
    elif kind == "delete":
        path.unlink(missing_ok=True)
    elif kind in ("move", "folder"):
        path, to = (path, pages / f"{value}.md") if kind == "move" else (pages / "sub", pages / "other")
        if path.exists() and not to.exists():
            to.parent.mkdir(exist_ok=True)
            path.rename(to)
        return [path, to]
    elif kind == "day":
        live.options.today += timedelta(3)
    return [path]


@pytest.mark.parametrize("layout", STORES)
@settings(max_examples=int(os.environ.get("MEMLS_EXAMPLES", 25)))
@given(steps=st.lists(STEPS, min_size=3, max_size=10))
def test_incremental_and_cached_findings_equal_a_fresh_run(layout, steps):
    root = Path(tempfile.mkdtemp())
    try:
        (root / ".git").mkdir()
        for name, text in STORES[layout].items():
            put(root / name, text)
        live = Workspace([root.as_posix()], WorkspaceOptions(TODAY, uses_cache=False))
        live.all_findings()
        for step in steps:
            live.sync([path.as_posix() for path in take_step(root, layout, live, step)])
            fresh = Workspace([root.as_posix()], WorkspaceOptions(live.options.today, uses_cache=False)).all_findings()
            assert live.all_findings() == fresh
            cached = Workspace([root.as_posix()], WorkspaceOptions(live.options.today))
            assert cached.all_findings() == fresh
            # The files here are always just written, which would otherwise keep them out of the cache.
            cached.host.unsettled.clear()
            cached.save_caches()
    finally:
        shutil.rmtree(root)


def plan_of(workspace, root, name, given):
    engine = Engine(workspace, "terminal")
    request = engine.parse(name, given)
    try:
        prepared = engine.prepare(request, root.as_posix())
        prepared.now = datetime(2026, 12, 25, tzinfo=UTC)
        return prepared.plan()
    except Refusal as refusal:
        return str(refusal)


@pytest.mark.parametrize("layout", STORES)
@settings(max_examples=int(os.environ.get("MEMLS_EXAMPLES", 20)))
@given(texts=st.dictionaries(NAME, TEXTS, min_size=3), change=STEPS, one=NAME, other=NAME)
def test_an_operation_from_the_cache_gives_the_plan_of_a_fresh_read(layout, texts, change, one, other):
    root = Path(tempfile.mkdtemp())
    try:
        (root / ".git").mkdir()
        for name, text in STORES[layout].items():
            put(root / name, text)
        pages = Path(Workspace([root.as_posix()], WorkspaceOptions(uses_cache=False)).stores[0].layout.pages)
        for name, text in texts.items():
            put(pages / f"{name}.md", text)
        first = Workspace([root.as_posix()], WorkspaceOptions(TODAY))
        first.all_findings()
        first.host.unsettled.clear()
        first.save_caches()
        take_step(root, layout, first, change)
        one, other = (str(pages / f"{name}.md") for name in (one, other))
        for name, given_ in (
            ("archive", {"entry": one}),
            ("supersede", {"old": one, "new": other}),
            ("move", {"old": one, "new": str(pages / "sub/one.md")}),
            ("remember", {"text": "The cache holds 7 carts per user.", "title": "Wide Title"}),
            ("forget", {"target": one, "hard_delete": True}),
        ):
            cached, fresh = (
                Workspace([root.as_posix()], WorkspaceOptions(TODAY, uses_cache=uses)) for uses in (True, False)
            )
            assert plan_of(cached, root, name, given_) == plan_of(fresh, root, name, given_)
    finally:
        shutil.rmtree(root)


def test_an_operation_from_the_cache_parses_only_what_it_touches(project):
    notes = {f"memory/n{n}.md": concept(f"N{n}", f"See [x](n{n + 1}.md).") for n in range(30)}
    first = Workspace([project.write(CONCEPT | notes).root.as_posix()], WorkspaceOptions(TODAY))
    first.all_findings()
    first.host.unsettled.clear()
    first.save_caches()
    cached = Workspace([project.root.as_posix()], WorkspaceOptions(TODAY))
    plan = plan_of(cached, project.root, "move", {"old": "memory/n7.md", "new": "memory/seven.md"})
    assert (project.root / "memory/n6.md").as_posix() in plan.paths
    assert len(cached.stores[0].loaded_entries()) < 8


def faults(root, path):
    workspace = Workspace([path.as_posix()], WorkspaceOptions(uses_cache=False))
    found = (each for each in workspace.all_findings() if each.severity != "info" and each.rule != "secret")
    return Counter((os.path.relpath(each.path, root), each.rule, each.message) for each in found)


@pytest.mark.parametrize("layout", STORES)
@settings(max_examples=int(os.environ.get("MEMLS_EXAMPLES", 15)))
@given(writes=st.lists(st.tuples(st.sampled_from([*NAMES, "index"]), TEXTS, st.booleans()), min_size=2, max_size=6))
def test_the_hook_reports_the_difference_between_two_fresh_runs(layout, writes):
    root = Path(tempfile.mkdtemp())
    try:
        (root / ".git").mkdir()
        for name, text in STORES[layout].items():
            put(root / name, text)
        shape = Workspace([root.as_posix()], WorkspaceOptions(uses_cache=False)).stores[0].layout
        for name, text, is_by_agent in writes:
            path = Path(shape.index if name == "index" and shape.index else f"{shape.pages}/{name}.md")
            earlier = path.read_text() if path.exists() else None
            before = faults(root, Path(shape.pages))
            put(path, (earlier or "") + text if name == "index" else text)
            if (
                is_by_agent
                and Workspace([root.as_posix()], WorkspaceOptions(uses_cache=False)).stores[0].layout == shape
            ):
                call = read_call({"hook_event_name": "PostToolUse", "cwd": str(root)}, "claude")
                report, _ = reports_on_writes([([str(path)], FileWrite(text, earlier=earlier))], call)
                report += "\n" + ended(root, session_id="")
                told = Counter(re.findall(r"(?m)^- (.*?):\d+ \w+ ([\w-]+): ", report))
                assert told == Counter(key[:2] for key in (faults(root, path) - before).elements())
    finally:
        shutil.rmtree(root)


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="workers are forked only on Linux")
@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("layout", ["wiki", "concept"])
@pytest.mark.parametrize("compares", [True, False])
def test_workers_find_what_one_process_finds(project, layout, compares):
    folder = LINKED[layout][0].rpartition("/")[0]
    notes = {
        f"{folder}/n{n}.md": concept(f"N{n}", "\n\n".join(LINES[n : n + 3]) + f"\n\n[x](n{n + 1}.md#part)")
        for n in range(len(LINES))
    }
    targets = [project.write(STORES[layout] | notes).root.as_posix()]
    shared = Workspace(targets, WorkspaceOptions(TODAY))
    (checker,) = shared.checkers.values()
    check_in_parallel(checker, shared.host, checker.stages() if compares else [checker.store_wide], workers=3)
    assert not checker.dirty and not checker.store_wide.has_work()
    assert checker.comparison.has_work() != compares
    assert shared.all_findings() == Workspace(targets, WorkspaceOptions(TODAY, uses_cache=False)).all_findings()
    shared.save_caches()
    project.write({f"{folder}/n3.md": None})
    assert (
        Workspace(targets, WorkspaceOptions(TODAY)).all_findings()
        == Workspace(targets, WorkspaceOptions(TODAY, uses_cache=False)).all_findings()
    )


def test_a_file_that_was_read_just_after_a_write_is_not_cached_as_settled(project, monkeypatch):
    path = project.write(CONCEPT).root / "memory/web/signup.md"
    just_written = disk.signature(path.as_posix())
    monkeypatch.setattr(disk, "is_recent", lambda known: known is just_written)
    # A second write within one tick of the disk's clock leaves the signature as it was.
    for module in (disk, snapshots):
        monkeypatch.setattr(
            module, "signature", lambda name, real=disk.signature: just_written if Path(name) == path else real(name)
        )
    first = Workspace([project.root.as_posix()], WorkspaceOptions(TODAY))
    assert first.all_findings() == []
    first.save_caches()
    project.append("memory/web/signup.md", "\n[x](gone.md)\n")
    assert [finding.rule for finding in Workspace(first.targets, WorkspaceOptions(TODAY)).all_findings()] == [
        "broken-link"
    ]


def cache_files(home):
    return list((home / ".cache").rglob("check-*"))


def test_a_warm_run_parses_nothing(project):
    first = Workspace([project.write(CONCEPT).root.as_posix()], WorkspaceOptions(TODAY))
    first.all_findings()
    first.host.unsettled.clear()
    first.save_caches()
    second = Workspace(first.targets, WorkspaceOptions(TODAY))
    assert second.all_findings() == [] and second.stores[0].loaded_entries() == []


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:50], lambda data: data[:-9] + b"x" * 9])
def test_a_damaged_cache_costs_only_time(project, home, damage):
    expected = project.write(CONCEPT).append("memory/web/signup.md", "[x](gone.md)\n").check()
    (cache,) = cache_files(home)
    cache.write_bytes(damage(cache.read_bytes()))
    assert project.check() == expected != []


def test_an_unwritable_cache_costs_only_time(project, home):
    (home / ".cache").write_text("not a folder")
    assert project.write(CONCEPT).append("memory/web/signup.md", "[x](gone.md)\n").faults() == [
        "broken-link memory/web/signup.md:10"
    ]


def test_no_cache_neither_reads_nor_writes(project, home):
    assert project.write(CONCEPT).check("--no-cache") == [] and cache_files(home) == []


def test_a_same_size_edit_within_one_clock_tick_is_seen(project, monkeypatch):
    """On a disk that keeps whole seconds, and with a write that changes no time at all."""
    real = os.stat
    second = (real(project.write(CONCEPT).root).st_mtime_ns // 10**9 + 60) * 10**9

    def coarse(path, **options):
        status = real(path, **options)
        return os.stat_result(status, {"st_mtime_ns": second, "st_ctime_ns": second})

    monkeypatch.setattr(os, "stat", coarse)
    assert project.faults() == []
    assert project.swap("memory/web/signup.md", "postfix.md", "postfax.md").faults() == [
        "broken-link memory/web/signup.md:9"
    ]


def test_the_cache_holds_no_secret(project, home):
    value = "Vb7q" + "Lm2Zx9Kt"
    project.write(
        CONCEPT | {"memory/web/signup.md": concept(f"password: {value}", f"[[{value}]] [x](../{value}/y.png)")}
    )
    assert "secret memory/web/signup.md:7" in project.faults()
    assert [value.lower().encode() in path.read_bytes().lower() for path in cache_files(home)] == [False]


def test_a_new_note_has_no_other_file_read_or_checked(project):
    first = Workspace([project.write(CONCEPT).root.as_posix()], WorkspaceOptions(TODAY))
    first.all_findings()
    first.host.unsettled.clear()
    first.save_caches()
    project.write({"memory/web/tea.md": concept("Tea", "Green.")})
    (checker,) = Workspace(first.targets, WorkspaceOptions(TODAY)).checkers.values()
    assert [finding.rule for finding in checker.all_findings()] == ["index-missing-entry"]
    assert [entry.stem for entry in checker.store.loaded_entries()] == ["tea"]
