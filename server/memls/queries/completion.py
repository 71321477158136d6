"""What could be typed at a position: a path, a wikilink, a heading, a field's name or value, or a whole note."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Literal, NamedTuple
from urllib.parse import unquote

from memls.changes.fields.skeleton import Blank, Skeleton, as_plain_text, skeleton_for
from memls.changes.links import spell_name
from memls.changes.wiki.field_habits import choices_for
from memls.changes.wiki.form import nearby_notes
from memls.model.entry import RETIRED_STATES, Entry
from memls.safety.secrets import mask_secrets
from memls.store.entries import read_entry
from memls.store.links.names import resolve_name
from memls.store.links.resolution import Resolution
from memls.store.links.resolve import resolve
from memls.store.store import Store
from memls.syntax.document import Link
from memls.syntax.fields import yaml_value
from memls.syntax.header import KEYS
from memls.text import paths
from memls.text.lines import first_offset, line_end, line_start
from memls.text.links import encode_path
from memls.text.patterns import regex

MOST = 100

_WIKILINK = regex(r"\[\[([^\[\]]*)$")
_DESTINATION = regex(r"(?:\]\(<?|^ {0,3}\[[^\]^]+\]: +)([^()<>\s]*)$")
_IMPORT = regex(r"(?<!\S)@(\S*)$")
_PATH_ENDS = regex(r"[^\w./%+~-]")
_CODE_LINK = regex(r"`(entries/[^`]*)$")
_FIELD_VALUE = regex(r"(?:> ?)?[ \t]*([\w ()-]+):[ \t]+(?:\[?(?:[^,\[\]]*,[ \t]*)*)([^,\[\]]*)$")
_LIST_ITEM = regex(r"[ \t]*- +([^,\[\]]*)$")
_FIELD_NAME = regex(r"(?:> ?|[ \t]*)([\w-]*)$")
_LABELS = ("type", "tags", "status", "category", "confidence", "trust")
_SAMPLE = 500
_FIRST_WORD = regex(r"[\w-]{0,20}")
_OPEN_FRONTMATTER = regex(r"\ufeff?---[ \t]*\r?\n(?:(?!---)[^\r\n]+\r?\n)*+[^\r\n]*")
"""Frontmatter up to the cursor. While it is being typed it may be unclosed, or not yet YAML."""


class Completion(NamedTuple):
    text: str
    kind: Literal["file", "folder", "heading", "field", "value", "note", "name"]
    detail: str = ""
    is_retired: bool = False
    label: str = ""
    """What a list shows in place of the text."""
    snippet: str = ""
    """What to insert in place of the text, in LSP's snippet syntax."""


class Completions(NamedTuple):
    start: int
    """The offset from which the typed text is replaced."""
    candidates: list[Completion]
    closing: str = ""
    rest: int = 0
    """How much of the text after the cursor is replaced too, as the end of the same word."""
    is_partial: bool = False
    """Whether more typing can bring other candidates, even if there are none now."""


def complete(store: Store, entry: Entry, offset: int, now: datetime, takes_snippets: bool) -> Completions | None:
    answer = _whole_note(store, entry, offset, now) or _complete(store, entry, offset, now)
    if answer is None or takes_snippets:
        return answer
    return answer._replace(candidates=[candidate._replace(snippet="") for candidate in answer.candidates])


def _whole_note(store: Store, entry: Entry, offset: int, now: datetime) -> Completions | None:
    """In a note that holds nothing but the word that is being typed."""
    start = first_offset(entry.text)
    is_blank = _FIRST_WORD.fullmatch(entry.text, start, max(start, offset)) and not entry.text[offset:].strip()
    if not is_blank or entry.role != "entry" or not store.layout.takes_notes or not store.layout.is_store:
        return None
    skeleton = skeleton_for(store, read_entry(store.layout, entry.path, ""), now)
    note = Completion(
        as_plain_text(skeleton), "note", "in this store's form", label="New note", snippet=_snippet(skeleton)
    )
    return Completions(min(start, offset), [note])


def _complete(store: Store, entry: Entry, offset: int, now: datetime) -> Completions | None:
    text = entry.text
    before = text[max(line_start(text, offset), offset - 500) : offset]
    after = text[offset : line_end(text, offset)]
    if store.layout.dialect_of(entry.role).code_links and (found := _CODE_LINK.search(before)):
        return _finish(offset, found[1], _files(store, entry, found[1]), "" if "`" in after else "`")
    if entry.document.in_code(offset):
        return None
    if found := _WIKILINK.search(before):
        _, bar, typed = found[1].rpartition("|")
        if bar and not store.layout.dialect.label_first:
            return None
        target, mark, fragment = typed.partition("#")
        closing = "" if re.match(r"[^\[\]]*\]\]", after) else "]]"
        if not mark:
            return _finish(offset, typed, _notes(store, entry, typed), closing)
        path = resolve_name(store, entry.path, target).path if target else entry.path
        return _finish(offset, fragment, _headings(store, path, spelled_out=True), closing)
    if (found := _IMPORT.search(before)) and entry.path in store.settings.instructions:
        return _finish(offset, found[1], _importable(store, entry, found[1]))._replace(rest=_rest_of_path(after))
    if found := _DESTINATION.search(before):
        target, mark, fragment = found[1].partition("#")
        if not mark:
            files = _finish(offset, target, _files(store, entry, unquote(target)))
            return None if ":" in target else files._replace(rest=_rest_of_path(after) if ")" in after else 0)
        path = resolve(store, entry.path, Link("inline", 0, 0, 0, 0, 0, target, "", "")).path
        return _finish(offset, fragment, _headings(store, path, spelled_out=False))
    return _in_metadata(store, entry, offset, before, now)


