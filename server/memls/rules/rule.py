"""The base class of rules, and the Context that a rule checks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from inspect import cleandoc
from typing import ClassVar, Literal, NamedTuple, get_args

from memls.changes.draft import Draft
from memls.compare.fingerprints import Claim, claims
from memls.compare.peers import Peers
from memls.model.entry import Entry, Role
from memls.model.finding import Finding, Related, Severity
from memls.store import keys
from memls.store.entries import is_empty
from memls.store.index.rows import Row, rows_of
from memls.store.links.cited_sources import names_a_file
from memls.store.links.outside import unverifiable_links
from memls.store.links.resolution import Resolution
from memls.store.links.resolve import resolve, resolved_links
from memls.store.store import Store
from memls.syntax.document import Link
from memls.text import paths
from memls.text.edits import Edit

EVERY_ROLE: tuple[Role, ...] = get_args(Role)
LINKING_ROLES: tuple[Role, ...] = ("entry", "report", "index", "page", "instruction")
"""The roles whose links are checked. Sources, logs and archives are records, so their links may go out of date."""


@dataclass(eq=False, repr=False)
class Context:
    """One file under check. Whatever a rule reads from `store` is recorded, so that it runs again when that changes."""

    store: Store
    entry: Entry
    now: datetime
    is_listed: Callable[[str], bool]
    peers: Peers
    linked_from: Callable[[str], set[str]]
    """Gives the files that link a path. Like `peers`, it is complete only for store-wide rules."""
    listed_parts: Callable[[], frozenset[str]] = frozenset
    """Gives the top folders, as `part_of` names them, in which some entry is listed."""

    @cached_property
    def similar_entries(self) -> list[str]:
        """The entries that are worth comparing with this one."""
        others = self.peers.candidates_for(self.entry.path) if self.entry.path in self.peers.fingerprints else []
        self.store.depend_on_all(map(keys.text, others))
        return others

    @cached_property
    def is_unstarted(self) -> bool:
        """Whether the note is empty and waits for its row. `empty-note` says so, and the other rules let it be."""
        layout = self.store.layout
        return layout.index is not None and is_empty(layout, self.entry) and not self.is_listed(self.entry.path)

    @cached_property
    def claims(self) -> list[Claim]:
        return claims(self.entry)

    @cached_property
    def links(self) -> list[tuple[Link, Resolution]]:
        return resolved_links(self.store, self.entry)

    @cached_property
    def broken_links(self) -> list[Link]:
        """The links, and the files cited in fields, that certainly lead nowhere."""
        missing = [link for link, resolution in self._pairs if resolution.by == "missing" and not link.tentative]
        paths_only = [link for link in missing if link.kind != "wiki" or "/" in link.target or "\\" in link.target]
        unknown = unverifiable_links(self.store, self.entry.path, paths_only)
        return [link for link in missing if link not in unknown]

    @cached_property
    def _pairs(self) -> list[tuple[Link, Resolution]]:
        cited = (link for link in self.entry.citations if not link.tentative and names_a_file(link))
        return [*self.links, *((link, resolve(self.store, self.entry.path, link)) for link in cited)]

    @cached_property
    def rows(self) -> dict[int, Row]:
        """The rows of an index that are about the store's own files, by the start of their link."""
        if self.entry.role != "index":
            return {}
        folder, root = paths.parent(self.entry.path), self.store.root
        return {
            row.link.start: row
            for row in rows_of(self.entry)
            if not row.link.target.startswith("..") or paths.within(paths.join(folder, row.link.target), root)
        }

    def link_at(self, finding: Finding) -> tuple[Link, Resolution]:
        return self._by_offset[finding.start]

    @cached_property
    def _by_offset(self) -> dict[int, tuple[Link, Resolution]]:
        return {offset: pair for pair in self._pairs for offset in (pair[0].target_end, pair[0].target_start)}


class Fix(NamedTuple):
    title: str
    apply: Callable[[Draft], object]
    safe: bool = False
    """Whether the fix is certain to keep what the author meant."""
    needs_choice: bool = False
    """Whether only a person can choose this fix, so that not even `--unsafe-fixes` applies it."""
    redacts: bool = False
    """Whether the fix removes a secret, which is the one reason to change a raw source's text."""
    is_large: bool = False
    """Whether the fix rearranges so much that an editor plans it only once it is chosen, and shows a preview."""

    @classmethod
    def editing(cls, title: str, path: str, edits: Iterable[Edit], safe: bool = False, repath: bool = False) -> "Fix":
        return cls(title, lambda draft: draft.edit(path, edits, repath=repath), safe)


class Rule:
    """The docstring of a subclass is its page in the manual: a one-line summary, the reason, an example, the fix."""

    name: ClassVar[str]
    level: ClassVar[Severity]
    roles: ClassVar[tuple[Role, ...]] = LINKING_ROLES
    safety: ClassVar[bool] = False
    """Whether this is a safety rule, which neither a comment nor a repository's configuration can silence."""
    conventional: ClassVar[bool] = False
    """Whether the rule checks a layout's conventions, and so does not apply to a plain store."""
    about_file: ClassVar[bool] = False
    """Whether the rule concerns the file as a whole, so that a suppression comment works anywhere in it."""
    needs_all: ClassVar[bool] = False
    """Whether the rule needs every file of the store, and so waits while the store is still being read."""
    is_store_wide: ClassVar[bool] = False
    """Whether the rule runs in the background, after the others, and may look across the whole store."""
    needs: ClassVar[tuple[Literal["peers", "mentions", "backlinks"], ...]] = ()
    """The store-wide tables that must be built before the rule runs."""
    is_on: ClassVar[bool] = True
    """Whether the rule is on by default. If not, it runs only where it is given a level or selected."""
    for_wikis: ClassVar[bool] = False
    """Whether the rule is on by default only in wikis."""
    fixed_last: ClassVar[bool] = False
    """Whether its fixes come last, because other fixes may remove the finding or change what its own fix writes."""

    @property
    def compares(self) -> bool:
        """Whether the rule compares notes with each other, which is the slowest kind of check."""
        return "peers" in self.needs or "mentions" in self.needs

    @property
    def explanation(self) -> str:
        """The rule's page in the manual, as Markdown."""
        return cleandoc(self.__doc__ or "")

    @property
    def summary(self) -> str:
        return self.explanation.partition("\n")[0]

    @property
    def default(self) -> Literal["on", "wikis", "off"]:
        """Where the rule runs without being asked for."""
        return "off" if not self.is_on else "wikis" if self.for_wikis else "on"

    def check(self, context: Context) -> Iterator[Finding]:
        raise NotImplementedError

    def sole_fix(self, context: Context, finding: Finding) -> Fix | None:
        """For a rule with one fix, which is safe in some cases and not in others."""
        return None

    def safe_fix(self, context: Context, finding: Finding) -> Fix | None:
        fix = self.sole_fix(context, finding)
        return fix if fix and fix.safe else None

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        """The unsafe fixes, the likeliest first."""
        if (fix := self.sole_fix(context, finding)) and not fix.safe:
            yield fix

    def finding(
        self,
        context: Context,
        span: tuple[int, int],
        message: str,
        help: str,
        *related: Related,
        severity: Severity | None = None,
    ) -> Finding:
        level = severity or context.store.layout.levels.get(self.name, self.level)
        return Finding(context.entry.path, span[0], span[1], self.name, level, message, help, related)


def target_span(link: Link) -> tuple[int, int]:
    return link.target_start, link.target_end


def as_written(context: Context, link: Link) -> str:
    return context.entry.text[link.target_start : link.destination_end]
