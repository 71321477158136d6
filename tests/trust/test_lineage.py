"""What counts as drawing on a file, and what follows from it."""

import shutil

import pytest

from memls.trust.lineage import (
    address_of,
    built_on,
    cited,
    is_quarantined,
    is_withheld,
    review_flag,
    shown_trust,
    source_chains,
    source_digests,
    tracks_trust,
    trust_of,
    was_reviewed_with_digest,
)
from support.drafts import store_of
from support.stores import AGENT, LOOSE_WIKI, OKF, RETRIES, WIKI, page, raw, sha

A, B, C = (f"wiki/concepts/{name}.md" for name in "abc")
RAW, ARTICLE, LOG = "llmmem/raw/net/retries.md", "llmmem/mem/net/backoff.md", "llmmem/mem/log.md"
FLAG = "<!-- [REVIEW REQUIRED: quarantined source abc] -->"


@pytest.fixture
def ask(project):
    """Calls a function with the store and one of its entries, once `files` are written."""

    def call(function, name, files):
        store = store_of(project.write(files))
        return function(store, store.entry(f"{project.root.as_posix()}/{name}"))

    return call


def names(paths):
    return [path.rpartition("/")[2] for path in paths]


def quarantined(text):
    return text.replace("\n\n", "\n\n> Trust: quarantined\n\n", 1)


def test_a_page_is_a_source_only_where_it_is_listed_as_one(ask):
    body = "See [[backoff]].\n\n## Sources\n\n- [[deadlines]]\n- [[a]]\n- [[index]]\n\n## More\n\n[[c]]"
    files = {A: page("A", "b", body), B: page("B", "", "Bee."), C: page("C", "", "Sea.")}
    assert sorted(names(ask(cited, A, LOOSE_WIKI | files))) == ["b.md", "deadlines.md"]


def test_only_an_article_draws_on_what_it_links(ask):
    assert ask(cited, "wiki/index.md", LOOSE_WIKI | {"wiki/index.md": "# Index\n\n[R](../raw/retries.md)\n"}) == {}


def test_a_store_without_trust_has_no_listed_sources(ask):
    assert ask(cited, "memory/a.md", AGENT | {"memory/a.md": "# A\n\n## Sources\n\n- [R](release.md)\n"}) == {}


def test_the_address_of_a_quarantined_source_cites_it_and_that_of_an_article_does_not(ask):
    files = {
        "raw/retries.md": quarantined(LOOSE_WIKI["raw/retries.md"]),
        "raw/zeta.md": raw("Zeta", "Text.\n", "quarantined"),
        B: quarantined("# B\n\nSource: https://example.org/b\n"),
        A: page("A", "", "https://example.org/b, https://example.org/retries and " + sha("Text.\n")),
    }
    assert sorted(names(ask(cited, A, LOOSE_WIKI | files))) == ["retries.md", "zeta.md"]


def test_pages_that_list_each_other_are_each_followed_once(ask):
    files = LOOSE_WIKI | {A: page("A", "b", "Ay."), B: page("B", "c", "Bee."), C: page("C", "a, b", "Sea.")}
    assert [names(chain) for _, chain in ask(lambda *pair: list(source_chains(*pair)), A, files)] == [["b.md", "c.md"]]
    assert names(ask(lambda store, entry: built_on(store, entry.path), A, {})) == ["c.md", "b.md"]


def test_a_flag_withholds_its_article_and_while_a_quarantine_lasts_all_that_is_built_on_it(ask):
    assert ask(is_withheld, B, LOOSE_WIKI | {A: page("A", "b, timeouts", "Ay."), B: page("B", "", FLAG)})
    assert ask(is_withheld, A, {"raw/retries.md": quarantined(LOOSE_WIKI["raw/retries.md"])})
    assert ask(is_withheld, "wiki/concepts/backoff.md", {})
    assert ask(is_withheld, "raw/retries.md", {})
    assert not ask(is_withheld, "wiki/concepts/deadlines.md", {})


def test_an_articles_flag_is_made_from_its_sources_or_else_its_title(ask):
    def flag(_, entry):
        return review_flag(entry)

    assert sha(sha(RETRIES)) in ask(flag, ARTICLE, WIKI)
    assert sha("Bare") in ask(flag, ARTICLE, {ARTICLE: "# Bare\n"})


def test_in_a_loose_wiki_only_a_file_with_a_trust_line_or_a_digest_is_tracked(ask):
    files = {A: "# A\n\n> Trust: unverified\n", "raw/new.md": f"# New\n\n> SHA-256: {sha('')}\n"}
    assert ask(tracks_trust, A, LOOSE_WIKI | files)
    assert ask(tracks_trust, "raw/new.md", {})
    assert not ask(tracks_trust, "raw/retries.md", {})
    assert ask(shown_trust, A, {}) == "unverified"
    assert ask(shown_trust, "raw/retries.md", {}) is None


