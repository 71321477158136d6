"""The value of a constant, or the default of a parameter, a field or a key: `MAX_SEATS = 8`."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from memls.drift.claims import Cited, ClaimKind, Setting, with_commit
from memls.drift.code_names import is_compound
from memls.drift.definitions import ANNOTATION, DECLARATION, HEADER, Definition, definitions_of
from memls.drift.literals import BARE, KEYWORD, NUMBER, QUOTED, fit_to_show, may_be_secret, meaning, spelled_like
from memls.drift.note_text import NoteText
from memls.drift.tracing import is_aside, last_loss, nearest_the_root, once_per_history
from memls.language.words import any_word
from memls.model.history import History, Loss
from memls.syntax.document import Block
from memls.text.edits import Edit
from memls.text.patterns import regex

_NAME = r"(?:\w++(?:\.|::)){0,4}\$?(?P<name>[A-Za-z_][\w-]{2,80}+)"
_LITERAL = rf"(?:{NUMBER}|{KEYWORD}|{QUOTED})"
# In prose a unit may follow a number, but not the rest of a range, a date or a sum.
_IN_PROSE = (
    rf"[*_]{{0,2}}+(?P<tick>`)?(?P<value>(?(tick)(?:{_LITERAL}|{BARE})(?=`)"
    rf"|{_LITERAL}(?![.,:/–-]\d| ?[*+/<^×] ?[\d(<])))"
)
_CLOSING = r"`?[*_]{0,2}+"
_STATED = regex(
    rf"{_CLOSING}(?: ?[=:：＝] ?| {any_word('equals')} "
    rf"| ?[(（](?:= ?|(?=[^()\n,]{{1,40}}[)）,]))){_IN_PROSE}"
)
_DEFAULTED = regex(
    rf"{_CLOSING}(?:[^`\n.;。]|`(?:bool|boolean|int|float|number|str|string)`){{0,120}}?"
    rf"(?i:{any_word('defaults')})[*_]{{0,2}}+(?: ?[=:：は为為])?[*_]{{0,2}}+ ?\(?{_IN_PROSE}"
)
_WHOLE_NAME = regex(_NAME)
_CONSTANT = regex(r"(?P<name>[A-Z](?<![\w$./-].)[A-Z\d]*+(?:_[A-Z\d]++)++)(?!\w)", re.ASCII)
_SPANNED = regex(
    rf"(?:{DECLARATION})?{_NAME}{ANNOTATION} ?(?::?=|:(?= )) ?(?P<value>{_LITERAL}(?=[;,]?\Z)|{BARE})[;,]?"
)
_COPIED = regex(
    rf"(?m)^[ \t]*+(?:{DECLARATION})?{_NAME}(?P<type>{ANNOTATION})[ \t]*+:?=[ \t]*+(?P<value>{_LITERAL})"
    r"(?=[;,]?[ \t]*+(?:#|//|\r?$))"
)
_PARAMETERS = regex(rf"{HEADER}[^()]{{0,1000}}+")
_PARAMETER = regex(rf"[(,]\s*+{_NAME}{ANNOTATION} ?= ?(?P<value>{_LITERAL})(?=\s*+(?:,|\Z))")
_CELL = regex(r"(?:\\.|[^|\\\r\n])++")
_NAME_CELL = regex(rf"\s*+[*`]*+{_NAME}[*`]*+\s*+")
_VALUE_CELL = regex(rf"\s*+{_IN_PROSE}{_CLOSING}(?: ?[a-z%]{{1,8}})?(?: \([^()]*+\))?\s*+")
_VALUE_HEAD = regex(any_word("defaults", "values"), re.IGNORECASE)
_ANY_LITERAL = regex(rf"(?<![\w.])(?:{_LITERAL}|{BARE})")


class Values(ClaimKind):
    name = "value"

    def cited_in(self, note: NoteText) -> Iterator[Cited]:
        for name, found, setting in self.statements(note):
            if "`" not in found["value"] and not may_be_secret(name, found["value"]):
                yield Cited(self.name, name, *found.span("value"), setting, found["value"], found.start("value"))

    def statements(self, note: NoteText) -> Iterator[tuple[str, re.Match[str], Setting]]:
        """Each name, with a match whose group `value` is what the note gives it."""
        yield from ((name, found, "span") for name, found in _in_sentences(note))
        for row in (block for block in note.passages if block.kind == "row"):
            yield from ((name, found, "span") for name, found in _in_row(note, row))
        for start, end, _ in note.code_blocks:
            yield from ((found["name"], found, "block") for found in _copied(note.text, start, end))

    def loss(self, cited: Cited, history: History) -> Loss | None:
        return _loss(history, cited.name, meaning(cited.value)) if history.was_redefined(cited.name) else None

    def held_at(self, commit: str, cited: Cited, loss: Loss, history: History) -> bool:
        def gives(path: str) -> bool:
            return _gives(cited.name, meaning(cited.value), path, history.text(path, commit))

        return gives(loss.old_path) or any(map(gives, _own_files(history, cited.name, commit)))

    def message(self, cited: Cited, loss: Loss) -> str:
        now = f"is now `{loss.new}`" if loss.new else "now has another value"
        return f"`{cited.name}` {now}, not `{cited.value}` ({with_commit(f'at {loss.place}, changed', loss)})"

    def correction(self, cited: Cited, loss: Loss) -> Edit | None:
        return Edit(cited.start, cited.end, spelled_like(cited.value, loss.new)) if loss.new else None

    def names_the_new(self, beside: str, cited: Cited, loss: Loss) -> bool:
        return bool(loss.new) and meaning(loss.new) in map(meaning, _ANY_LITERAL.findall(beside))


def _in_sentences(note: NoteText) -> Iterator[tuple[str, re.Match[str]]]:
    text, names = note.text, list[re.Match[str]]()
    for start, end in note.code_spans:
        if name := _WHOLE_NAME.fullmatch(text, start, end):
            names.append(name)
        elif (found := _SPANNED.fullmatch(text, start, end)) and _is_distinct(found["name"]):
            yield found["name"], found
    if "_" in text:
        names += (name for start, end in note.prose() for name in _CONSTANT.finditer(text, start, end))
    for name in names:
        stated = _STATED.match(text, name.end()) if _is_distinct(name["name"]) else None
        if found := _DEFAULTED.match(text, name.end()) or stated:
            yield name["name"], found


def _in_row(note: NoteText, row: Block) -> Iterator[tuple[str, re.Match[str]]]:
    """A name in one of the first cells, and the literal under "Default" or "Value"."""
    text, head = note.text, note.entry.document.table_head(row.start)
    titles = _CELL.findall(text, head.content_start, min(head.end, head.content_start + 400))
    cells = list(_CELL.finditer(text, row.content_start, row.end))
    columns = [cell for title, cell in zip(titles, cells, strict=False) if _VALUE_HEAD.search(title)]
    if columns and (found := _VALUE_CELL.fullmatch(text, *columns[-1].span())):
        names = (_NAME_CELL.fullmatch(cell[0]) for cell in cells[:2] if cell is not columns[-1])
        yield from ((name["name"], found) for name in names if name and ("`" in name[0] or is_compound(name["name"])))


def _copied(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """Constants, typed fields and parameters. Any other assignment is an example's own."""
    if "=" in text[start:end]:
        copied = (found for found in _COPIED.finditer(text, start, end) if _is_distinct(found["name"]))
        yield from (found for found in copied if found["name"].isupper() or found["type"])
        for header in _PARAMETERS.finditer(text, start, end):
            yield from _PARAMETER.finditer(text, *header.span())


