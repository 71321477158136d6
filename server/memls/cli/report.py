"""Findings as text, JSON, SARIF or GitHub annotations."""

import os
import unicodedata
from collections import Counter
from typing import NamedTuple
from urllib.parse import quote

import click

from memls import __version__
from memls.cli.terminal import print_json, printable, say
from memls.model.finding import SEVERITIES
from memls.text.prose import counted, some
from memls.workspace.checkup import Checkup, Report

_COLOURS = {"error": "red", "warning": "yellow", "info": "cyan"}
_EXCERPT_WIDTH = 110
_INFOS_SHOWN_IN_FULL = 5


class Coverage(NamedTuple):
    statement: str
    is_empty: bool


def coverage(checkup: Checkup) -> Coverage:
    """What was checked or, if nothing was, where memls looked."""
    if checked := checkup.checked():
        files = counted(sum(count for _, count in checked), "file")
        near, far = ([place for place, _ in checked if os.path.isabs(place) == is_far] for is_far in (False, True))
        return Coverage(f"Checked {files} in {' and in '.join(filter(None, (some(near, 4), some(far))))}.", False)
    advice = "Name a folder to check it as plain Markdown, or try `memls demo`."
    return Coverage(f"Nothing was checked: there is no memory in {' or in '.join(checkup.searched())}. {advice}", True)


def print_report(
    reports: list[Report], output: str, covered: Coverage, fixed: int = 0, show_infos: bool = False
) -> None:
    if output != "text":
        say(covered.statement, err=True)
    if output == "json":
        print_json([_as_json(report) for report in reports])
    elif output == "sarif":
        print_json(_as_sarif(reports))
    elif output == "github":
        click.echo("".join(map(_as_annotation, reports)), nl=False)
    else:
        click.echo(_as_text(reports, covered, fixed, show_infos))


def _full_message(report: Report) -> str:
    return f"{report.message}. {report.help}."


def _as_json(report: Report) -> dict[str, object]:
    fields = report._asdict()
    del fields["excerpt"]
    return fields | {"message": _full_message(report), "related": [place._asdict() for place in report.related]}


def _as_annotation(report: Report) -> str:
    def escaped(text: str, also: str = "") -> str:
        return "".join(f"%{ord(c):02X}" if c in "%\r\n" + also else c for c in text)

    level = "notice" if report.severity == "info" else report.severity
    place = f"file={escaped(report.path, ':,')},line={report.line},endLine={report.end_line}"
    columns = f",col={report.column},endColumn={report.end_column}" if report.line == report.end_line else ""
    return printable(f"::{level} {place}{columns},title=memls ({report.rule})::{escaped(_full_message(report))}") + "\n"


def _as_sarif(reports: list[Report]) -> dict[str, object]:
    from memls.rules.catalogue import RULES

    def location(path: str, **region: int) -> dict[str, object]:
        uri = quote(path, errors="surrogateescape")
        return {"physicalLocation": {"artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"}, "region": region}}

    def message(text: str) -> dict[str, str]:
        # In SARIF, brackets make links and braces make placeholders.
        return {"text": text.replace("[", "\\[").replace("]", "\\]").replace("{", "{{").replace("}", "}}")}

    levels = {"error": "error", "warning": "warning", "info": "note"}
    names = list(RULES)
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "help": {"text": rule.explanation, "markdown": rule.explanation},
            "defaultConfiguration": {"level": levels[rule.level]},
        }
        for rule in RULES.values()
    ]
    results = [
        {
            "ruleId": r.rule,
            "ruleIndex": names.index(r.rule),
            "level": levels[r.severity],
            "message": message(_full_message(r)),
            "locations": [
                location(r.path, startLine=r.line, startColumn=r.column, endLine=r.end_line, endColumn=r.end_column)
            ],
            "relatedLocations": [
                {"id": number, **location(place.path, startLine=place.line), "message": message(place.message)}
                for number, place in enumerate(r.related)
            ],
        }
        for r in reports
    ]
    driver = {"name": "memls", "version": __version__, "rules": rules}
    return {
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}],
    }


def _as_text(reports: list[Report], covered: Coverage, fixed: int, show_infos: bool) -> str:
    infos = [report for report in reports if report.severity == "info"]
    sums_up = not show_infos and len(infos) > _INFOS_SHOWN_IN_FULL
    parts = [_with_excerpt(report) for report in reports if not (sums_up and report.severity == "info")]
    if sums_up:
        counts = Counter(report.rule for report in infos).most_common()
        listed = ", ".join(f"{rule} ({count:,})" for rule, count in counts)
        parts.append(
            f"{click.style('info', fg='cyan', bold=True)}: {listed}\nSee them with --show-infos or --select RULE.\n"
        )
    if fixed:
        parts.append(f"Fixed {counted(fixed, 'finding')}.")
    found = Counter(report.severity for report in reports)
    summary = ", ".join(counted(found[severity], severity) for severity in SEVERITIES if found[severity])
    parts.append(printable(covered.statement))
    if reports or not covered.is_empty:
        parts.append(f"Found {summary}." if reports else "All checks passed.")
    if fixable := sum(report.fixable for report in reports):
        parts.append(f"[*] {fixable:,} fixable with `memls check --fix`.")
    return "\n".join(parts)


def _with_excerpt(report: Report) -> str:
    colour = _COLOURS[report.severity]
    start = report.column - 1
    end = report.end_column - 1 if report.end_line == report.line else len(report.excerpt)
    first = max(0, min(start - 30, len(report.excerpt) - _EXCERPT_WIDTH))
    line = printable(report.excerpt[first : first + _EXCERPT_WIDTH].replace("\t", " "))
    before, marked = "…" * bool(first) + line[: start - first], line[start - first : end - first]
    shown = "…" * bool(first) + line + "…" * (first + _EXCERPT_WIDTH < len(report.excerpt))
    gutter = " " * len(str(report.line))
    bar = click.style("|", fg="blue")
    title = click.style(f"{report.severity}[{report.rule}]", fg=colour, bold=True) + " [*]" * report.fixable
    lines = [
        f"{title}: {click.style(printable(report.message), bold=True)}",
        f"{gutter}{click.style('-->', fg='blue')} {printable(report.path)}:{report.line}:{report.column}",
        f"{gutter} {bar}",
        f"{click.style(str(report.line), fg='blue')} {bar} {shown}",
        f"{gutter} {bar} {' ' * _cells(before)}{click.style('^' * max(1, _cells(marked)), fg=colour, bold=True)}",
        *(f"{gutter} = {printable(f'{place.message}: {place.path}:{place.line}')}" for place in report.related[:3]),
        f"{click.style('help', fg='cyan', bold=True)}: {printable(report.help)}",
    ]
    return "\n".join(lines) + "\n"


def _cells(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
