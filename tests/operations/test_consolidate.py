import json
import re

import pytest

from support.stores import AGENT, CONCEPT, SCOPE, STORES, concept, note, scoped

INDEX = "memory/INDEX.md"
FERRY = "The ferry leaves the north pier at dawn."
UNTIDY = CONCEPT | {
    INDEX: CONCEPT[INDEX].replace("## web\n", "Ask Ada before adding a domain.\n\n## web\n- [gone](web/gone.md) - x\n"),
    "memory/web/ferry.md": concept("Ferry", FERRY),
    "memory/web/ferry-2.md": concept("Ferry", FERRY),
    "memory/mail/relay.md": concept("Relay", "A hosted relay signs newsletters.", updated="2025/01/20"),
}


def consolidate(project, options=""):
    """Also insists that a second run changes nothing."""
    answer = project.do(f"consolidate --format json {options}").json
    after = project.snapshot()
    assert project.do(f"consolidate --format json {options}").json["files"] == []
    assert project.snapshot() == after
    return answer


def ids(answer):
    return [item["id"] for item in answer["result"]["items"] if not item["skipped"]]


@pytest.mark.parametrize("layout", STORES)
def test_a_healthy_store_is_left_alone(project, layout):
    answer = consolidate(project.write(STORES[layout]))
    assert (answer["files"], ids(answer)) == ([], [])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_one_plan_tidies_and_keeps_prose_and_order(project, newline):
    before = project.write({name: text.replace("\n", newline) for name, text in UNTIDY.items()}).snapshot()
    answer = consolidate(project)
    assert answer["notes"][0] == "Live entries: 5 → 4; retired: 0 → 1; index lines: 11 → 11."
    assert ids(answer) == [
        "field:mail/relay.md",
        "merge:web/ferry-2.md",
        "flag:mail/relay.md",
        "index:mail/relay.md",
        "index:web/gone.md",
    ]
    index = project.read(INDEX)
    assert re.findall(r"(?<=\[)\w+|Ask Ada", index) == ["postfix", "relay", "Ask Ada", "ferry", "signup"]
    assert "status: stale" in project.read("memory/mail/relay.md") and project.faults() == []
    assert all(set(re.findall(rb"\r?\n", text)) == {newline.encode()} for text in project.snapshot().values())
    project.do("undo")
    assert project.snapshot() == before


def test_items_and_kinds_can_be_skipped(project):
    answer = consolidate(project.write(UNTIDY), "--skip index:web/gone.md --skip merge --skip field")
    assert ids(answer) == ["flag:mail/relay.md", "index:mail/relay.md", "index:web/ferry-2.md", "index:web/ferry.md"]
    assert project.read("memory/web/ferry-2.md") == UNTIDY["memory/web/ferry-2.md"]
    assert "gone.md" in project.read(INDEX)
    assert "no item 'flag:nothing.md'" in project.refused("consolidate --skip flag:nothing.md")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (concept("Ferry", FERRY), concept("Ferry", "At dawn, the ferry leaves the north pier.")),
        (concept("Ferry", FERRY), concept("Ferry", FERRY, "event")),
        (concept("Web", "Port 80."), concept("Web proxy", "Port 80.")),
        tuple(concept(title, "Restart it after every deploy.") for title in ("Billing", "Search")),
        tuple(concept("Copy", f"Always copy with `cp {flag}`.") for flag in ("-p", "-P")),
        (concept("Reset", "1. Back it up\n2. Wipe it"), concept("Reset", "1. Wipe it\n2. Back it up")),
        tuple(concept("Rules", f"## {word}\n\nDeploy on a Friday.") for word in ("Do", "Avoid")),
    ],
)
def test_only_certain_duplicates_are_merged(project, one, other):
    answer = consolidate(project.write(CONCEPT | {"memory/web/a.md": one, "memory/web/b.md": other}))
    assert ids(answer) == ["index:web/a.md", "index:web/b.md"]


