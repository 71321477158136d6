"""Turns a page's formulas into TeX."""

import re

from bs4 import BeautifulSoup, Tag

from memls.ingest.html_tree import attribute, children, names, outermost
from memls.text.patterns import regex

FORMULA = "memls-formula"
"""The name of the element that holds a formula's TeX."""

_DELIMITED = regex(r"\s*(?:\\\((.*)\\\)|\\\[(.*)\\\]|(\\begin\{.*\}))\s*", re.DOTALL)
_FORMS = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msup": "{0}^{{{1}}}",
    "msub": "{0}_{{{1}}}",
    "msubsup": "{0}_{{{1}}}^{{{2}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
    "munder": r"\underset{{{1}}}{{{0}}}",
    "munderover": "{0}_{{{1}}}^{{{2}}}",
}
_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))


def gather_formulas(page: BeautifulSoup) -> None:
    for element in outermost(page, _is_formula, closed=("pre", "code")):
        is_block = element.name == "div" or element.get("display") == "block" or "display" in names(element, "type")
        element.replace_with(page.new_tag(FORMULA, sign="$$" if is_block else "$", string=_tex(element)))


def _is_formula(element: Tag) -> bool:
    if element.name == "script":
        return attribute(element, "type").startswith("math/tex")
    is_marked = element.name in ("span", "div") and names(element) & {"math", "arithmatex"}
    return element.name == "math" or bool(is_marked and _DELIMITED.fullmatch(element.get_text()))


def _tex(element: Tag) -> str:
    if element.name == "script":
        return str(element.string or "")
    if element.name != "math" and (found := _DELIMITED.fullmatch(element.get_text())):
        return found[1] or found[2] or found[3] or ""
    source = element.find("annotation", encoding="application/x-tex")
    return source.get_text() if source else attribute(element, "alttext") or _from_mathml(element)


def _from_mathml(element: Tag) -> str:
    parts = [_from_mathml(child) for child in children(element) if not child.name.startswith("annotation")]
    if not parts:
        text = re.sub(r"[{}$%&#_]", r"\\\g<0>", element.get_text().strip().translate(_INVISIBLE_OPERATORS))
        return rf"\text{{{text}}}" if element.name == "mtext" else text
    match element.name:
        case "msqrt":
            return rf"\sqrt{{{' '.join(parts)}}}"
        case "mfenced":
            return f"{element.get('open', '(')}{', '.join(parts)}{element.get('close', ')')}"
        case "mtable":
            return r"\begin{matrix} " + r" \\ ".join(parts) + r" \end{matrix}"
        case "mtr":
            return " & ".join(parts)
        case name if name in _FORMS:
            if name != "mfrac" and " " in parts[0]:
                parts[0] = f"{{{parts[0]}}}"
            return _FORMS[name].format(*parts, "", "")
    return " ".join(filter(None, parts))