def _is_distinct(name: str) -> bool:
    """A plain word such as `limit` is the name of many things, so it counts only where it is said to have a default."""
    return is_compound(name) or name.isupper()


@once_per_history
def _loss(history: History, name: str, value: str) -> Loss | None:
    homes, edited = homes_of(history, name), history.files_edited_at(name)
    if any(meaning(literal) == value for definitions in homes.values() for literal, _ in definitions):
        return None
    trace = partial(last_loss, history, claim=f"{name} = {value}", holds=partial(_gives, name, value))
    if (loss := trace([path for path in homes if path in edited])) is None:
        # A constant may have been moved to today's file with another value, or after it got one.
        if len(homes) != 1 or not (is_compound(name) and name.isupper()):
            return None
        [(home, definitions)] = homes.items()
        loss = trace(_earlier_homes(history, name, home))
        return loss and _with_value(loss, name, home, definitions)
    before = history.text(loss.old_path, f"{loss.commit}^" if loss.commit else history.head)
    earlier = {meaning(literal) for literal, _ in definitions_of(name, loss.old_path, before)}
    # A value that stood beside the cited one belongs to something else of that name.
    successors = [each for each in homes[loss.old_path] if meaning(each.literal) not in earlier]
    return _with_value(loss, name, loss.old_path, successors) if successors else None


def _with_value(loss: Loss, name: str, path: str, definitions: list[Definition]) -> Loss:
    is_clear = len({meaning(literal) for literal, _ in definitions}) == 1
    new = fit_to_show(name, definitions[0].literal) if is_clear else ""
    return loss._replace(new=new, place=f"{path}:{definitions[0].line}")


def _earlier_homes(history: History, name: str, home: str) -> list[str]:
    """The files that held the name just before it came to this one. It has none until that is committed."""

    def arrival() -> str:
        defining = takewhile(lambda version: definitions_of(name, home, version.text), history.versions(home))
        return next(reversed([version.commit for version in defining]), "")

    commit = history.remembered((history.head, "arrival", name, home), arrival)
    return _own_files(history, name, f"{commit}^") if commit else []


def _own_files(history: History, name: str, commit: str = "") -> list[str]:
    return nearest_the_root(path for path in history.files_with(name, commit) if not is_aside(path))


def homes_of(history: History, name: str) -> dict[str, list[Definition]]:
    """The project's files that give the name a literal. One that was never committed may hold local secrets."""
    shared = (path for path in _own_files(history, name) if not _is_dotenv(path) or history.text(path, history.head))
    return {path: found for path in shared if (found := definitions_of(name, path, history.text(path)))}


def _is_dotenv(path: str) -> bool:
    return ".env" in path or ".vars" in path


def _gives(name: str, value: str, path: str, text: str) -> bool:
    return any(meaning(literal) == value for literal, _ in definitions_of(name, path, text))
