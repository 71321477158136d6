from collections import Counter
from collections.abc import Iterator

from memls.changes.content import add_to_list
from memls.changes.links import spell_name
from memls.model.finding import Finding, Related
from memls.rules.rule import Context, Fix, Rule
from memls.store import keys
from memls.store.store import Store
from memls.text import paths
from memls.text.links import markdown_link
from memls.text.patterns import regex

_MOST_PER_FILE = 3
_SHORTEST_WORD = 5
_SMALL_TOPIC = 10
_WORD = regex(r"\w+")


class MissingSeeAlso(Rule):
    """An entry names another of its topic, and does not link it.

    The reader is not told that there is more. The rule is off by default, because a title can also be a common phrase.

        "Retries use exponential backoff", in the folder that holds the article Exponential backoff.

    Fix, not safe: add the link under See Also.
    """

    name = "missing-see-also"
    level = "info"
    roles = ("entry",)
    is_store_wide = True
    is_on = False

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        if not entry.is_live:
            return
        folder, linked = paths.parent(entry.path), {entry.path, *(found.path for _, found in context.links)}
        store.depend_on(keys.titles_in(folder))
        titles = store.cached_by_facts(_titles)
        found: dict[str, tuple[int, int]] = {}
        for word in _WORD.finditer(entry.text, entry.prose_start):
            for title, other in titles.get((folder, word[0].lower()), ()):
                end = word.start() + len(title)
                is_whole = entry.text[word.start() : end].lower() == title and not entry.text[end : end + 1].isalnum()
                if is_whole and other not in linked and other not in found and _in_prose(context, word.start()):
                    found[other] = (word.start(), end)
        for other, span in list(found.items())[:_MOST_PER_FILE]:
            message = f"`{store.display(other)}` covers this, and is not linked"
            yield self.finding(context, span, message, "Link it", Related(other, "The related entry"))

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        store, entry, other = context.store, context.entry, finding.related[0].path
        like = next(((link, was) for link, was in context.links if link.kind == "wiki" and was.path), None)
        link = (
            f"[[{spell_name(store, entry.path, other, *like)}]]"
            if like
            else markdown_link(store.entry(other).title, other, paths.parent(entry.path))
        )
        heading = entry.document.heading_named("see also", "related", "related pages")
        section = heading.text if heading else "See Also"
        yield Fix(f"Add it under {section}", lambda draft: add_to_list(draft, entry.path, section, link))


def _titles(store: Store) -> dict[tuple[str, str], list[tuple[str, str]]]:
    """The titles of live entries, by folder and first word."""
    titles: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for path in store.documents():
        facts = store.known_facts(path)
        title = facts.title.lower() if facts and facts.is_live and not facts.is_quarantined else ""
        if (" " in title or len(title) >= _SHORTEST_WORD) and (first := _WORD.match(title)):
            titles.setdefault((paths.parent(path), first[0]), []).append((title, path))
    # In a large topic, a title of one word is too often just that word.
    sizes = Counter(folder for folder, _ in titles)
    return {
        key: [(title, path) for title, path in found if " " in title or sizes[key[0]] <= _SMALL_TOPIC]
        for key, found in titles.items()
    }


def _in_prose(context: Context, offset: int) -> bool:
    document = context.entry.document
    in_link = any(link.start <= offset < link.end for link in context.entry.links)
    return document.block_at(offset) is not None and not in_link and not document.in_code(offset)
