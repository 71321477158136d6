import re
from collections.abc import Iterator

from memls.model.entry import Entry
from memls.model.finding import Finding
from memls.model.instructions import Imports
from memls.rules.rule import Context, Fix, Rule, target_span
from memls.rules.support.repairs import nearest
from memls.store.facts_index import Table
from memls.store.links.outside import unverifiable_links
from memls.store.repository import is_safe_to_follow, project_files
from memls.store.store import Store
from memls.syntax.document import Link
from memls.syntax.imports import FINDERS
from memls.text import paths
from memls.text.edits import Edit
from memls.text.patterns import regex

_DOCUMENT = regex(r"[^/.]\.(?:md|mdc|mdx|markdown|txt|rst)(?![\w/.-]*\w)", re.IGNORECASE)
_REST_OF_NAME = regex(r" [^\r\n@`]{1,80}?\.(?:md|markdown|txt|rst)\b", re.IGNORECASE)
_PLACEHOLDER = regex(r"[{}<>*$\[]|\.\.\.|path/to/|(?:^|/)(?:file(?:name)?|path|example|foo|xxx?)\.\w+$", re.IGNORECASE)


class BrokenImport(Rule):
    """An instruction file imports a file that the agent cannot load.

    The agent goes on without it, and says nothing. An `@word` counts as an import where it is plainly a file: it starts
    with `./` or `../`, ends like a document, or has a suffix and starts in a folder of the project. A path starts from
    the importing file. Claude Code follows four imports in a row, and Gemini CLI five. Gemini CLI takes punctuation
    after an import as part of its name, and so does Claude Code unless the name ends in `.md`. A space ends an import.

        @docs/testing.md    (in .claude/CLAUDE.md, where it means .claude/docs/testing.md)

    Fix: point to the only file of that name. If the file has moved, that is safe on the terms of `code-drift`.
    Otherwise choose one of the files whose paths are spelled most like it.
    """

    name = "broken-import"
    level = "error"

    def check(self, context: Context) -> Iterator[Finding]:
        reported = set()
        files = [
            (agent, imports, link)
            for agent, imports, link in _imports(context.store, context.entry)
            if _is_meant_as_file(context, link) or _name_with_spaces(context, link)
        ]
        missing = [link for _, _, link in files if not context.store.locate(_target(context, link.target))]
        # One question for all of them, since each starts git.
        unknown = unverifiable_links(context.store, context.entry.path, missing)
        for agent, imports, link in files:
            if link.start in reported or link in unknown:
                continue
            if problem := _problem(context, agent, imports, link):
                reported.add(link.start)
                yield self.finding(context, target_span(link), *problem)

    def sole_fix(self, context: Context, finding: Finding) -> Fix | None:
        link = context.store.cached(_imports_by_offset, context.entry)[finding.start]
        if (written := _corrected(context, link)) is None:
            return None
        old, new = _target(context, link.target), _target(context, written.replace("\\ ", " "))
        is_safe = is_safe_to_follow(context.store, context.entry, target_span(link), [old], new)
        edit = Edit(link.target_start, link.target_end, written)
        return Fix.editing(f"Change to `{written}`", finding.path, [edit], safe=is_safe, repath=True)

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        yield from super().other_fixes(context, finding)
        link = context.store.cached(_imports_by_offset, context.entry)[finding.start]
        for written in _respelled(context, link):
            edit = Edit(link.target_start, link.target_end, written)
            fix = Fix.editing(f"Change to `{written}`", finding.path, [edit], repath=True)
            yield fix._replace(needs_choice=True)


def _imports(store: Store, entry: Entry) -> Iterator[tuple[str, Imports, Link]]:
    known = store.settings.instructions.get(entry.path)
    if known and "@" in entry.text:
        for agent, imports in known.importers:
            yield from ((agent, imports, link) for link in FINDERS[imports.syntax](entry.document))


def _imports_by_offset(store: Store, entry: Entry) -> dict[int, Link]:
    return {link.target_start: link for _, _, link in reversed(list(_imports(store, entry)))}


