import pytest

from support.stores import AGENT, BASE, CONCEPT, LINKED, OKF, SCOPE, STORES, WIKI, note

NOTE = "memory/release.md"
AROUND = {
    "docs/re\u0301sume\u0301 2.md": "# Top part\n",
    "src/main.go": "",
    "memory/img/chart.png": "",
    "memory/user_tone-of-voice.md": "---\nname: tone\naliases: [manner]\n---\n# How we speak\n",
    "memory/a/setup.md": "",
    "memory/b/setup.md": "",
}


def rules_for(project, text):
    project.write(AGENT | AROUND).append(NOTE, f"\n{text}\n")
    return [fault.split()[0] for fault in project.faults(NOTE)]


@pytest.mark.parametrize(
    "text",
    [
        "[a](database) [b](./database.md#backups) [c](memory/database.md) [d](/src/main.go) [e](../src/) [f](img)",
        "[a](../docs/r%C3%A9sum%C3%A9%202.md#top-part) [b](<../docs/résumé 2.md>) [c](../docs/résumé 2.md)",
        "[a](src/main.go#L3-L9) [b](src/main.go:12) [c](#) [d]() [e](database.md?plain=1#L2)",
        "[a](https://x.invalid/a.md) [b](mailto:a@example.org) [c](dendron://v/n) [[dendron://v/n]]",
        "[[database]] [[database.md]] [[order-store]] [[manner]] [[How we speak]] [[Tone_Of Voice]]",
        "[[a/setup]] ![[chart.png]] [[database#Backups|b]] [T]([[database]]) [[database]](see there)",
        "grid[0][1], m[i][j], [1][2], [a-z][0-9], [^a-z]+, handlers[name](event), [[1, 2], [3, 4]], [[1]]",
        "- [ ] open\n- [x] done\n\n> [!NOTE]\n> Text\n\n[TODO]: later",
        "[a][Ref] [ref][] one[^N]\n\n[ref]: database.md\n\n[^n]: word",
        "The sum $a_{[i][j]}$ and $[x][y]$.",
        "[[_TOC_]]\n\n[[TOC]]",
    ],
)
def test_sound_links_and_lookalikes_are_quiet(project, text):
    assert rules_for(project, text) == []


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("[a](Database.md)", "broken-link"),
        ("![a](img/gone.png)", "broken-link"),
        ("[a](no such.md)", "broken-link"),
        ("[a][r]\n\n[r]: gone.md", "broken-link"),
        ("It costs $5, see [a](gone.md), or $6.", "broken-link"),
        ("[[databse|label]]", "dangling-wikilink"),
        ("[T]([[databse]])", "dangling-wikilink"),
        ("[[databse]](a remark)", "dangling-wikilink"),
        ("![[gone.png]]", "dangling-wikilink"),
        ("[a](#gone)", "broken-anchor"),
        ("[a](database.md#backups-1)", "broken-anchor"),
        ("[[database#^gone]]", "broken-anchor"),
        ("[[setup]]", "ambiguous-link"),
        ("See [the guide][guide].", "undefined-reference"),
        ("Claim.[^1]", "undefined-reference"),
    ],
)
def test_a_bad_link_is_one_finding(project, text, rule):
    assert rules_for(project, text) == [rule]


@pytest.mark.parametrize("layout", STORES)
def test_a_broken_link_is_an_error_but_in_okf(project, layout):
    project.write(STORES[layout]).append(LINKED[layout][1], "\n[x](no%20where.md#a)\n")
    (finding,) = project.check("--select broken-link")
    assert finding["severity"] == ("warning" if layout == "okf" else "error")
    assert "no%20where.md#a" in finding["message"]


@pytest.mark.parametrize(
    ("store", "path"),
    [(WIKI, "llmmem/mem/log.md"), (SCOPE, "memory/garden/archive/old.md"), (CONCEPT, "memory/_sources/in.md")],
)
def test_links_in_records_may_rot(project, store, path):
    assert project.write(store | {path: "[a](gone.md) [[gone]]\n"}).faults() == []


def test_a_wikilink_reaches_a_raw_file_where_no_page_has_its_name(project):
    project.write(WIKI | {"llmmem/raw/net/deadlines.md": WIKI["llmmem/raw/net/timeouts.md"]})
    project.append("llmmem/mem/net/backoff.md", "[[raw/net/retries]]\n[[retries]]\n[[deadlines#Overview]]\n")
    assert project.faults() == []


def test_a_stem_wins_over_a_name(project):
    project.write(AGENT).swap(NOTE, "name: release", "name: database").append(NOTE, "[[database#Backups]]\n")
    assert project.faults() == []


def test_link_prefixes(project):
    config = '[[store]]\npath = "kb"\nlayout = "plain"\nlink-prefixes = { "de/" = "pages-de/" }\n'
    project.write({".memls.toml": config, "kb/pages-de/x.md": "", "kb/a.md": "[[de/x]]\n[[de/y]]\n"})
    assert project.infos("dangling-wikilink") == ["kb/a.md:2"]


def test_a_dendron_vault_reverses_labels(project):
    project.write(BASE).append("notes/tool.sed.md", "[[the finder|tool.grep]]\n")
    assert project.infos("dangling-wikilink") == ["notes/tool.sed.md:4"]
    assert project.write({"dendron.yml": ""}).check() == []


def test_okf_footnotes_key_into_sources(project):
    path = "bundle/metrics/churn.md"
    project.write(OKF).swap(path, "type: Metric", "type: Metric\nsources: [{id: bi, resource: 'https://example.org'}]")
    assert project.append(path, "A.[^bi]\nB.[^crm]\n").faults() == [f"undefined-reference {path}:11"]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("status: archived", [f"link-to-retired {NOTE}:7"]),
        ("metadata:\n  status: superseded", [f"link-to-retired {NOTE}:7"]),
        ("status: superseded\nsuperseded_by: release", []),
        (
            "status: superseded\nsuperseded_by: nobody",
            ["broken-link memory/database.md:6", f"link-to-retired {NOTE}:7"],
        ),
    ],
)
def test_links_to_retired_entries(project, fields, expected):
    project.write(AGENT | {"memory/MEMORY.md": "- [R](release.md)\n"})
    assert project.swap("memory/database.md", "type: project", f"type: project\n{fields}").faults() == expected


def test_a_link_to_a_deprecated_concept_is_an_info(project):
    project.write(OKF).swap("bundle/metrics/churn.md", "type: Metric", "type: Metric\nstatus: deprecated")
    assert (project.faults(), project.infos("link-to-retired")) == ([], ["bundle/metrics/retention.md:8"])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("- [[leaf]]\n- [[release]]", []),
        (
            "A long account of many things, which mentions [[leaf]] in passing.",
            ["index-missing-entry memory/leaf.md:2"],
        ),
    ],
)
def test_only_a_page_of_links_lists_entries(project, body, expected):
    project.write(AGENT | {"memory/hub.md": note("hub", "Hub", body), "memory/leaf.md": note("leaf", "Leaf")})
    assert project.append("memory/MEMORY.md", "- [Hub](hub.md)\n").faults() == expected
