"""What a page's own styles do to its text. A style sheet that it only links is never fetched."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import soupsieve
import tinycss2
from bs4 import BeautifulSoup, Tag

from memls.ingest.html_tree import attribute

_EFFECTS = {
    "display": ("display", {"none"}),
    "visibility": ("visibility", {"hidden", "collapse"}),
    "text-decoration": ("decoration", {"line-through"}),
    "text-decoration-line": ("decoration", {"line-through"}),
}
"""For each property, what it sets, and the values that hide or strike text."""
_INLINE = (1, 0, 0, 0)

Token = Any


class _Setting(NamedTuple):
    effect: str
    is_on: bool
    is_important: bool


class _Rule(NamedTuple):
    setting: _Setting
    selector: str
    names: frozenset[str]
    subject: frozenset[str]
    """The names that the selector asks of the element itself."""
    rank: tuple[int, ...]
    is_conditional: bool
    """Whether it holds only on some screens."""


class Styled(NamedTuple):
    hidden: list[Tag]
    struck: list[Tag]


def styled_elements(page: BeautifulSoup) -> Styled:
    elements = page.find_all()
    winners: dict[tuple[int, str], tuple[tuple[int, ...], bool]] = {}
    for element, setting, rank in (*_from_sheets(page, elements), *_from_attributes(elements)):
        key = (id(element), setting.effect)
        if key not in winners or rank >= winners[key][0]:
            winners[key] = (rank, setting.is_on)
    in_force = {key for key, (_, is_on) in winners.items() if is_on}
    return Styled(
        [tag for tag in elements if {(id(tag), "display"), (id(tag), "visibility")} & in_force],
        [tag for tag in elements if (id(tag), "decoration") in in_force],
    )


def _from_attributes(elements: list[Tag]) -> Iterator[tuple[Tag, _Setting, tuple[int, ...]]]:
    for element in (element for element in elements if element.has_attr("style")):
        for setting in _settings(attribute(element, "style")):
            yield element, setting, (setting.is_important, *_INLINE)


def _from_sheets(page: BeautifulSoup, elements: list[Tag]) -> Iterator[tuple[Tag, _Setting, tuple[int, ...]]]:
    # Trying each rule on each element would take minutes for a page that holds a whole framework.
    by_name: dict[str, list[Tag]] = defaultdict(list)
    for element in elements:
        classes = (f".{name}" for name in attribute(element, "class").split())
        attributes = (f"[{name}" for name in element.attrs)
        for name in (element.name, f"#{attribute(element, 'id')}", *classes, *attributes):
            by_name[name].append(element)
    rules = list(_rules(page))
    reversals = [rule for rule in rules if not rule.setting.is_on]
    for rule in rules:
        candidates = min((by_name[name] for name in rule.subject), key=len, default=elements)
        if all(map(by_name.get, rule.names)) and not (rule.setting.is_on and _is_temporary(rule, reversals)):
            yield from ((element, rule.setting, rule.rank) for element in _matching(rule.selector, candidates))


def _is_temporary(rule: _Rule, reversals: list[_Rule]) -> bool:
    """Whether a reader can get past the rule, on another screen or by opening a panel as in `.open .answer`."""
    return rule.is_conditional or any(
        reversal.setting.effect == rule.setting.effect != "decoration"
        and reversal.rank > rule.rank
        and rule.subject
        and reversal.subject >= rule.subject
        for reversal in reversals
    )


def _matching(selector: str, candidates: list[Tag]) -> list[Tag]:
    try:
        return list(filter(soupsieve.compile(selector).match, candidates))
    except (soupsieve.SelectorSyntaxError, NotImplementedError, ValueError):  # Such as `::before`, which is no text.
        return []


def _rules(page: BeautifulSoup) -> Iterator[_Rule]:
    for sheet in page.find_all("style"):
        if not sheet.find_parent("template"):
            nodes = tinycss2.parse_stylesheet("".join(map(str, sheet.contents)))
            yield from _rules_in(nodes, (attribute(sheet, "media"),))


def _rules_in(nodes: Iterable[Token], media: tuple[str, ...]) -> Iterator[_Rule]:
    queries = [{part.strip().removeprefix("only ") for part in query.lower().split(",")} for query in media]
    if {"print"} in queries:
        return
    is_conditional = not all(query & {"", "all", "screen"} for query in queries)
    for node in nodes:
        if node.type == "at-rule" and node.content and node.lower_at_keyword in ("media", "layer", "supports"):
            condition = "" if node.lower_at_keyword == "layer" else tinycss2.serialize(node.prelude)
            yield from _rules_in(tinycss2.parse_rule_list(node.content), (*media, condition))
        elif node.type == "qualified-rule":
            for setting in _settings(node.content):
                for selector in _split(node.prelude, ","):
                    rank = (setting.is_important, 0, *_specificity(selector))
                    text, names = tinycss2.serialize(selector).strip(), frozenset(_names(selector)) - {":"}
                    yield _Rule(setting, text, names, _subject(selector), rank, is_conditional)


def _settings(block: str | list[Token]) -> Iterator[_Setting]:
    for declaration in tinycss2.parse_blocks_contents(block):
        if declaration.type == "declaration" and declaration.lower_name in _EFFECTS:
            effect, values = _EFFECTS[declaration.lower_name]
            is_on = any(token.type == "ident" and token.lower_value in values for token in declaration.value)
            yield _Setting(effect, is_on, declaration.important)


def _split(tokens: list[Token], *separators: str) -> list[list[Token]]:
    """The runs of tokens between these signs. A space stands for any spacing."""
    runs = groupby(tokens, lambda token: (" " if token.type == "whitespace" else token) in separators)
    return [list(run) for is_separator, run in runs if not is_separator]


def _names(selector: list[Token]) -> Iterator[str]:
    """Each part of a selector as `tag`, `.class`, `#id`, `[attribute`, or `:` for a pseudo-class."""
    for before, token in zip([None, *selector], selector, strict=False):
        if token.type == "hash":
            yield f"#{token.value}"
        elif token.type == "[] block":
            yield next((f"[{inner.lower_value}" for inner in token.content if inner.type == "ident"), ":")
        elif token == ":":
            yield ":"
        elif token.type == "ident" and before != ":":
            yield f".{token.value}" if before == "." else token.lower_value


def _subject(selector: list[Token]) -> frozenset[str]:
    compounds = _split(selector, " ", ">", "+", "~")
    return frozenset(_names(compounds[-1] if compounds else [])) - {":"}


def _specificity(selector: list[Token]) -> tuple[int, int, int]:
    signs = [name[0] for name in _names(selector)]
    ids, classes = signs.count("#"), sum(map(signs.count, ".[:"))
    return ids, classes, len(signs) - ids - classes
