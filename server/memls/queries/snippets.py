"""A skeleton in LSP's snippet syntax."""

import re

from memls.changes.fields.skeleton import Blank, Skeleton


def snippet(skeleton: Skeleton) -> str:
    """Each blank is a tab stop, in the order of the text."""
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
