"""Files as people and their editors save them give the clean file's result, or a message that names the cause."""

import re

import pytest

from support.stores import AGENT, BASE, CONCEPT, LINKED, OKF, RETRIES, SCOPE, WIKI, note, sha

TOML = '[[store]]\npath = "memory"\nlayout = "agent"\n\n[limits]\nindex-lines = 3\n'
SAMPLES = {
    "agent note": (AGENT, LINKED["agent"][1]),
    "concept": (CONCEPT, LINKED["concept"][0]),
    "scope entry": (SCOPE, LINKED["scope"][1]),
    "okf concept": (OKF, LINKED["okf"][1]),
    "article": (WIKI, LINKED["wiki"][1]),
    "raw source": (WIKI, "llmmem/raw/net/retries.md"),
    "agent index": (AGENT, "memory/MEMORY.md"),
    "concept index": (CONCEPT, "memory/INDEX.md"),
    "scope index": (SCOPE, "memory/garden/INDEX.md"),
    "wiki index": (WIKI, "llmmem/mem/index.md"),
    "okf index": (OKF, "bundle/metrics/index.md"),
    ".mem.yaml": (BASE, ".mem.yaml"),
    "schema": (BASE, "schemas/tools/schema.yaml"),
    ".memls.toml": (AGENT | {".memls.toml": TOML}, ".memls.toml"),
}
KEY = r"(?m)^((?:> |  - |    )?)([A-Za-z][\w ()-]*)(:| =)(?= |$)"
KNOWN_VALUE = r'(?m)(?<=[:=] )"?(project|fact|semantic|high|user-stated|false|unverified|agent|[0-9a-f]{64})"?$'
FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "upper-case keys": lambda text: re.sub(KEY, lambda key: key[1] + key[2].upper() + key[3], text),
    "upper-case values": lambda text: re.sub(KNOWN_VALUE, lambda value: value[0].upper(), text),
    "spaces after keys": lambda text: re.sub(KEY, r"\1\2\3  ", text),
    "space before colons": lambda text: re.sub(KEY, r"\1\2 \3", text),
    "spaces after fences": lambda text: text.replace("---\n", "--- \n"),
}


def result(project):
    findings = [(f["rule"], f["path"], f["line"], f["message"]) for f in project.check()]
    return findings, project.run("stores").out


def messages(project, rule):
    return [finding["message"] for finding in project.check() if finding["rule"] == rule]


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_saved_form_gives_the_clean_result(project, sample):
    files, path = SAMPLES[sample]
    clean = result(project.write(files))
    saved = {name: text for name, form in FORMS.items() if (text := form(files[path])) != files[path]}
    assert {name: result(project.write({path: text})) for name, text in saved.items()} == dict.fromkeys(saved, clean)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_is_named_and_not_guessed(project, encoding):
    project.write(AGENT | {"memory/database.md": note("order-store", "Café orders").encode(encoding)})
    project.write({".memls.toml": "# café au lait\n".encode(encoding)})
    for rule in ("unreadable-file", "invalid-config"):
        (message,) = messages(project, rule)
        assert "not UTF-8 text" in message


@pytest.mark.parametrize("encoding", ["utf-16-le", "cp1252"])
def test_the_encoding_of_a_source_is_not_guessed(project, encoding):
    project.write(AGENT | {"s.md": "# Café\n\nText.\n".encode(encoding)})
    assert "s.md is not UTF-8 text" in project.refused("ingest s.md")


def test_a_byte_order_mark_names_the_encoding_of_a_source(project):
    project.write(AGENT | {"s.md": "# Café\n\nText.\n".encode("utf-16")}).do("ingest s.md")
    assert "# Café\n" in project.read("memory/cafe.md")


@pytest.mark.parametrize("form", ["crlf", "bom", "bom and crlf"])
def test_a_source_is_known_again_however_it_was_saved(project, form):
    project.write({"a.md": f"# Retries\n\n{RETRIES}", "b.md": FORMS[form](f"# Retries\n\n{RETRIES}")})
    project.do("ingest b.md --topic net")
    assert f"> SHA-256: {sha(RETRIES)}\n" in project.read("llmmem/raw/net/retries.md")
    project.do("ingest a.md --topic net")
    assert [path for path in project.snapshot() if "/raw/net/" in path] == ["llmmem/raw/net/retries.md"]
    assert project.faults() == []


@pytest.mark.parametrize("name", ["заказы", "注文", "طلبات", "cafe\u0301", "orders (copy 2)"])
def test_a_name_in_any_script_can_be_moved_to_and_linked(project, name):
    project.write(AGENT).do(["move", "memory/database.md", f"memory/{name}.md"])
    assert project.read(f"memory/{name}.md") == AGENT["memory/database.md"]
    assert project.faults() == []


@pytest.mark.parametrize("sample", ["concept", "article", "raw source", "concept index", "wiki index"])
def test_another_spelling_is_the_same_day_and_a_field_is_asked_for_iso(project, sample):
    files, path = SAMPLES[sample]
    project.write(files).swap(path, "2026-11-20", "Nov 20, 2026")
    advice = "`Nov 20, 2026` is not an ISO date. Write it as 2026-11-20."
    assert messages(project, "invalid-field") == ([] if "index" in sample else [advice])
    assert messages(project, "index-outdated-row") == []


@pytest.mark.parametrize(
    ("path", "old", "new", "advice"),
    [
        (".memls.toml", "\n", "\r", "Save it with LF or CRLF line ends, not CR."),
        (".memls.toml", "[[store]]", "```toml\n[[store]]", "Remove the Markdown code fence."),
        (".memls.toml", "path = ", "path =\u00a0", "Replace the no-break space on line 2 with a plain one."),
        (".memls.toml", '"memory"', "“memory”", "Use straight quotes."),
        (".memls.toml", '"memory"', '".\\memory"', "a backslash starts an escape."),
        (".memls.toml", "3", '"3"', "Write it without quotes."),
        (".mem.yaml", "version", "```yaml\nversion", "Remove the Markdown code fence."),
        (".mem.yaml", "version: ", "version:\u00a0", "Replace the no-break space on line 1 with a plain one."),
        (".mem.yaml", "  - name", "\t- name", "Indent with spaces, not tabs."),
    ],
)
def test_a_slip_in_configuration_is_named(project, path, old, new, advice):
    (message,) = messages(project.write(SAMPLES[path][0]).swap(path, old, new), "invalid-config")
    assert message.endswith(advice)
