"""The version of a dependency or a runtime: "Astro 4", "Python 3.11+" or `tokio = "1.2"`."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from memls.drift.claims import Cited, ClaimKind, Setting, with_commit
from memls.drift.manifests import RUNTIMES, Requirement, is_manifest, package_key, requirements_in
from memls.drift.note_text import NoteText
from memls.drift.tracing import is_aside, last_loss, nearest_the_root, once_per_history
from memls.language.words import MONTHS, STOP_WORDS, any_word, listed_words
from memls.model.history import History, Loss
from memls.store.store import Store
from memls.text import paths
from memls.text.edits import Edit
from memls.text.patterns import regex

_DIGITS = regex(
    r"\d(?<![\d.]\d)\d{0,2}+(?:\.\d{1,4}+){0,2}+(?P<rest>(?:\.[x*]){0,2}+\+?+)(?![\w%]|[.,:/–-]\d)", re.ASCII
)
_NAME_BEFORE = regex(
    r"(?<![\w./@-])(?:(?P<first>[A-Z][\w.]*+) )?(?P<name>[@.]?[A-Za-z][\w/-]*+(?:\.[A-Za-z]++)*+)"
    r"""[*`"]{0,3}+(?:@|:| ?[:|(=] ?| |(?=[>=~^≥]))[*`" ]{0,4}+(?:\{ version = ")?(?P<sign>>=|≥|[~^=>]{0,2}+) ?v?\Z""",
    re.ASCII,
)
_LABELLED = regex(
    r"[*`]{0,3}+(?P<name>[A-Za-z][\w. -]{0,30}?)[*`]{0,3}+(?::| [-–—])[^()\d\n]{0,80}+"
    r"\((?:version )?(?P<version>(?:>= ?|[≥^~v])?\d{1,3}(?:\.\d{1,4}){0,2}\+?)\)"
)
"""An item such as "**Node.js**: the runtime (>=18)"."""
_REACH = 60
_NUMBERS = regex(r"\d++(?:\.\d++)*+", re.ASCII)
_NEXT_WORD = regex(r" [a-z]")
_RELEASE_OF = regex(rf"(?i){any_word('before a release')} [*`]*+\Z")
_NO_PACKAGES = frozenset((*STOP_WORDS, *MONTHS, *listed_words("parts", "tickets")))
_USUAL_MANIFESTS = ("package.json", "pyproject.toml", "requirements.txt", "Cargo.toml", "go.mod", "Gemfile")


class _Claim(NamedTuple):
    key: str
    version: tuple[int, ...]
    """Without its patch, which changes too often for an author to care."""
    is_minimum: bool


class Versions(ClaimKind):
    name = "version"

    def cited_in(self, note: NoteText) -> Iterator[Cited]:
        """A name may have two words, as "React Router" has. The manifests tell which is meant."""
        text = note.text
        for digits in _DIGITS.finditer(text, note.entry.document.content_start):
            named = _NAME_BEFORE.search(text, max(digits.start() - _REACH, 0), digits.start())
            if named and _may_be_a_claim(text, named, digits):
                first = named.start("sign") if named["sign"] else digits.start()
                setting: Setting = "prose" if note.passage_at(first) else "block"
                for start in dict.fromkeys((named.start(), named.start("name"))):
                    name, version = text[start : named.end("name")], text[first : digits.end()]
                    yield Cited(self.name, name, start, digits.end(), setting, version, first)
        for item in (block for block in note.passages if block.kind == "item"):
            if found := _LABELLED.match(text, item.content_start, item.end):
                start, end = found.span("version")
                yield Cited(self.name, found["name"], start, end, "prose", found["version"], start)

    def applies_to(self, store: Store) -> bool:
        """A wiki is full of numbers, and is seldom about the repository that it lies in."""
        if not (root := store.repository):
            return False
        return not store.layout.is_wiki or any(store.locate(paths.join(root, name)) for name in _USUAL_MANIFESTS)

    def loss(self, cited: Cited, history: History) -> Loss | None:
        claim = _claim(cited)
        return _loss(history, claim) if claim.key in _required(history) else _removal(history, cited.name, claim)

    def held_at(self, commit: str, cited: Cited, loss: Loss, history: History) -> bool:
        return _states(_claim(cited), loss.old_path, history.text(loss.old_path, commit))

    def message(self, cited: Cited, loss: Loss) -> str:
        if not loss.new:
            return f"`{cited.name}` is no longer a dependency ({with_commit(f'removed from {loss.old_path}', loss)})"
        event = with_commit(f"at {loss.place}, changed", loss)
        return f"`{cited.name}` is now at version {loss.new}, not {cited.value} ({event})"

    def correction(self, cited: Cited, loss: Loss) -> Edit | None:
        """With as many digits as the note gave."""
        if not (loss.new and (old := _NUMBERS.search(cited.value))):
            return None
        new = ".".join(loss.new.split(".")[: old[0].count(".") + 1])
        return Edit(cited.value_start + old.start(), cited.value_start + old.end(), new)

    def names_the_new(self, beside: str, cited: Cited, loss: Loss) -> bool:
        if not loss.new:
            return False
        old, new = _claim(cited).version, _numbers(loss.new)
        others = (_numbers(found[0]) for found in _DIGITS.finditer(beside) if not _is_anothers(beside, found, cited))
        return any(_agree(other, new) and not _agree(other, old) for other in others)


def _may_be_a_claim(text: str, named: re.Match[str], digits: re.Match[str]) -> bool:
    """It is none in "phase 2" and "the next 14 days". Nor is "new in Rails 8" about the project's version."""
    name = named["name"]
    if name.lower() in _NO_PACKAGES:
        return False
    if package_key(name) in RUNTIMES:
        return True
    is_count = name.islower() and named[0].endswith(f"{name} ") and digits[0].isdigit()
    if is_count and _NEXT_WORD.match(text, digits.end()):
        return False
    return not any(
        _RELEASE_OF.search(text, max(start - 12, 0), start) for start in (named.start(), named.start("name"))
    )