def _finish(offset: int, typed: str, candidates: Iterator[Completion], closing: str = "") -> Completions:
    ordered = sorted(islice(candidates, MOST), key=lambda candidate: candidate.is_retired)
    return Completions(offset - len(typed), ordered, closing)


def _rest_of_path(after: str) -> int:
    """The stop of a sentence is no part of it."""
    return len(_PATH_ENDS.split(after, maxsplit=1)[0].rstrip("."))


def _catalogue(store: Store) -> list[tuple[str, str]]:
    """Each file with the words that it can be found by, live ones first. It reads no file that is still unread."""
    rows = []
    for path in store.files:
        facts = store.known_facts(path)
        words = (
            "\n".join((path[len(store.root) + 1 :], facts.title, *facts.names))
            if facts
            else path[len(store.root) + 1 :]
        )
        rows.append((bool(facts and facts.retired), path, words.lower()))
    return [(path, words) for _, path, words in sorted(rows)]


def matching(store: Store, typed: str) -> Iterator[str]:
    """The files whose path, title or name holds every word typed."""
    first, *rest = [word for word in re.split(r"[\s/]+", typed.lower()) if word.strip(".")] or [""]
    rows = store.cached_by_facts(_catalogue)
    return (path for path, words in rows if first in words and all(word in words for word in rest))


def _described(store: Store, path: str, text: str) -> Completion:
    facts = store.known_facts(path)
    detail = " · ".join(filter(None, (facts.title, facts.retired))) if facts else ""
    return Completion(text, "file", mask_secrets(detail), bool(facts and facts.retired))


def _notes(store: Store, entry: Entry, typed: str) -> Iterator[Completion]:
    """The wikilink targets that match `typed`, spelled like the file's other wikilinks."""
    earlier = ((link, resolve(store, entry.path, link)) for link in entry.links if link.kind == "wiki" and link.target)
    like, was = next((pair for pair in islice(earlier, 5) if pair[1].path), (None, Resolution(by="stem")))
    prefix = next((written for written, _ in store.settings.link_prefixes if typed.startswith(written)), "")
    for path in matching(store, typed.removeprefix(prefix)):
        if path != entry.path and store.layout.role(path) not in ("source", "log"):
            is_plain = (
                was.by == "stem" and not (like and "/" in like.target) and len(store.files_like(paths.stem(path))) == 1
            )
            yield _described(
                store, path, paths.stem(path) if is_plain else spell_name(store, entry.path, path, like, was)
            )


def _files(store: Store, entry: Entry, typed: str) -> Iterator[Completion]:
    """The store's files wherever they lie, then what else is in the folder that was typed."""
    here = paths.parent(entry.path)
    written_folder, _, name = typed.rpartition("/")
    folder = paths.join(here, written_folder)
    is_narrowed = bool(written_folder.strip("./"))
    for path in matching(store, name):
        if path != entry.path and (not is_narrowed or paths.within(path, folder)):
            relative = encode_path(paths.relative(path, here))
            keeps_dot = typed.startswith("./") and relative[0] != "."
            yield _described(store, path, f"./{relative}" if keeps_dot else relative)
    if not written_folder:
        return
    for child, kind in store.host.listing(folder).items():
        if paths.join(folder, child) not in store.files and child[0] != "." and name.lower() in child.lower():
            label = encode_path(f"{written_folder}/{child}")
            yield Completion(label, "file") if kind == "file" else Completion(f"{label}/", "folder")


def _importable(store: Store, entry: Entry, typed: str) -> Iterator[Completion]:
    """What lies in the folder that has been typed so far."""
    written, slash, _ = typed.rpartition("/")
    for name, kind in store.host.listing(paths.join(paths.parent(entry.path), written)).items():
        path = (written + slash + name).replace(" ", "\\ ")
        if name not in (".git", "node_modules") and (slash or name != paths.name(entry.path)):
            yield Completion(path, "file") if kind == "file" else Completion(path + "/", "folder")


