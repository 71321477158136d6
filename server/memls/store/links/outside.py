"""What a link may reach outside its store, and which missing targets cannot be checked on this machine."""

from urllib.parse import unquote

from memls.model.host import files_under
from memls.store import keys
from memls.store.repository import ignored_files, submodules
from memls.store.store import Store
from memls.syntax.document import Link
from memls.text import paths
from memls.text.prose import loose

_AGENT_FILES = (
    ".claude/skills/{}/SKILL.md",
    ".agents/skills/{}/SKILL.md",
    "skills/{}/SKILL.md",
    ".claude/agents/{}.md",
    ".claude/commands/{}.md",
    ".claude/rules/{}.md",
)


def find_outside_store(store: Store, name: str) -> list[str]:
    """The target of a wikilink that matches no note: a skill of the project, or a file of the vault."""
    places = (
        paths.join(store.project, place.format(name)) for place in _AGENT_FILES if store.project and "/" not in name
    )
    if found := next(filter(None, map(store.locate, places)), None):
        return [found]
    # Many repositories leave `.obsidian` out of git, and an attachment is found anywhere in the vault.
    is_attachment = "." in paths.name(name) and not paths.is_markdown(name)
    vault = next((top for top in paths.ancestors(store.root) if ".obsidian" in store.host.listing(top)), None)
    vault = vault or (store.repository if is_attachment and not store.layout.dialect.label_first else None)
    if vault is None:
        return []
    key, tail = loose(paths.stem(name)), "/" + paths.without_markdown_suffix(name).casefold()
    store.depend_on_all((keys.VAULT, keys.vault_files_named(paths.stem(name))))
    alike = store.cached(_vault_files, vault).get(key, [])
    return [path for path in alike if paths.without_markdown_suffix(path).casefold().endswith(tail)][:1]


def _vault_files(store: Store, vault: str) -> dict[str, list[str]]:
    by_name: dict[str, list[str]] = {}
    if vault not in store.layout.folders:
        for path in files_under(store.host, vault, store.layout.folders):
            by_name.setdefault(loose(paths.stem(path)), []).append(path)
    return by_name


def mdc_root(store: Store, origin: str) -> str:
    """The folder that Cursor has open: the one that holds this file's `.cursor`, or else the project's root."""
    holder, is_rule, _ = origin.rpartition("/.cursor/")
    return holder if is_rule else store.project or store.root


def written_path(store: Store, origin: str, link: Link) -> str:
    """Where a link says its target is."""
    layout, target = store.layout, unquote(link.target).replace("\\", "/")
    base = store.root if link.kind == "code" and layout.row_form.kind == "code" else paths.parent(origin)
    if link.is_mdc:
        base = mdc_root(store, origin)
    elif link.kind == "citation" and layout.sources and not target.startswith("."):
        base = paths.parent(layout.sources) if "/" in target else layout.sources
    elif link.kind == "wiki" and layout.dialect.label_first:
        base = store.project or store.root
    elif target.startswith("/"):
        base = store.root if layout.rooted_links else store.project or store.root
    return paths.join(base, target.lstrip("/"))


def unverifiable_links(store: Store, origin: str, links: list[Link]) -> set[Link]:
    """The broken links among `links` whose targets may well exist on the author's machine.

    Such a target lies in another repository, or git ignores it. Links within a store that is itself ignored are always
    checked.
    """
    if not links:
        return set()
    places = {link: written_path(store, origin, link) for link in links}
    unknown = {link for link, path in places.items() if _is_in_another_repository(store, link, path)}
    # A pattern for folders matches only a path that ends with `/`.
    folders = [path + "/" for path in places.values() if "." not in paths.name(path)]
    ignored = ignored_files(store, [origin, *places.values(), *folders])
    for link, path in places.items():
        is_judged_anyway = origin in ignored and paths.within(path, store.root)
        if (path in ignored or path + "/" in ignored) and not is_judged_anyway:
            unknown.add(link)
    return unknown


def _is_in_another_repository(store: Store, link: Link, path: str) -> bool:
    if store.project is None:
        # Memory in the home folder may cite the files of a project that is not known here.
        is_code = "/" in link.target and not paths.is_markdown(path)
        return store.layout.tier == "home" and (is_code or not paths.within(path, store.root))
    if not any(paths.within(path, top) for top in (store.project, store.root)):
        return True
    return any(paths.within(path, folder) and not store.host.listing(folder) for folder in submodules(store))