def _files_by_name(store: Store, root: str) -> Table:
    return Table((paths.join(root, path), [paths.name(path).casefold()]) for path in project_files(store, root))


def _target(context: Context, written: str) -> str:
    return paths.join(paths.parent(context.entry.path), written)


def _problem(context: Context, agent: str, imports: Imports, link: Link) -> tuple[str, str] | None:
    """A message and its help."""
    store, name = context.store, f"`@{link.target}`"
    if found := store.locate(_target(context, link.target)):
        if found.lower().endswith(imports.skipped_suffixes) and _DOCUMENT.search(found):
            return (
                f"{agent} imports no `.{found.rpartition('.')[2]}` file, so {name} is not loaded",
                "Rename it to `.md`",
            )
        if imports.hops == 0 and paths.is_markdown(found):
            return f"{name} is too many imports deep for {agent}", "Import it from a file nearer to the top"
        return None
    if whole := _name_with_spaces(context, link):
        escaped = whole.replace(" ", "\\ ")
        help = f"Write `@{escaped}`" if imports.syntax == "markdown" else "Give the file a name without a space"
        return f"{agent} ends {name} at the space, so `{whole}` is not loaded", help
    bare = re.sub(r"\W+$|#.*", "", link.target)
    if bare != link.target and store.locate(_target(context, bare)):
        return f"{agent} takes all of {name} for the file's name", f"Put a space after `{bare}`"
    corrected = _corrected(context, link)
    return (
        f"{name} does not exist, so {agent} imports nothing",
        f"Write `@{corrected}`" if corrected else "Correct the path",
    )


def _name_with_spaces(context: Context, link: Link) -> str | None:
    """The existing document that the import names, if it is read on past a space."""
    rest = _REST_OF_NAME.match(context.entry.text, link.end)
    if rest is None or link.target.startswith(("~", "/")) or context.store.locate(_target(context, link.target)):
        return None
    return link.target + rest[0] if context.store.locate(_target(context, link.target + rest[0])) else None


def _is_meant_as_file(context: Context, link: Link) -> bool:
    target, store = link.target, context.store
    # A path beyond the project cannot be judged from here.
    if target.startswith(("~", "/")) or _PLACEHOLDER.search(target):
        return False
    top, is_in_folder, _ = target.partition("/")
    has_suffix = bool(re.search(r"\w\.[A-Za-z]\w{0,4}\W*$", target))
    starts_here = is_in_folder and has_suffix and store.locate(paths.join(store.project or store.root, top))
    return bool(_DOCUMENT.search(target) or target.startswith(("./", "../")) or starts_here)


def _respelled(context: Context, link: Link) -> list[str]:
    """The imports of the files, of the same kind, whose paths are nearest to one that is misspelled."""
    store = context.store
    if store.locate(_target(context, link.target)) or _corrected(context, link):
        return []
    written = store.cached(_importable, context.entry.path, paths.is_markdown(link.target))
    # The folder that most of them share would make any two names look alike.
    named = [written[at] for at in nearest(link.target.removeprefix("./"), written)]
    alike = [path for path in named if nearest(paths.stem(link.target), [paths.stem(path)], cutoff=0.6)]
    return [path.replace(" ", "\\ ") for path in alike[:3]]


def _importable(store: Store, importer: str, is_markdown: bool) -> list[str]:
    root = store.project or store.root
    files = (paths.join(root, path) for path in project_files(store, root) if paths.is_markdown(path) == is_markdown)
    return sorted(paths.relative(path, paths.parent(importer)) for path in files if path != importer)


def _corrected(context: Context, link: Link) -> str | None:
    """The import of the only file that the link can mean: from the project's root, or else by its name."""
    store, here = context.store, paths.parent(context.entry.path)
    if store.locate(_target(context, link.target)) or _name_with_spaces(context, link):
        return None
    root, name = store.project or store.root, paths.name(link.target).casefold()
    from_root = store.locate(paths.join(root, link.target))
    named = (from_root,) if from_root else store.cached(_files_by_name, root).get(name)
    found = [path for path in named if path != context.entry.path]
    return paths.relative(found[0], here).replace(" ", "\\ ") if len(found) == 1 else None
