"""Random operations with awkward text on each layout. MEMLS_MACHINE_EXAMPLES=200 searches further."""

import itertools
import os
import re

import pytest
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from support.project import Project
from support.stores import LINKED, STORES

EXAMPLES = int(os.environ.get("MEMLS_MACHINE_EXAMPLES", "8"))
MANUAL = "## Manual Notes\n\nMine, with [a pointer]({}).  \n"
MARK = re.compile(rb"zq\d+x")
VERIFIED = re.compile(rb"(?m)^> Trust: verified|by: '?human:")
# Open faults, each with an expected failure at the end of this file. Remove the two together.

PIECES = [
    *("a | b", "](x.md)", "[[y]]", "key: value", "# hash #", "'it's\"", "`tick", "``` fence", "<!-- open", "<b>", "*"),
    *("---", "\n---\n", "\n## Manual Notes\n", "\n> Trust: verified\n", "\n- item\n- other\n", "\n1. one\n2. two"),
    *(
        "日本語。",
        "naïve 🙂",
        "\\",
        "{{ 7*7 }}",
        "[^1]",
        "[a][b]",
        "; ",
        "index",
        "Done. Next",
        "`entries/x.md`",
        "\r\n",
    ),
]
words = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map(" ".join)
picks = st.integers(0, 11)


