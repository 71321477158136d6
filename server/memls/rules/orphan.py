from collections.abc import Iterator

from memls.model.finding import Finding
from memls.rules.rule import Context, Rule
from memls.text import paths
from memls.text.patterns import regex

_DATED = regex(r"(?<!\d)20\d\d-(?:0[1-9]|1[0-2])(?!\d)")
_FRONT_PAGES = ("overview", "introduction", "home", "readme")


class Orphan(Rule):
    """No other entry links to this one.

    An agent that follows links from article to article never arrives here. The index does not count.
    A front page, such as `overview.md` at the top of the wiki, needs no link, and neither does a page whose name
    holds a date, which is found by that date.
    On by default in wikis only, since other layouts are read through their index.

        An article that no other article mentions or lists under See Also.
    """

    name = "orphan"
    level = "info"
    roles = ("entry",)
    about_file = True
    is_store_wide = True
    needs = ("backlinks",)
    for_wikis = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry = context.store, context.entry
        if not entry.is_live or entry.is_saved_answer or not store.has_several_entries:
            return
        is_front_page = entry.stem.lower() in _FRONT_PAGES and paths.parent(entry.path) == store.layout.pages
        if is_front_page or _DATED.search(entry.stem) or context.is_unstarted:
            return
        linking = (store.facts(path) for path in context.linked_from(entry.path) if path != entry.path)
        if not any(facts and facts.is_live for facts in linking):
            message, help = "No other entry links to this one", "Link it from a related entry"
            yield self.finding(context, entry.span(), message, help).caused_by(paths.parent(entry.path))
