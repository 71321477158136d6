"""The names in a source file of any language, found without parsing it. This module loads no parser."""

import re
from codecs import BOM_UTF8

from memls.text import paths
from memls.text.patterns import regex

MAX_CODE_BYTES = 1024 * 1024
"""A larger file is data or generated, and is not read."""

_NOT_CODE = (
    *paths.MARKDOWN_SUFFIXES,
    *(".mdx", ".rst", ".adoc", ".txt", ".log", ".patch", ".diff", ".csv", ".tsv", ".jsonl", ".ndjson", ".snap"),
    *(".lock", "-lock.json", "-lock.yaml", ".sum", ".map", ".min.js", ".min.css", ".svg", ".png", ".jpg", ".jpeg"),
    *(".gif", ".webp", ".ico", ".pdf", ".zip", ".gz", ".woff", ".woff2", ".ttf", ".mp3", ".mp4", ".wav", ".ogg"),
    *(".db", ".sqlite", ".sqlite3"),
)
_PROMPT = regex(r"(?:^|/)\.\w+/(?:commands|agents|prompts)/.*\.toml\Z|(?:^|/)\.\w+rules\Z|\.mdc\Z")
"""What is written for an agent is prose, whatever its suffix."""
_FOREIGN = regex(
    r"(?:^|/)(?:vendor|vendored|third[_-]?party|node_modules|Pods|\.?venv|dist|testdata|cassettes|__snapshots__)/"
    r"|\.golden\Z"
)
_DATA = (".json", ".yaml", ".yml", ".toml", ".xml", ".kdl", ".geojson", ".topojson", ".ipynb")
_SPACE_FOR_SIGNS = bytes(byte if chr(byte).isalnum() or byte in b"_-" or byte > 127 else 32 for byte in range(256))
_COMPOUND = regex(r"[^\W_][_-]+[^\W_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]")
_DEFINITIONS = (
    # After a keyword.
    r"\b(?:def|defn|defun|defmacro|fn|fun|func|function|sub|class|struct|enum|trait|interface|record|protocol|mod"
    r"|module|type|const|static|let|var|val|macro_rules!|define|TABLE)[ \t]+(?:\([^()\n]{0,100}\)[ \t]*)?\$?"
    r"(?=(\w[\w-]*))",
    # A function or a method whose body opens on its line.
    r"^[ \t]*+(?!(?:return|await|throw|new|else|if|for|while|match|switch|catch)\b)"
    r"(?:[\w<>\[\],?*&]{1,80}+[ \t]++){0,6}[*&]?(\w++)"
    r"(?:<[^<>\n]{0,80}>)?[ \t]*\([^;()\n]{0,300}\)[^;()\n]{0,80}\{(?:.*\})?[ \t]*\r?$",
    # A function at the margin, as in C.
    r"^(?:[\w*]++[ \t]++){1,6}\*?(\w++)\([^;\n]*$",
    # A member with a modifier, as in Java.
    r"^[ \t]*+(?:public|private|protected|internal|void|virtual|override)[ \t][^=;(\n]{0,200}?\b(\w++)[ \t]*[({=;]",
    # A variable, a field, or a key of a configuration file.
    r"""^[ \t]*+(?:(?:pub(?:\(\w+\))?|export|readonly)[ \t]+|self\.|this\.)?"?(\w[\w-]*+)"?\??[ \t]*"""
    # An option that is only passed on, such as `verbose: true,`, is someone else's name.
    r"""(?::(?![:/]|(?<!":)[ \t]*(?:true|false|["'`\d{\[]|[a-z]\w*[.(]).*[,{]\r?$)|:?=(?![=>]))""",
)
_COMMENT = regex(r"(?:^[ \t]*(?:\*|--|;+) |(?<!\S)(?://|/\*|# )).*", re.MULTILINE)
_WHOLE_COMMENT = regex(rb"\n[ \t]*+(?://|/\*|<!--|(?:\*|--|;+|#+) ).*")
_HEADER = regex(r"\b(?:def|function|fun|func|constructor)\b[^()\n]{0,100}+(\([^\n]{0,300}+)")
_DEFAULTED = regex(r"[(,] ?\$?(\w++)(?:: [^,=()]{1,60}+| )?=(?![=>])")
_CONSTANT = regex(r"\b[A-Z][A-Z\d]*+(?:_[A-Z\d]++)+\b")


def is_code(path: str) -> bool:
    """Whether the names in this file are part of the program. Configuration counts, and prose and data do not."""
    is_prose = path.lower().endswith(_NOT_CODE) or _PROMPT.search(path)
    return not is_prose or paths.name(path) == "CMakeLists.txt"


def is_foreign(path: str) -> bool:
    """Whether a file is a library's, or was built or recorded by a tool. What it loses, the project has not lost."""
    return bool(_FOREIGN.search(path))


def is_data(path: str) -> bool:
    return path.endswith(_DATA)


def words_in(code: bytes) -> list[bytes]:
    """Each word of some code. A hyphen is part of a word, as in CSS and Lisp, so see `word_parts` too."""
    return code.translate(_SPACE_FOR_SIGNS).split()


def word_parts(word: bytes) -> list[bytes]:
    """The word, and the words between its hyphens, since those may be minus signs."""
    return [word, *word.replace(b"-", b" ").split()] if b"-" in word else [word]


def text_of(content: bytes) -> bytes:
    """A file without its byte order mark. A binary file has no text."""
    return b"" if b"\0" in content[:8000] else content.removeprefix(BOM_UTF8)


def is_compound(word: str) -> bool:
    """Whether a word is spelled as only a name is: `mix_glaze`, `mixGlaze` or `mix-glaze`."""
    return bool(_COMPOUND.search(word))


def without_comments(text: str) -> str:
    return _COMMENT.sub("", text)


def bare_code(lines: bytes) -> bytes:
    """The lines that are no comments. It is quicker than `without_comments`, which looks inside each line."""
    return _WHOLE_COMMENT.sub(b"", b"\n" + lines)


def has_word(text: str, word: str) -> bool:
    return line_of_word(text, word) > 0


def line_of_word(text: str, word: str) -> int:
    """The number of the first line that has the whole word outside a comment, or 0."""
    lines = enumerate(text.split("\n"), 1) if word in text else ()
    whole = rf"(?<!\w){re.escape(word)}(?!\w)"
    return next((number for number, line in lines if word in line and re.search(whole, without_comments(line))), 0)


def definitions_in(text: str) -> set[str]:
    """The names that some code defines, by the forms that most languages use."""
    code = without_comments(text)
    return {name for pattern in _DEFINITIONS for name in re.findall(pattern, code, re.MULTILINE)}


def own_names_in(text: str) -> set[str]:
    """What some code defines, and its parameters that have defaults.

    Names in capitals count wherever they stand, because an environment variable is only ever read.
    """
    return definitions_in(text).union(_CONSTANT.findall(text), _DEFAULTED.findall("\n".join(_HEADER.findall(text))))
