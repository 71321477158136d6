"""Turning Markdown into plain words, and a user's words into Markdown that stays text."""

import re
import unicodedata

from memls.text.patterns import regex

_CODE = r"(?P<code>(?<![`\\])(?P<ticks>`{1,8})(?!`).{1,2000}?(?<!`)(?P=ticks)(?!`))"
# Only marks that pair up around words are emphasis. Those of `*.env`, `2**n`, `src/**/x` and `__init__` are text.
_EMPHASIS = (
    r"(?P<marks>(?<![A-Za-z\d*\\])(?:\*{2,3}|(?<![/.])\*(?![./]))|(?<![\w/\\])(?!__[a-z_]{1,40}__)_{1,3})(?![\s*])"
    r"(?P<stressed>(?>`[^`]{1,200}`|(?!\s(?P=marks)[^\s*_]).){1,1000}?)(?<![\s\\/])(?P=marks)"
    r"(?![A-Za-z\d]|\.\w|(?<=\*)\*|(?<=_)\w)"
)
_MARKUP = regex(
    _CODE + r"|\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|!?\[\[(?:[^\[\]|]*\|)?(?P<wiki>[^\[\]]+)\]\]"
    r"|!?\[(?P<label>[^\[\]]*)\]\((?:[^()]|\([^()]*\))*+\)"
    r"|\[\^[^\[\]]+\]|<!--(?:(?!<!--).){0,2000}?-->|</?(?:a|b|i|em|strong|span|br|sup|sub|kbd|code)\b[^<>]*>"
    r"|(?=[*_])" + _EMPHASIS
)
_TAG_START = r"<(?=[A-Za-z/!?]|[^\s<>@]{1,64}@)"
_ACTIVE = regex(rf"{_CODE}|[\[\]`]|\\(?![\w ])|\\(?=_)|{_TAG_START}|&(?=#?\w+;)")
_EMPHASIS_MARK = regex(rf"(?P<kept>{_CODE}|\\.)|\*|(?<!\w)_|_(?!\w)")
_LINK_OR_TAG = regex(
    rf"(?P<kept>{_CODE}|\\[!-/:-@\[-`{{-~]|(?<!\])(?:\[\w*\]){{2,}})|`|(?P<tag>{_TAG_START})"
    r"|(?<=\])\(|(?<=\])\[|(?<=\[)\[(?![\s:$])|\[(?=\^(?!a-|A-|0-)[^\s\[\]]+\])|\A\[(?=[^\[\]]*\]:)",
    re.DOTALL,
)
_BLOCK_START = regex(r"\A(?:\d+(?=[.)](?:\s|$))|(?=(?:#+|[-+*])(?:\s|$)|>|~~~|[-=*_\s]+$))")
_FINAL_STOP = regex(r"(?<![\s./\\])\.\Z")
CODE_SPAN = regex(_CODE)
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
    return line if line.isprintable() else with_visible_controls(line)


def with_visible_controls(text: str) -> str:
    """Replace each terminal code and control character with U+FFFD. Tabs and line ends stay."""
    return _CONTROL.sub("\ufffd", text)


def without_controls(text: str) -> str:
    """Remove terminal codes and other control characters. Tabs and line ends stay."""
    return _CONTROL.sub("", text)


def plain(markdown: str) -> str:
    """The words of inline Markdown on one line, without links or emphasis. Code spans keep their backticks."""

    def words(found: re.Match[str]) -> str:
        inner = found["label"] or found["stressed"]
        return found["code"] or found["escaped"] or found["wiki"] or (_MARKUP.sub(words, inner) if inner else "")

    return one_line(_MARKUP.sub(words, one_line(markdown)))


def literal(text: str) -> str:
    """One line of Markdown of which `plain` gives `text` back. It suits a heading and the label of a link."""
    line = one_line(text)
    written = _ACTIVE.sub(lambda found: found["code"] or "\\" + found[0], line)
    if ("*" in line or "_" in line) and plain(written) != line:
        return _EMPHASIS_MARK.sub(lambda found: found["kept"] or "\\" + found[0], written)
    return written


def literal_block(text: str) -> str:
    """Like `literal`, but also safe at the start of a line."""
    return opening_no_block(literal(text))


def as_typed(text: str) -> str:
    """A user's words with every character kept, and a backslash only where they would make a link or a tag.

    An agent reads the file raw, so it must not meet escapes in `*.env`. A second call changes nothing.
    """
    may_hold_tag = ">" in text or "\n" in text or text.startswith("<")

    def escaped(found: re.Match[str]) -> str:
        return found[0] if found["kept"] or (found["tag"] and not may_hold_tag) else "\\" + found[0]

    return _LINK_OR_TAG.sub(escaped, text)


def opening_no_block(line: str) -> str:
    """Escape a `#`, `>`, `1.` or the like with which a line would open a heading, a quote or a list."""
    return _BLOCK_START.sub(r"\g<0>\\", line, count=1)


def without_stop(sentence: str) -> str:
    """Remove a closing full stop. The dots of `git add .` and `cd ..` stay."""
    return _FINAL_STOP.sub("", sentence)


def table_cell(markdown: str) -> str:
    return markdown.replace("|", "\\|")


def shorten(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    return (text[:length].rpartition(" ")[0] or text[: length - 1]).rstrip(" ,;:") + "…"


def slugify(title: str, fallback: str = "untitled") -> str:
    """A kebab-case file name, legal on every platform. Letters of any script are kept."""
    spelled = re.sub(r"\b([cf])#(?!\w)", r"\1sharp", re.sub(r"\bc\+\+", "cpp", title.lower()))
    decomposed = unicodedata.normalize("NFKD", spelled.replace("'", "").replace("’", ""))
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


def count_with_noun(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def list_first_few(names: list[str], most: int = 3) -> str:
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
