"""A file or a folder: `src/glaze.py`, `tools/glaze/`, a row of a drawn tree, or an argument in a shell block."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache

from memls.drift.claims import Cited, ClaimKind, Setting, with_commit
from memls.drift.code_names import has_word, is_code
from memls.drift.note_text import NoteText
from memls.drift.trees import tree_rows
from memls.model.history import History, Loss
from memls.store.repository import names_path
from memls.text import paths
from memls.text.edits import Edit
from memls.text.patterns import regex

_STEP = r"(?:[A-Za-z0-9_.@\[\]-]{1,100}+|\([\w-]{1,40}\)(?=/))"
_PATH = regex(
    rf"(?<![A-Za-z0-9_./\\@~$*{{}}>:\[\])-])(?:\./|@/|/(?=\S{{1,100}}/\S{{1,100}}\.\w))?+(?P<path>(?:{_STEP}/){{0,20}}+{_STEP}?)"
    r"(?<![./\]]\.)(?![A-Za-z0-9_/\\*{(<$?])"
)
_SUFFIX = regex(r"\.[A-Za-z]\w{0,9}\Z")
_PROGRAM = regex(
    r"\.(?:astro|bat|c|cc|cjs|clj|cpp|cs|css|dart|erb|erl|ex|exs|fs|gd|go|h|hpp|hs|java|js|jsx|kt|kts|lua|m|mjs|ml|mts"
    r"|php|pl|ps1|py|r|rb|rs|scala|scss|sh|sql|svelte|swift|tf|ts|tsx|vue|zig)\Z"
)
_PATH_WITH_SPACES = regex(r"[\w.-]{1,100}/[\w./-]{0,200} [\w ./-]{1,200}\.\w{1,9}")
_LEAD = regex(r"[|*` \t]*+(?P<name>[\w.-]{1,80}+)(?:(?P<slash>/)(?![\w.])|(?<=\w)(?=[*`:]| [-–—|]))")
_MOST_HOLDERS = 10
_WORD_WITH_SLASH = regex(r"(?<![^\s(])[^\s/]{0,200}+/\S{0,200}+")


class Paths(ClaimKind):
    name = "path"

    def cited_in(self, note: NoteText) -> list[Cited]:
        return cited_paths(note)

    def loss(self, cited: Cited, history: History) -> Loss | None:
        path = whole_path(cited, history)
        # A word that starts an item is a path only in its list's folder.
        if (cited.setting == "item" and path == cited.name) or (loss := history.lost_path(path)) is None:
            return None
        if cited.setting == "tree" and history.lost_path(path.rpartition("/")[0]) and _is_drawn_under(cited):
            return None  # The row of its folder says so.
        # A bare name such as `README.md` may mean any project's file.
        if "/" not in path and not is_code(path) and loss.old_path != path:
            return None
        is_moved_far = loss.new and "/" in path
        return None if not is_moved_far and is_named_by_code(path, history) else loss

    def held_at(self, commit: str, cited: Cited, loss: Loss, history: History) -> bool:
        return history.had_path(commit, whole_path(cited, history))

    def message(self, cited: Cited, loss: Loss) -> str:
        renamed = "removed or renamed" if loss.is_doubtful else "renamed"
        event = f"{renamed} to `{loss.new}`" if _is_plain(loss.new) else "removed"
        name = cited.name if loss.old_path.endswith(cited.name) else loss.old_path
        return f"The code no longer has `{name}` ({with_commit(event, loss)})"

    def correction(self, cited: Cited, loss: Loss) -> Edit | None:
        """The new path, without the folders that the note left out of the old one."""
        left_out = loss.old_path[: max(0, len(loss.old_path) - (cited.end - cited.start))]
        # A row of a tree cannot say that it lies in another folder.
        is_row = cited.setting == "tree" or cited.listed_in
        if not _is_plain(loss.new) or (is_row and not loss.new.startswith(left_out)):
            return None
        return Edit(cited.start, cited.end, loss.new.removeprefix(left_out))

    def names_the_new(self, beside: str, cited: Cited, loss: Loss) -> bool:
        return bool(loss.new) and names_path(beside, f"/{loss.new}", f"/{loss.old_path}", ["/"])


@lru_cache(maxsize=1)  # Placements are made of them.
def cited_paths(note: NoteText) -> list[Cited]:
    text, found = note.text, list[Cited]()
    for start, end in note.code_spans:
        found += _paths(text, start, end, "span", takes_any=True)
        if _PATH_WITH_SPACES.fullmatch(text, start, end):
            found.append(Cited("path", text[start:end], start, end))
    for block in note.code_blocks:
        rows = [Cited("path", *row, "tree") for row in tree_rows(text, block.start, block.end)]
        taken = {row.end for row in rows}
        others = _paths(text, block.start, block.end, "block", takes_any=block.is_shell and not rows)
        found += [*rows, *(path for path in others if path.end not in taken)]
    for start, end in note.prose():
        for word in _WORD_WITH_SLASH.finditer(text, start, end) if text.find("/", start, end) >= 0 else ():
            found += _paths(text, *word.span(), "prose", takes_any=False)
    found = _with_listed(note, found)
    folder = paths.parent(note.entry.path)
    return [path._replace(folder=folder) for path in found] if note.entry.role == "instruction" else found


def _with_listed(note: NoteText, found: list[Cited]) -> list[Cited]:
    """An item that starts with a name lies in the folder that its list is about: a tree without the lines."""
    folders = sorted((path for path in found if note.text.startswith("/", path.end)), key=lambda path: path.start)
    by_start = {path.start: path for path in found}
    above: list[tuple[int, str]] = []
    for block in (block for block in note.passages if folders and block.kind != "columns"):
        depth = block.content_start - block.start if block.kind in ("item", "row") else -1
        above = [(level, folder) for level, folder in above if level < depth]
        if depth >= 0 and above and (lead := _LEAD.match(note.text, block.content_start, block.end)):
            path = by_start.get(lead.start("name")) or Cited("path", lead["name"], *lead.span("name"), "item")
            by_start[path.start] = path._replace(listed_in=above[-1][1])
            above += [(depth, f"{above[-1][1]}/{path.name}")] if lead["slash"] else []
        else:
            first, past = (bisect_left(folders, edge, key=lambda path: path.start) for edge in (block.start, block.end))
            above += [(depth, folders[first].name)] if past - first == 1 else []
    return [*by_start.values(), *(path for path in found if by_start[path.start].end != path.end)]


def whole_path(cited: Cited, history: History) -> str:
    """As much of the path as is known. The top of a tree is often only the name of the project."""
    if cited.listed_in and history.has_had_path(listed := f"{cited.listed_in}/{cited.name}"):
        return listed
    if cited.folder and cited.name not in history.files:
        own = paths.relative(paths.join(cited.folder, cited.name), history.repository)
        # Another package may well have a file of the same name.
        if history.may_have_lost(own) and not any(
            path.startswith(own.removesuffix(cited.name)) for path in history.files_ending(cited.name)
        ):
            return own
    top, _, rest = cited.name.partition("/")
    is_label = cited.setting == "tree" and rest and not history.has_had_path(cited.name)
    # A project's name is often that of a file or a package in it too.
    is_whole = rest in history.files or history.may_have_lost(rest) or ("/" in rest and history.has_had_path(rest))
    return rest if is_label and (is_whole or not history.has_had_path(top)) else cited.name


def has_suffix(path: str) -> bool:
    return bool(_SUFFIX.search(path))


def _paths(text: str, start: int, end: int, setting: Setting, takes_any: bool) -> Iterator[Cited]:
    """Without `takes_any`, a path needs a folder, and a suffix or a final slash, which "and/or" has not."""
    for found in _PATH.finditer(text, start, end):
        written = found["path"].removesuffix(".")
        path, signs = written.removesuffix("/"), ("/" in written, written.endswith("/") or has_suffix(written))
        if (any(signs) if takes_any else all(signs)) and path.strip(".") and not path.startswith("../"):
            yield Cited("path", path, found.start("path"), found.start("path") + len(path), setting)


def _is_drawn_under(cited: Cited) -> bool:
    return cited.end - cited.start < len(cited.name)


def is_named_by_code(path: str, history: History) -> bool:
    """Code that names a data file or a folder which git does not hold makes it, or finds it on the user's machine."""
    if is_program(path):
        return False
    # A folder's name alone can be any word.
    spellings = [path] if "/" in path or has_suffix(path) else [f'"{path}"', f"'{path}'"]
    holders = ((file, words) for words in spellings for file in history.files_with(words)[:_MOST_HOLDERS])
    return any(has_word(history.text(file), words) for file, words in holders)


def is_program(path: str) -> bool:
    return bool(_PROGRAM.search(path))


def _is_plain(path: str) -> bool:
    """Whether a file's name can go into a note without becoming markup."""
    return bool(path) and all(character.isalnum() or character in "_-./@+" for character in path)
