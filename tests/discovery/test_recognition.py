import pytest

from memls.engine.workspace.workspace import Workspace
from support.stores import AGENT, BASE, CONCEPT, OKF, PLAIN, SCOPE, WIKI, concept, note

DEAD = "[x](nowhere.md)\n"
SIGNED = "---\ntype: Table\nverified:\n  - {by: human:ann, at: 2026-01-01T00:00:00Z}\n---\n"


def found(project):
    stores = Workspace([project.root.as_posix()]).stores
    return sorted(f"{s.layout.name} {s.layout.pages.removeprefix(project.root.as_posix()) or '/'}" for s in stores)


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (WIKI, "wiki /llmmem/mem"),
        ({"kb/index.md": "", "kb/log.md": ""}, "wiki /kb"),
        ({"kb/index.md": "", "raw/a.md": ""}, "wiki /kb"),
        ({"index.md": "", "log.md": "", "wiki/a.md": ""}, "wiki /wiki"),
        ({"wiki/_index.md": "- [[a]]\n- [B](t/b.md)\n", "wiki/t/_index.md": ""}, "wiki /wiki"),
        ({"kb/index.md": "", "kb/log.md": "", "kb/sub/index.md": ""}, "wiki /kb"),
        ({"kb/index.md": "", "kb/log.md": "", "kb/a.md": "---\ntype: x\nverified: true\n---\n"}, "wiki /kb"),
        (SCOPE, "scope /memory/garden/entries"),
        ({"s/INDEX.md": "", "s/AUDIT.log": ""}, "scope /s/entries"),
        (CONCEPT, "concept /memory"),
        ({".memory/INDEX.md": ""}, "concept /.memory"),
        ({"kb/INDEX.md": "", "kb/a/b.md": concept("B", "Text.")}, "concept /kb"),
        (AGENT, "agent /memory"),
        ({"x/MEMORY.md": "- [A](a.md)\n", "x/a.md": ""}, "agent /x"),
        ({"x/MEMORY.md": "", "x/a.md": note("a", "A")}, "agent /x"),
        ({".claude/agent-memory/critic/MEMORY.md": ""}, "agent /.claude/agent-memory/critic"),
        (BASE, "base /notes"),
        (OKF, "okf /bundle"),
        ({"b/index.md": "---\nokf_version: '0.2'\n---\n", "b/log.md": ""}, "okf /b"),
        ({"b/index.md": "", "b/log.md": "", "b/t.md": SIGNED}, "okf /b"),
        (PLAIN, "plain /memory-bank"),
        ({".serena/memories/a.md": ""}, "plain /.serena/memories"),
        ({"MEMORY.md": "Facts.\n", "memory/2026-01-05.md": ""}, "plain /memory"),
        ({"MEMORY.md": "- [Mon](memory/2026-01-05.md)\n", "memory/2026-01-05.md": ""}, "plain /memory"),
        ({**AGENT, ".gitignore": "memory/\n"}, "agent /memory"),
        ({**AGENT, ".memls.toml": '[[store]]\npath = "memory"\nlayout = "plain"\n'}, "plain /memory"),
        ({"kb/a.md": "", ".memls.toml": '[[store]]\npath = "kb"\nlayout = "concept"\n'}, "concept /kb"),
    ],
)
def test_a_layout_is_recognised(project, files, expected):
    assert found(project.write(files)) == [expected]


@pytest.mark.parametrize(
    "files",
    [
        {"README.md": DEAD, "docs/index.md": DEAD, "docs/guide.md": "---\ntype: docs\n---\n", "CHANGELOG.md": ""},
        {"docs/INDEX.md": DEAD, "docs/guide.md": "# Guide\n"},
        {"content/wiki/_index.md": "---\ntitle: Wiki\n---\nWelcome.\n", "content/wiki/a.md": DEAD},
        {"docs/MEMORY.md": "# How the allocator works\n" + DEAD, "docs/cpu.md": ""},
        {"src/memory/README.md": DEAD, "src/memory/pool.c": ""},
        {".claude/agents/critic.md": note("critic", "Reviews", "Read the change twice.")},
        under("node_modules/pkg", AGENT),
        under(".git/x", AGENT),
        {**under("env/lib", AGENT), "env/pyvenv.cfg": ""},
    ],
)
def test_ordinary_documents_are_no_store(project, files):
    assert found(project.write(files)) == []
    assert project.check() == []


def test_one_workspace_holds_many_stores(project):
    project.write({**under("a", AGENT), **under("b", CONCEPT), **SCOPE, **WIKI, **OKF, **BASE, **PLAIN})
    assert [line.split()[0] for line in found(project)] == ["agent", "base", "concept", "okf", "plain", "scope", "wiki"]
    assert project.faults() == []


def test_only_the_page_root_holds_entries(project):
    project.write({"index.md": "- [[a]]\n", "log.md": "", "wiki/a.md": "", "wiki/b.md": "B.", "docs/c.md": DEAD})
    assert project.faults() == ["index-missing-entry wiki/b.md:1"]


def test_a_named_folder_is_plain_unless_it_holds_or_lies_in_a_store(project):
    project.write({**under("app", CONCEPT), "app/other.md": DEAD, "docs/a.md": "---\na: [\n---\n" + DEAD})
    project.write({"app/memory/web/new.md": concept("New", "Text.")})
    assert project.faults("docs") == ["broken-link docs/a.md:4"]
    assert project.faults("app") == project.faults("app/memory/web") == ["index-missing-entry app/memory/web/new.md:7"]


def test_a_file_outside_the_workspace_finds_its_store(project, home):
    folder = home / ".claude/projects/-srv-shop"
    project.write({**under(folder, AGENT), f"{folder}/memory/new.md": note("new", "New")})
    assert [f["rule"] for f in project.check(f"{folder}/memory/new.md") if f["severity"] != "info"] == [
        "index-missing-entry"
    ]
