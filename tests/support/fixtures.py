"""A rule test as one string: some files, with each finding marked under the text that it covers.

    //= agent --ignore orphan
    //+ memory/release.md
    See [the schema](databse.md) and [the database](database).
    //               ^^^^^^^^^^ error broken-link does not exist
    //                                              ^^^^^^^^ quiet broken-link

These lines say what to write:

    //= STORE... OPTION...   Start from these stores of `support.stores`, and give `check` these options.
    //- PATH                 The lines below are the whole file.
    //+ PATH                 They are added to its end.
    //~ PATH START           They take the place of the one line that starts with START.
    //x PATH                 The file is deleted.

A mark gives a severity, a rule, and perhaps words that the message must hold. The findings must be exactly the marked
ones. `quiet` in place of a severity marks a near miss: the rule says nothing there, even when it is selected. In the
first three columns, leave out the `//`. An empty range is marked with `|`.

`$name` or `${name}` stands for that keyword argument, and carets under it cover its value. It is for what cannot be
written out: a secret, a digest, an invisible character, a parameter of the test.
"""

import re
import textwrap
from string import Template
from typing import NamedTuple

from support.stores import LOOSE_WIKI, STORES

_STARTS = STORES | {"loose-wiki": LOOSE_WIKI}
_DIRECTIVE = re.compile(r"^//([-=+~x]) (.*)\n", re.MULTILINE)
_MARK = re.compile(
    r"(?://)? *(?P<range>\^+|\|) (?P<severity>error|warning|info|quiet|\$\w+) (?P<rule>\S+) ?(?P<words>.*)"
)


class Mark(NamedTuple):
    """Positions are a line and a column, from 1."""

    path: str
    start: tuple
    end: tuple
    severity: str
    rule: str
    words: str

    def is_met_by(self, found):
        return self[:-1] == found[:-1] and self.words in found.words

    def touches(self, found):
        return (
            (self.path, self.rule) == (found.path, found.rule) and self.start <= found.end and found.start <= self.end
        )


def marks_in(fixture):
    """The severity and the rule of each mark."""
    return [(mark["severity"], mark["rule"]) for line in fixture.split("\n") if (mark := _MARK.fullmatch(line.strip()))]


def check_marked(project, fixture, **values):
    """Write the fixture's files, run `check`, and insist on the marked findings. Returns the project."""
    __tracebackhide__ = True
    options, marks = _write(project, fixture, values)
    found = _findings(project, options)
    unmarked, missing = list(found), []
    for mark in (mark for mark in marks if mark.severity != "quiet"):
        if met := next(filter(mark.is_met_by, unmarked), None):
            unmarked.remove(met)
        else:
            missing.append(mark)
    if quiet := [mark for mark in marks if mark.severity == "quiet"]:
        selected = _findings(project, "--select " + ",".join({mark.rule for mark in quiet}))
        unmarked += [said for said in selected if said not in unmarked and any(mark.touches(said) for mark in quiet)]
    if missing or unmarked:
        parts = {"Marked, but not found": missing, "Found, but not marked": unmarked, "All findings": found}
        drawn = (f"{title}:\n{_drawn(project, shown)}" for title, shown in parts.items() if shown)
        raise AssertionError("\n\n".join(drawn))
    return project


def _write(project, fixture, values):
    def filled(text):
        return Template(text).safe_substitute(values)

    opening, *parts = _DIRECTIVE.split(textwrap.dedent(fixture).lstrip("\n"))
    assert parts and not opening, "A fixture starts with a line such as `//- memory/a.md`."
    options, marks = "", []
    for sign, heading, body in zip(parts[::3], map(filled, parts[1::3]), parts[2::3], strict=True):
        if sign == "=":
            names, dashes, rest = heading.partition("--")
            options = dashes + rest
            for name in names.split():
                project.write(_STARTS[name])
        elif sign == "x":
            project.write({heading: None})
        else:
            path, text, tail = _surroundings(project, sign, heading)
            above = marked = ""
            for line in body.splitlines():
                if mark := _MARK.fullmatch(line):
                    first, last = mark.start("range"), mark.start("range") + mark["range"].count("^")
                    start, end = (_position(above + filled(marked[:column])) for column in (first, last))
                    marks.append(Mark(path, start, end, *map(filled, mark.group("severity", "rule", "words"))))
                else:
                    above, marked = text, line
                    text += filled(line) + "\n"
            project.write({path: (text + tail).encode(errors="surrogateescape")})
    return options, marks


def _surroundings(project, sign, heading):
    """The path, and the text that stays before and after the new lines."""
    if sign != "~":
        return heading, project.read(heading) if sign == "+" else "", ""
    path, _, start = heading.partition(" ")
    before, after = re.split(rf"(?m)^{re.escape(start)}.*\n", project.read(path))
    return path, before, after


def _position(before):
    return before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1


def _findings(project, options):
    return [
        Mark(
            f["path"],
            (f["line"], f["column"]),
            (f["end_line"], f["end_column"]),
            f["severity"],
            f["rule"],
            f["message"],
        )
        for f in project.check(options)
    ]


def _drawn(project, marks):
    """As a fixture would have them."""
    drawn = []
    for path, (line, column), (end_line, end_column), *label in marks:
        text = project.snapshot().get(path, b"").decode(errors="replace").split("\n")[line - 1]
        width = (end_column if end_line == line else len(text) + 1) - column
        lead = ("//" if column > 3 else "").ljust(column - 1)
        drawn += [f"//- {path}:{line}", text, f"{lead}{'^' * width or '|'} {' '.join(label)}"]
    return "\n".join(drawn)
