"""The code files that notes speak of: which of them define a name, and which lines they have lost."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache
from itertools import islice

from memls.compare.similarity import terms
from memls.drift.claims import Cited
from memls.drift.code_names import definitions_in, is_code, is_compound, without_comments, words_in
from memls.language.words import in_digits
from memls.model.answers import CodeChange
from memls.model.history import History, Loss
from memls.safety.screen import ordering_markers, visible_text
from memls.safety.secrets import mask_secrets
from memls.text import paths
from memls.text.patterns import regex
from memls.text.prose import one_line, shorten

_NUMBER = regex(r"(?<![\w.#])(?<!\w-)\d+(?:[_,]\d{3})*(?:\.\d+)*(?![\d_]|\.\d|[a-f]+-?\d)")
_NAME = regex(r"(?<![\w-])[^\W\d][\w-]*\w")
_HUMP = regex(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_LONG_COMMENT = regex(
    r'(?ms)^[ \t]*+(?:r?""".*?(?:"""|\Z)|\{?/\*.*?(?:\*/|\Z)|<!--.*?(?:-->|\Z))|""".*?(?:"""|\Z)(?P<text>)'
)
_LONGEST_LINE = 400
"""A longer line is data."""
_LONGEST_DEFINITION = 300
_MOST_VERSIONS = 64
_MOST_DEFINERS = 2
_MOST_SEARCHED = 6000
_MOST_SHOWN, _SHOWN_LENGTH, _NEAR = 3, 160, 12


@lru_cache(maxsize=200_000)
def tokens_of(line: str) -> frozenset[str]:
    """What a line of code and a sentence can have in common: numbers, stems, and whole names behind a backtick."""
    line = line[: 2 * _LONGEST_LINE]
    numbers = (in_digits(number.replace("_", "")).removesuffix(".0") for number in _NUMBER.findall(line))
    names = (f"`{name}" for name in _NAME.findall(line) if is_compound(name))
    stems = (stem for stem in terms(_HUMP.sub(" ", line)) if len(stem) > 2 and stem.isalpha())
    return frozenset((*numbers, *names, *stems))


class CodeVersion:
    """One version of a file, without its comments. To reword a comment changes no behaviour."""

    def __init__(self, text: str) -> None:
        self.text = text
        code = _LONG_COMMENT.sub(lambda found: found[0] if found.lastgroup else "\n" * found[0].count("\n"), text)
        self.lines = [
            line.rstrip() if len(line) <= _LONGEST_LINE else "" for line in without_comments(code).split("\n")
        ]
        self.bare = [line.strip() for line in self.lines]
        self.distinct = Counter(self.bare)

    @cached_property
    def holders(self) -> dict[str, list[int]]:
        """The lines that have each token, by their position."""
        found = defaultdict(list)
        for position, line in enumerate(self.bare):
            for token in tokens_of(line):
                found[token].append(position)
        return dict(found)

    def definition(self, name: str) -> range | None:
        """The lines of the one definition of a name."""
        heads = self.heads(name)
        return self.extent(heads[0]) if len(heads) == 1 else None

    def heads(self, name: str) -> list[int]:
        """The outermost lines that define a name. A name that many lines define is a variable or a key of data."""
        heads = [at for at, line in enumerate(self.lines) if name in line and name in definitions_in(line)]
        return [at for at in heads if self._depth(at) == min(map(self._depth, heads))] if len(heads) < 9 else []

    def extent(self, first: int) -> range:
        """The lines of the definition that starts there, which ends where the indentation does."""
        end = first
        for end in range(first + 1, min(first + _LONGEST_DEFINITION, len(self.lines))):
            if self.bare[end] and self._depth(end) <= self._depth(first) and self.bare[end][0] not in "){":
                return range(first, end)
        return range(first, end + 1)

    def _depth(self, position: int) -> int:
        return len(self.lines[position]) - len(self.bare[position])


class CodeFiles:
    def __init__(self, history: History, may_show: Callable[[str], bool]) -> None:
        """`may_show` is asked about an absolute path."""
        self.history = history
        self._may_show = may_show
        self._definers: dict[str, list[str]] = {}
        self.source = lru_cache(maxsize=256)(self._source)
        self.once_had = cache(self._once_had)

    def _source(self, path: str, commit: str = "") -> CodeVersion:
        return CodeVersion(self.history.text(path, commit))

    def _is_readable(self, path: str) -> bool:
        is_private = paths.name(path).startswith(".env")
        return is_code(path) and not is_private and self._may_show(paths.join(self.history.repository, path))

    def file_meant(self, cited: str) -> str:
        """The one code file that a cited path can mean, if there is one."""
        fitting = self.history.files_ending(cited)
        path = cited if cited in fitting else fitting[0] if len(fitting) == 1 else ""
        return path if path and self._is_readable(path) else ""

    def lines_behind(self, cited: Cited, loss: Loss) -> CodeChange | None:
        """The line that had a cited name before the loss, and the one that has its successor or new value today."""
        home, _, line = loss.place.rpartition(":")
        if cited.kind == "path" or not all(map(self._is_readable, {loss.old_path, home or loss.old_path})):
            return None
        then = self.source(loss.old_path, f"{loss.commit}^" if loss.commit else self.history.head)
        had = [at for at, text in enumerate(then.bare) if cited.name in text and cited.value in text]
        had.sort(key=lambda at: cited.name not in definitions_in(then.lines[at]))
        # A mere use in another file would seem to be from the file that is named.
        had = [at for at in had if home in ("", loss.old_path) or cited.name in definitions_in(then.lines[at])]
        after = _inert(self.source(home), [int(line) - 1]) if home else []
        path = paths.join(self.history.repository, home or loss.old_path)
        number = int(line) if home else had[0] + 1 if had else 0
        return {"path": path, "line": number, "before": _inert(then, had[:1]), "after": after} if number else None

    def look_for(self, names: Iterable[str]) -> None:
        """Find the files that define these names, in one pass over the code."""
        wanted = {name.encode(errors="replace") for name in names if name not in self._definers}
        self._definers |= {name.decode(): [] for name in wanted}
        files = sorted(filter(self._is_readable, self.history.files)) if wanted else []
        for path in files if len(files) <= _MOST_SEARCHED else ():
            text = self.history.text(path)
            held = {name.decode() for name in wanted.intersection(words_in(text.encode(errors="replace")))}
            for name in held:
                if len(self._definers[name]) <= _MOST_DEFINERS and _defines(text, name):
                    self._definers[name].append(path)

    def definers(self, name: str) -> list[str]:
        """Nothing for a name that many files define, since it then belongs to none."""
        found = self._definers.get(name, [])
        return found if len(found) <= _MOST_DEFINERS else []

    def _once_had(self, path: str) -> frozenset[str]:
        """The tokens of the lines that the file has lost. They spare most sentences the slow question of their age."""
        lines: set[str] = set()
        for version in islice(self.history.versions(path), _MOST_VERSIONS):
            lines.update(version.text.split("\n"))
        lost = (line for line in lines.difference(self.source(path).text.split("\n")) if len(line) <= _LONGEST_LINE)
        return frozenset(token for line in lost for token in tokens_of(without_comments(line).strip()))


def _defines(text: str, name: str) -> bool:
    start = text.find(name)
    while start >= 0:
        end = end if (end := text.find("\n", start)) >= 0 else len(text)
        line = text[text.rfind("\n", 0, start) + 1 : end]
        if len(line) <= _LONGEST_LINE and name in definitions_in(line):
            return True
        start = text.find(name, end)
    return False


def shown_change(
    path: str, then: CodeVersion, now: CodeVersion, removed: list[int], said: frozenset[str]
) -> CodeChange:
    """The first of the `removed` lines with those near it, and the lines that stand in their place today."""
    gone = sorted([at for at in removed if abs(at - removed[0]) <= _NEAR][:_MOST_SHOWN])
    first = _place_today(then, now, range(gone[0], -1, -1), -1)
    last = _place_today(then, now, range(gone[-1], len(then.lines)), len(now.lines))
    between = range(first + 1, last if last > first else min(first + _NEAR, len(now.lines)))
    alike = said.union(*(tokens_of(then.bare[at]) for at in gone))
    fresh = [at for at in range(len(now.lines)) if now.bare[at] not in then.distinct and tokens_of(now.bare[at])]

    def likeness(at: int) -> int:
        return len(tokens_of(now.bare[at]) & alike)

    # A line that was moved as well as changed lies elsewhere.
    fitting = [at for at in fresh if at in between] or [at for at in fresh if 2 * likeness(at) > len(alike - said) + 2]
    added = sorted(sorted(fitting, key=lambda at: -likeness(at))[:_MOST_SHOWN])
    line = min(added[0] if added else first + 1, len(now.lines) - 1) + 1
    return {"path": path, "line": line, "before": _inert(then, gone), "after": _inert(now, added)}


def _place_today(then: CodeVersion, now: CodeVersion, positions: range, otherwise: int) -> int:
    """Where today's file has the first of these lines that occurs once in both."""
    kept = (then.bare[at] for at in positions if then.distinct[then.bare[at]] == now.distinct[then.bare[at]] == 1)
    return next((now.bare.index(line) for line in kept), otherwise)


def _inert(source: CodeVersion, positions: list[int]) -> list[str]:
    """The whole file is masked, since a secret may have its label on another line."""
    lines = mask_secrets(source.text).split("\n") if positions else []
    shown = [one_line(visible_text(lines[at])) for at in positions if at < len(lines)]
    return ["…"] if ordering_markers("\n".join(shown)) else [shorten(line, _SHOWN_LENGTH) for line in shown]