def test_in_a_tracking_wiki_a_silent_article_or_source_is_unverified(ask):
    answer = "llmmem/mem/net/answer.md"
    silent = {ARTICLE: "# A\n", "llmmem/raw/net/bare.md": "# B\n", answer: "# C\n\n> Archived: 2026-11-20\n"}
    assert ask(tracks_trust, ARTICLE, WIKI | silent)
    assert [ask(shown_trust, name, {}) for name in (*silent, LOG)] == ["unverified", "unverified", None, None]
    assert ask(lambda store, entry: trust_of(store, entry.path), ARTICLE, {}) == "unverified"
    assert not ask(lambda store, entry: is_quarantined(store, entry.path + ".gone"), ARTICLE, {})


def test_the_trust_rules_of_a_wiki_do_not_apply_to_other_stores(ask):
    name = "bundle/metrics/churn.md"
    assert not ask(tracks_trust, name, OKF | {name: OKF[name].replace("type:", f"sha-256: {sha('')}\ntype:")})
    assert not ask(was_reviewed_with_digest, name, {"bundle/log.md": None})


def test_a_review_is_found_in_the_log_by_the_files_path_in_the_repository(ask):
    assert not ask(was_reviewed_with_digest, ARTICLE, WIKI)
    assert ask(was_reviewed_with_digest, ARTICLE, {LOG: f"## [2026-11-20] review | {ARTICLE}\n- Reviewer: Ada\n"})
    assert not ask(was_reviewed_with_digest, ARTICLE, {LOG: None})


def test_only_raw_sources_have_digests_to_list(ask):
    text = WIKI[ARTICLE].replace("> Raw: ", "> Raw: [D](deadlines.md); [N](../../../notes.md); ")
    assert ask(source_digests, ARTICLE, WIKI | {ARTICLE: text, "notes.md": "# Notes\n"}) == sha(RETRIES)


def test_an_address_may_stand_in_the_first_line(ask):
    files = LOOSE_WIKI | {"raw/a.md": "URL: https://example.org/a\n"}
    assert ask(lambda _, entry: address_of(entry), "raw/a.md", files) == "https://example.org/a"


@pytest.mark.parametrize("value", ["b", "[[b]]", '"[[b]]"'])
def test_a_field_may_name_one_page_as_a_source(ask, value):
    files = {A: f"# A\n\n> Sources: {value}\n", B: page("B", "", "Bee."), C: f"---\nsources: {value}\n---\n"}
    assert names(ask(cited, A, LOOSE_WIKI | files)) == ["b.md"]
    assert names(ask(cited, C, {})) == ["b.md"]


def test_a_listed_file_outside_the_store_is_none_of_its_sources(ask):
    files = {A: "# A\n\n## Sources\n\n- [N](../../notes/n.md)\n", "notes/n.md": "# N\n"}
    assert ask(cited, A, LOOSE_WIKI | files) == {}
    assert ask(cited, A, {A: "# A\n\n[N](../../raw/.old/n.md)\n", "raw/.old/n.md": "# N\n"}) == {}


def test_a_quarantined_article_hides_no_quarantined_source(ask):
    files = {
        ARTICLE: WIKI[ARTICLE].replace("unverified", "quarantined"),
        "llmmem/raw/z.md": raw("Z", "Text.\n", "quarantined"),
        "llmmem/mem/a.md": "# A\n\n" + sha("Text.\n"),
    }
    assert names(ask(cited, "llmmem/mem/a.md", WIKI | files)) == ["z.md"]


def test_a_source_that_is_no_markdown_withholds_nothing(ask):
    files = {
        ARTICLE: WIKI[ARTICLE].replace("retries.md)", "retries.md); [P](../../raw/paper.pdf)")
        + "[P](../../raw/paper.pdf)",
        "llmmem/raw/paper.pdf": "",
        "llmmem/raw/z.md": raw("Z", "Text.\n", "quarantined"),
    }
    assert not ask(is_withheld, ARTICLE, WIKI | files)
    assert ask(source_digests, ARTICLE, {}) == sha(RETRIES)


def test_a_source_that_two_pages_share_is_listed_once(ask):
    files = {A: page("A", "b", "Ay."), B: page("B", "c, retries.md", "Bee."), C: page("C", "retries.md", "Sea.")}
    [(_, chain)] = ask(lambda *pair: list(source_chains(*pair)), A, LOOSE_WIKI | files)
    assert names(chain) == ["b.md", "c.md", "retries.md"]


def test_a_log_names_a_file_from_the_repository_or_else_from_beside_the_store(project, ask):
    files = {f"docs/{name}": text for name, text in WIKI.items()}
    assert ask(
        was_reviewed_with_digest, f"docs/{ARTICLE}", files | {f"docs/{LOG}": f"review docs/{ARTICLE} reviewer: A"}
    )
    shutil.rmtree(project.root / ".git")
    assert ask(was_reviewed_with_digest, f"docs/{ARTICLE}", {f"docs/{LOG}": f"review {ARTICLE} reviewer: A"})