def _headings(store: Store, path: str | None, spelled_out: bool) -> Iterator[Completion]:
    if path is None or not paths.is_markdown(path):
        return
    document = store.entry(path).document
    titles = {heading.text_start: heading.text for heading in document.headings}
    for anchor, span in document.anchors.items():
        title = mask_secrets(titles.get(span.start, ""))
        can_spell = spelled_out and title and not set(title) & set("[]|#") and list(titles.values()).count(title) == 1
        yield Completion(title if can_spell else anchor, "heading", title)


def _in_metadata(store: Store, entry: Entry, offset: int, before: str, now: datetime) -> Completions | None:
    frontmatter, header = entry.document.frontmatter, entry.header
    in_frontmatter = frontmatter is not None and frontmatter.start + 3 < offset <= frontmatter.fields_end
    in_frontmatter = in_frontmatter or bool(_OPEN_FRONTMATTER.fullmatch(entry.text, 0, offset))
    if before.startswith("---"):
        return None
    if not in_frontmatter and not (header and header.start <= offset <= header.fields_end and before.startswith(">")):
        return None
    if found := _FIELD_VALUE.match(before):
        return _finish(offset, found[2], _values(store, entry, found[1].strip().lower(), now))
    if (found := _LIST_ITEM.match(before)) and (keys := re.findall(r"(?m)^[ \t]*([\w-]+):", entry.text[:offset])):
        return _finish(offset, found[1], _values(store, entry, keys[-1].lower(), now))
    if found := _FIELD_NAME.match(before):
        return _finish(offset, found[1], _keys(store, entry, offset, in_frontmatter))
    return None


def _keys(store: Store, entry: Entry, offset: int, in_frontmatter: bool) -> Iterator[Completion]:
    """The fields that the note lacks, the required ones first. One with a few values brings them along."""
    layout, neighbours = store.layout, nearby_notes(store, entry.path)
    required = layout.required_fields(entry) if store.tracks_trust or not layout.has_trust else ()
    used = Counter(key for other in neighbours if other.document.frontmatter for key in other.fields)
    own = (*layout.choices, *layout.date_fields, "tags", "status", "superseded_by")
    names = (*required, *(key for key, _ in used.most_common(30)), *own) if in_frontmatter else KEYS
    present = set(re.findall(r"(?m)^[> \t]*([\w ()-]+):", entry.text[: max(offset, entry.body_start)].lower()))
    is_bare = not entry.text[offset : line_end(entry.text, offset)].strip()
    for name in (name for name in dict.fromkeys(names) if name.lower() not in present):
        choices = tuple(choices_for(layout, name.lower(), neighbours)) if is_bare else ()
        with_choices = _snippet([f"{name}: ", Blank(name, choices=choices)]) if choices else ""
        yield Completion(f"{name}: ", "field", "required" if name.lower() in required else "", snippet=with_choices)


def _values(store: Store, entry: Entry, key: str, now: datetime) -> Iterator[Completion]:
    layout = store.layout
    if key in layout.date_fields:
        yield Completion(str(layout.stamp(now)), "value", "now")
    elif key == "superseded_by":
        yield from (candidate for candidate in _notes(store, entry, "") if not candidate.is_retired)
    else:
        neighbours = nearby_notes(store, entry.path)
        known = layout.choices.get(key) or (("stale", *RETIRED_STATES[:3:2]) if key == "status" else ())
        is_label = key in _LABELS or key in layout.choices
        # Tags cross folders, so they are taken from all that has been read.
        others = islice((other for other in store.loaded_entries() if other.role == "entry"), _SAMPLE)
        used = Counter(value for other in {*neighbours, *others} - {entry} for value in other.values(key))
        own = (
            sorted(used, key=lambda value: (-used[value], value)) if is_label else choices_for(layout, key, neighbours)
        )
        for value in dict.fromkeys((*known, *own)):
            if key != "tags" or value not in entry.values("tags"):
                yield Completion(yaml_value(value), "value", f"used {used[value]} times" if used[value] > 1 else "")


def _snippet(skeleton: Skeleton) -> str:
    """A skeleton in LSP's snippet syntax. Each blank is a tab stop, in the order of the text."""
    blanks = list(dict.fromkeys(part for part in skeleton if isinstance(part, Blank)))
    numbers = {blank: number for number, blank in enumerate(blanks, 1)}
    text = "".join(_escaped(part, "$") if isinstance(part, str) else _stop(part, numbers[part]) for part in skeleton)
    # VS Code moves on by itself after a choice. With a further stop here, one Tab too many does not indent the text.
    return text.rstrip("\n") + "$0\n" if text.endswith("\n") else text


def _stop(blank: Blank, number: int) -> str:
    if blank.choices:
        return f"${{{number}|{','.join(_escaped(choice, ',|') for choice in blank.choices)}|}}"
    return f"${{{number}:{_escaped(blank.default, '$}')}}}" if blank.default else f"${{{number}}}"


def _escaped(text: str, special: str) -> str:
    return re.sub(rf"[\\{special}]", r"\\\g<0>", text)