def _is_anothers(text: str, digits: re.Match[str], cited: Cited) -> bool:
    """Whether a number is the version of something else, as in "Astro 4 and Vite 5"."""
    named = _NAME_BEFORE.search(text, max(digits.start() - _REACH, 0), digits.start())
    return bool(named and not named["name"].islower() and named["name"] not in cited.name)


def _claim(cited: Cited) -> _Claim:
    is_minimum = cited.value.endswith("+") or cited.value.startswith((">", "≥"))
    return _Claim(package_key(cited.name), _numbers(cited.value), is_minimum)


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d+", version)[:2])


def _agree(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    return one[: len(other)] == other[: len(one)]


def _states(claim: _Claim, path: str, text: str) -> bool:
    wanted = (_numbers(each.version) for each in requirements_in(path, text).get(claim.key, ()))
    return any(version[: len(claim.version)] == claim.version for version in wanted)


def _allows(requirement: Requirement, claim: _Claim) -> bool:
    lowest = _numbers(requirement.version)
    if _agree(lowest, claim.version):
        return True
    if claim.is_minimum:
        # "Python 3.10+" says that 3.10 will do, and "React 18+" only that it is no older.
        is_floor = requirement.sign == ">=" and claim.key in RUNTIMES
        return lowest < claim.version if is_floor else lowest > claim.version
    is_in_range = requirement.sign == ">=" or (requirement.sign == "^" and 0 < lowest[0] == claim.version[0])
    return is_in_range and claim.version > lowest


@once_per_history
def _manifests(history: History) -> list[str]:
    return nearest_the_root(path for path in history.files if is_manifest(path) and not is_aside(path))


@once_per_history
def _required(history: History) -> dict[str, list[tuple[str, Requirement]]]:
    """What today's manifests ask for, each with its file."""
    required: dict[str, list[tuple[str, Requirement]]] = {}
    for path in _manifests(history):
        for key, requirements in requirements_in(path, history.text(path)).items():
            required.setdefault(key, []).extend((path, each) for each in requirements)
    return required


@once_per_history
def _loss(history: History, claim: _Claim) -> Loss | None:
    today = [(path, each) for path, each in _required(history)[claim.key] if each.version]
    if claim.is_minimum and claim.key in RUNTIMES:
        today = [(path, each) for path, each in today if each.sign == ">="] or today
    if any(_allows(each, claim) for _, each in today):
        return None
    if (loss := last_loss(history, dict(today), repr(claim), partial(_states, claim))) is None:
        return None
    now = dict(today)[loss.old_path]
    return loss._replace(new=now.version, place=f"{loss.old_path}:{_line(history.text(loss.old_path), now)}")


def _removal(history: History, name: str, claim: _Claim) -> Loss | None:
    """Only a package whose name has left all of the code is sure not to come in by another way."""
    spellings = (name.lower().replace(" ", "-"), claim.key)
    if claim.key in RUNTIMES or not any(map(history.lost_name, spellings)):
        return None
    return last_loss(history, _manifests(history), repr(claim), partial(_states, claim))


def _line(manifest: str, requirement: Requirement) -> int:
    lines = [(number, line) for number, line in enumerate(manifest.split("\n"), 1) if requirement.version in line]
    return min(lines, key=lambda line: requirement.package not in line[1].lower(), default=(1, ""))[0]