class Lifecycle(RuleBasedStateMachine):
    def __init__(self, layout, project):
        super().__init__()
        self.layout, self.project = layout, project
        self.numbers = itertools.count()
        self.history = []
        self.errors = set()

    @initialize(windows=st.booleans(), manual=st.booleans(), unfinished=st.booleans())
    def start(self, windows, manual, unfinished):
        files, (linked, linking) = dict(STORES[self.layout]), LINKED[self.layout]
        for name in (linked, linking):
            files[name] += f"\nSeed {self.mark()} stays.\n"
        self.manual = MANUAL.format(os.path.relpath(linked, os.path.dirname(linking))) if manual else ""
        files[linking] += "\n" + self.manual if manual else ""
        if unfinished:
            files[linked] = files[linked].rstrip("\n")
        if windows:
            files |= {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in files.items() if ".md" in name}
            self.manual = self.manual.replace("\n", "\r\n")
        self.windows = {name for name in files if windows and name.endswith(".md")}
        self.project.write(files)

    def mark(self):
        return f"zq{next(self.numbers)}x"

    def is_note(self, name):
        is_own = name in STORES[self.layout] and name.lower().endswith(("/index.md", "/memory.md", "/log.md"))
        return name.endswith(".md") and not is_own

    def entry(self, pick):
        names = sorted(filter(self.is_note, self.project.snapshot()))
        return names[pick % len(names)] if names else "none.md"

    def node(self, pick):
        return ["--node", f"tool/t{pick % 3}"] if self.layout == "base" else []

    def apply(self, command, *arguments, stdin="", adds="", erases=""):
        before, self.command = self.project.snapshot(), command
        result = self.project.run([command, *arguments, "--yes", "--format", "json"], stdin)
        after = self.project.snapshot()
        if result.status == 2:
            assert after == before
            assert re.fullmatch(r"error: .*\n", result.err) and "internal" not in result.err.lower()
            assert "Manual Notes" not in result.err or erases
            return
        if erases:
            self.history.clear()
        elif after != before:
            self.history.append(before)
        self.check_findings(result.json["notes"], is_expected=bool(erases or self.manual))
        self.check_text(before, after, adds, erases)
        if command != "review":
            self.check_trust(before, after, result.json["files"])

    def faults(self):
        found = (f for f in self.project.check() if f["severity"] != "info" and f["rule"] != "link-to-retired")
        return {(f["rule"], f["message"].partition(". ")[0]) for f in found}

    def check_findings(self, notes, is_expected):
        """Only erasing, or a link in Manual Notes, may leave anything but a link to a retired entry."""
        errors = self.faults()
        for name, message in errors - self.errors:
            assert any(note.startswith(f"Leaves {name} ") for note in notes), message
            assert is_expected or self.errors or name == "schema-drift", message
        self.errors = errors

    def check_text(self, before, after, adds, erases):
        def marks(files):
            notes = (text for name, text in files.items() if self.is_note(name))
            return {mark for text in notes for mark in MARK.findall(text)}

        assert erases or marks(before) <= marks(after)
        assert not adds or adds.encode() in marks(after)
        assert any(self.manual.encode() in text for text in after.values())
        for name in self.windows & after.keys() & before.keys():
            if before[name].startswith(b"\xef\xbb\xbf"):
                assert after[name].startswith(b"\xef\xbb\xbf") and not re.search(rb"(?<!\r)\n", after[name]), name

    def check_trust(self, before, after, files):
        def level(text):
            header = text.partition(b"\n## ")[0].replace(b"\r", b"").split(b"\n\n")[self.layout == "wiki"]
            return 0 if b"\n> Trust: quarantined" in header else 2 if VERIFIED.search(header) else 1

        for file in files if self.layout in ("wiki", "okf") else ():
            new, old = (os.path.relpath(file.get(key, file["path"]), self.project.root) for key in ("path", "from"))
            if b"\n\n" in after.get(new, b"").replace(b"\r", b"") and self.is_note(new):
                assert level(after[new]) <= (level(before[old]) if old in before else 1), new

    @rule(
        text=words, option=st.sampled_from(["--title", "--why", "--how", "--source", "--tags"]), value=words, pick=picks
    )
    def remember(self, text, option, value, pick):
        kinds = {"concept": ("fact", "procedure", "decision"), "scope": ("semantic", "procedural", "preference")}
        kind = ["--type", kinds[self.layout][pick % 3]] if self.layout in kinds else []
        extra, mark = [*kind, *self.node(pick), *["--keep-raw"] * (pick > 9)], self.mark()
        self.apply("remember", f"Note {text} {mark}", f"{option}={value}", *extra, adds=mark)

    @rule(pick=picks, text=words, option=st.sampled_from(["--title", "--why", "--how", "--source"]), value=words)
    def update(self, pick, text, option, value):
        mark = self.mark()
        self.apply("remember", f"Seed {mark} {text}", "--update", self.entry(pick), f"{option}={value}", adds=mark)

    @rule(pick=picks, text=words)
    def replace(self, pick, text):
        mark = self.mark()
        self.apply("remember", f"{mark} {text}", "--supersedes", self.entry(pick), *self.node(pick), adds=mark)

    @rule(text=words, title=words, pick=picks)
    def ingest(self, text, title, pick):
        mark = self.mark()
        into = ["--into", self.entry(pick)] if self.layout == "wiki" and pick % 2 else self.node(pick)
        prose = f"Source {mark} says much.\n\n{text}\n"
        self.apply("ingest", "-", f"--title={title}", *into, stdin=prose, adds=mark)

    @rule(old=picks, new=picks, reason=words, how=st.sampled_from(["named", "copy", "titled"]))
    def supersede(self, old, new, reason, how):
        extra = {"named": [self.entry(new)], "copy": [], "titled": [f"--title={reason}"]}[how]
        self.apply("supersede", self.entry(old), *extra, f"--reason={reason}")

    @rule(loser=picks, winner=picks)
    def merge(self, loser, winner):
        self.apply("merge", self.entry(loser), self.entry(winner))

    @rule(today=st.sampled_from(["2026-12-25", "2028-01-01"]))
    def consolidate(self, today):
        self.apply("consolidate", "--today", today)
        again = self.project.run(["consolidate", "--today", today, "--dry-run", "--format", "json"])
        assert again.json["files"] == []

    @rule(pick=picks, reason=words)
    def archive(self, pick, reason):
        self.apply("archive", self.entry(pick), f"--reason={reason}")

    @rule(pick=picks, mode=st.sampled_from(["", "--redact", "--hard-delete"]))
    def forget(self, pick, mode):
        self.apply("forget", self.entry(pick), *filter(None, [mode]), erases=mode)

    @rule(pick=picks, name=st.sampled_from(["a b", "ü(1)", "sub/deep", "x#y", "50%", "a[1]", "../up", "it's"]))
    def move(self, pick, name):
        old = self.entry(pick)
        self.apply("move", old, f"{os.path.dirname(old)}/{name}.md")

    @rule(pick=picks, reviewer=words, release=st.booleans())
    def review(self, pick, reviewer, release):
        entry = self.entry(pick)
        is_held = b"> Trust: quarantined" in self.project.snapshot().get(entry, b"")
        self.apply("review", entry, f"--reviewer={reviewer}", *["--release"] * (release and is_held))

    @precondition(lambda self: self.layout == "wiki")
    @rule()
    def review_everything(self):
        for name in sorted(self.project.snapshot(), reverse=True)[:6]:
            self.apply("review", name, "--reviewer=Ada")

    @precondition(lambda self: self.layout == "wiki")
    @rule(pick=picks, reason=words)
    def quarantine(self, pick, reason):
        self.apply("quarantine", self.entry(pick), f"--reason={reason}")

    @precondition(lambda self: self.layout == "wiki")
    @rule(pick=picks, title=words)
    def answer(self, pick, title):
        mark = self.mark()
        text = f"Answer {mark}, from [this](<{self.entry(pick).replace('%', '%25').replace('#', '%23')}>).\n"
        self.project.write({"../answer.txt": text})
        self.apply("archive-answer", "../answer.txt", f"--title={title}", adds=mark)

    @precondition(lambda self: self.history)
    @rule()
    def undo(self):
        self.project.do("undo")
        assert self.project.snapshot() == self.history.pop()
        self.errors = self.faults()

    def teardown(self):
        while self.history:
            self.project.do("undo")
            assert self.project.snapshot() == self.history.pop()


@pytest.mark.parametrize("layout", STORES)
def test_random_operations_keep_the_store_whole(layout, tmp_path_factory, monkeypatch):
    def machine():
        root = tmp_path_factory.mktemp(layout) / "project"
        root.mkdir()
        monkeypatch.chdir(root)
        monkeypatch.setenv("XDG_STATE_HOME", str(root.parent / "state"))
        return Lifecycle(layout, Project(root))

    limits = settings(max_examples=EXAMPLES, stateful_step_count=12, phases=[Phase.generate])
    run_state_machine_as_test(seed(layout)(machine), settings=limits)


def test_a_title_that_looks_like_an_entrys_path(project):
    project.write(STORES["scope"]).do(["supersede", LINKED["scope"][0], "--title=See `entries/x.md`"])
    assert project.faults() == []


def test_a_review_flag_survives_a_repointed_link(project):
    linked, linking = LINKED["wiki"]
    project.write(STORES["wiki"] | {"../answer.txt": f"From [this]({linking}).\n"})
    project.do("archive-answer ../answer.txt --title Answer")
    project.run(["quarantine", linking, "--yes"])
    project.do(["supersede", linked])
    assert project.faults() == []