def test_a_scope_archives_what_is_stale_but_keeps_a_fresh_copy(project):
    titles = {"2025-01-01-frost": "Frost came", "2025-01-02-hail": "Hail fell", "2026-12-01-hail": "Hail fell"}
    entries = {f"memory/garden/entries/{stem}.md": scoped(stem, title, "episodic") for stem, title in titles.items()}
    consolidate(project.write(SCOPE | entries))
    archived = sorted(path.stem for path in project.root.glob("memory/garden/archive/*.md"))
    assert archived == ["2025-01-01-frost", "2025-01-02-hail"]
    record = json.loads(project.read("memory/garden/AUDIT.log").splitlines()[-1])
    assert (record["op"], record["updated"], record["archived"]) == ("consolidate", 1, 2)


def test_pruning_is_on_request_and_only_of_what_git_holds(project):
    old = "memory/mail/postfix.md"
    project.write(CONCEPT | {"main.py": ""}).do(["supersede", old, "relay"])
    assert "Kept mail/postfix.md, because git does not hold it as it is." in consolidate(project, "--prune")["notes"]
    project.append("memory/mail/relay.md", "\nIt replaced [Postfix](postfix.md).\n")
    project.git("add", "-A")
    project.git("commit", "-qm", "Notes")
    assert ids(consolidate(project)) == []
    committed = project.read(old)
    assert ids(consolidate(project.append(old, "More.\n"), "--prune")) == []
    assert ids(consolidate(project.write({old: committed}), "--prune")) == ["prune:mail/postfix.md"]
    assert old not in project.snapshot() and project.faults() == []
    assert project.read("memory/mail/relay.md").endswith("It replaced Postfix.\n")


def crowded(layout, is_table, sections):
    """A store of 24 entries, and the path of its index."""
    index = {"agent": "memory/MEMORY.md", "scope": "memory/garden/INDEX.md", "concept": INDEX}[layout]
    files, text = {".memls.toml": "[limits]\nindex-lines = 23\n"}, "# Index\n\nRead this first.\n"
    for number in range(24):
        section, title = f"part{number * sections // 24}", f"Topic {number}"
        if f"## {section}" not in text and (sections > 1 or not number):
            text += f"\n## {section}\n" * (sections > 1) + "\n" + "| Entry | About |\n|---|---|\n" * is_table
        name, content = {
            "agent": (f"n{number}.md", note(f"n{number}", title)),
            "scope": (f"entries/2026-11-01-n{number}.md", scoped(f"2026-11-01-n{number}", title)),
            "concept": (f"{section}/n{number}.md", concept(title, f"{title}.")),
        }[layout]
        files[f"{index.rpartition('/')[0]}/{name}"] = content
        item = f"- {title}. → `{name}`\n" if layout == "scope" else f"- [n{number}]({name}) — {title}\n"
        text += f"| [n{number}]({name}) | {title} |\n" if is_table else item
    return files | {index: text + "\nThat is all.\n"}, index


@pytest.mark.parametrize(("sections", "newline"), [(1, "\n"), (3, "\n"), (3, "\r\n")])
@pytest.mark.parametrize("is_table", [False, True])
@pytest.mark.parametrize("layout", ["agent", "scope", "concept"])
def test_folding_keeps_every_note_reachable(project, layout, is_table, sections, newline):
    files, index = crowded(layout, is_table, sections)
    project.write(files | {index: files[index].replace("\n", newline)})
    assert [item for item in ids(consolidate(project)) if "fold" in item] == [f"fold:{index.rpartition('/')[2]}"]
    text = project.read(index)
    assert len(text.splitlines()) <= 23 and "Read this first." in text and text.endswith("That is all." + newline)
    assert project.faults() == []
    pages = [text, *(page.decode() for name, page in sorted(project.snapshot().items()) if "/_index" in name)]
    assert re.findall(r"Topic (\d+)", "".join(pages)) == [str(number) for number in range(24)]
    assert set(re.findall(r"\r?\n", "".join(pages))) == {newline}


def test_an_index_of_manual_notes_cannot_be_folded_and_says_so(project):
    answer = consolidate(
        project.write(AGENT | {"memory/MEMORY.md": "# Memory\n\n## Manual Notes\n" + "\nProse.\n" * 110})
    )
    assert any("MEMORY.md is still over its budget" in note for note in answer["notes"])
