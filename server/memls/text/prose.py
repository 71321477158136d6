"""Turning Markdown into plain words, and a user's words into Markdown that stays text."""

import re
import unicodedata

from memls.text.patterns import regex

_CODE = r"(?P<code>(?<![`\\])(?P<ticks>`{1,8})(?!`).{1,2000}?(?<!`)(?P=ticks)(?!`))"
_MARKUP = regex(
    _CODE + r"|\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|!?\[\[(?:[^\[\]|]*\|)?(?P<wiki>[^\[\]]+)\]\]"
    r"|!?\[(?P<label>[^\[\]]*)\]\((?:[^()]|\([^()]*\))*+\)"
    r"|\[\^[^\[\]]+\]|<!--(?:(?!<!--).){0,2000}?-->|</?(?:a|b|i|em|strong|span|br|sup|sub|kbd|code)\b[^<>]*>"
    r"|(?<!\w)[*_]{1,3}(?=[^\s*_])|(?<=[^\s*_])[*_]{1,3}(?!\w)"
)
_ACTIVE = regex(_CODE + r"|[\\\[\]<`*]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)")
_ABBREVIATIONS = ("vs", "cf", "al", "Fig", "fig", "Eq", "Sec", "Ch", "Vol", "pp", "Dr", "Mr", "Ms", "Mrs", "approx")
_NO_ABBREVIATION = "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS)
_SENTENCE_END = regex(rf"[.!?。！？](?:(?<=[。！？])|(?<!\b\w\.){_NO_ABBREVIATION}\s++(?=[^a-z]))")
_RESERVED_ON_WINDOWS = regex(r"con|prn|aux|nul|(?:com|lpt)\d")
_TYPES = ("user", "feedback", "project", "reference")
_TYPE_PREFIX = regex(rf"^(?:{'|'.join(_TYPES)})[-_ ](?=.)")
_CONTROL = regex(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]")
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
SLUG_LENGTH = 60


def one_line(text: str) -> str:
    """Collapse whitespace, and replace each control character with U+FFFD.

    Dropping one could join two words that were already checked apart.
    """
    line = " ".join(text.split())
    return line if line.isprintable() else _CONTROL.sub("\ufffd", line)


def without_controls(text: str) -> str:
    """Remove terminal codes and other control characters. Tabs and line ends stay."""
    return _CONTROL.sub("", text)


def plain(markdown: str) -> str:
    """The words of inline Markdown on one line, without links or emphasis. Code spans keep their backticks."""

    def words(found: re.Match[str]) -> str:
        return found["code"] or found["escaped"] or found["wiki"] or (plain(found["label"]) if found["label"] else "")

    return one_line(_MARKUP.sub(words, one_line(markdown)))


def literal(text: str) -> str:
    """One line of Markdown that reads as `text` and makes no link, tag or emphasis."""
    return _ACTIVE.sub(lambda found: found["code"] or "\\" + found[0], one_line(text))


def literal_block(text: str) -> str:
    """Like `literal`, but also safe at the start of a line, where `#`, `>` or `1.` would open a block."""
    escaped = re.sub(r"^[#>+=~|-]", r"\\\g<0>", literal(text))
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", escaped)


def table_cell(markdown: str) -> str:
    return markdown.replace("|", "\\|")


def sentences(text: str) -> list[str]:
    found, start = [], 0
    for stop in _SENTENCE_END.finditer(text):
        found.append(text[start : stop.start() + 1])
        start = stop.end()
    return [*found, text[start:]] if start < len(text) else found


def shorten(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    return (text[:length].rpartition(" ")[0] or text[: length - 1]).rstrip(" ,;:") + "…"


def slugify(title: str, fallback: str = "untitled") -> str:
    """A kebab-case file name, legal on every platform. Letters of any script are kept."""
    decomposed = unicodedata.normalize("NFKD", title.lower().replace("'", "").replace("’", ""))
    unaccented = unicodedata.normalize("NFC", re.sub("(?<=[a-z])[\u0300-\u036f]+", "", decomposed))
    slug = "-".join("".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in unaccented).split())
    if len(slug) > SLUG_LENGTH:
        slug = slug[: SLUG_LENGTH + 1].rpartition("-")[0] or slug[:SLUG_LENGTH]
    return f"{slug}-note" if _RESERVED_ON_WINDOWS.fullmatch(slug) else slug or fallback


def anchor_slug(heading: str) -> str:
    """The anchor that GitHub gives a heading."""
    lowered = heading.lower()
    if lowered.isascii():
        return re.sub(r"[^\w\- ]", "", lowered).replace(" ", "-")
    kept = (c for c in unicodedata.normalize("NFC", lowered) if c in "-_ " or unicodedata.category(c)[0] in "LNM")
    return "".join(kept).replace(" ", "-")


def loose(name: str) -> str:
    """The loose form of a name: without its case, separators and type prefix. Wikilinks fall back on it."""
    folded = name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()
    bare = _TYPE_PREFIX.sub("", folded) if folded.startswith(_TYPES) else folded
    bare = bare if bare.isascii() else bare.translate(_STRAIGHT_QUOTES)
    return "".join(bare.replace("-", "").replace("_", "").split())


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: list[str], most: int = 3) -> str:
    """List the first few names, as in `a, b, c and 4 more`."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def portability_problem(path: str) -> str:
    """Why a relative path would not work on every platform. It is empty if the path would."""
    for name in path.split("/"):
        if re.search(r'[<>:"|?*\\\x00-\x1f]|[. ]$', name):
            return "has a character that Windows does not allow there"
        if _RESERVED_ON_WINDOWS.fullmatch(name.partition(".")[0].lower()):
            return "is a name that Windows reserves"
        if len(name.encode(errors="replace")) > 200:
            return "is too long a name"
    return ""
