"""Findings as text, JSON, SARIF or GitHub annotations."""

import os
import unicodedata
from collections import Counter
from typing import NamedTuple
from urllib.parse import quote

import click

from memls import __version__
from memls.engine.check.catalogue import rule_named, rule_names
from memls.engine.check.run import CheckRun, Report
from memls.frontends.cli.terminal import print_json, printable, say
from memls.model.finding import SEVERITIES
from memls.text.prose import count_with_noun, list_first_few

_COLOURS = {"error": "red", "warning": "yellow", "info": "cyan"}
_EXCERPT_WIDTH = 110
_INFOS_SHOWN_IN_FULL = 5
_FAULTS_SHOWN_IN_FULL = 15
_MOST_SARIF_RESULTS = 25_000


class Coverage(NamedTuple):
    statement: str
    is_empty: bool
    has_git_failed: bool = False
    has_moved: bool = False
    has_skipped_comparing: bool = False


def coverage(check_run: CheckRun) -> Coverage:
    """What was checked or, if nothing was, where memls looked."""
    parts = [count_with_noun(count, "instruction file")] if (count := check_run.instructions_checked()) else []
    if checked := check_run.checked():
        files = count_with_noun(sum(count for _, count in checked), "file")
        near, far = ([place for place, _ in checked if os.path.isabs(place) == is_far] for is_far in (False, True))
        parts.append(f"{files} in {' and in '.join(filter(None, (list_first_few(near, 4), list_first_few(far))))}")
    if parts:
        statement = f"Checked {', and '.join(parts)}."
        return Coverage(statement, is_empty=False, has_skipped_comparing=check_run.has_skipped_comparing())
    advice = "Name a folder to check it as plain Markdown, or try `memls demo`."
    return Coverage(
        f"Nothing was checked: there is no memory in {' or in '.join(check_run.searched())}. {advice}", is_empty=True
    )


class ReportStyle(NamedTuple):
    output: str
    show_infos: bool = False
    show_all: bool = False


def print_report(reports: list[Report], covered: Coverage, style: ReportStyle, fixed: int = 0) -> None:
    output = style.output
    if output != "text":
        say(covered.statement, err=True)
    if output == "json":
        print_json([_as_json(report) for report in reports])
    elif output == "sarif":
        if len(reports) > _MOST_SARIF_RESULTS:
            say(f"note: GitHub takes {_MOST_SARIF_RESULTS:,} results, so only the most important are given.", err=True)
            reports = sorted(reports, key=_importance)[:_MOST_SARIF_RESULTS]
        print_json(_as_sarif(reports))
    elif output == "github":
        click.echo("".join(map(_as_annotation, reports)), nl=False)
    else:
        click.echo(_as_text(reports, covered, fixed, style))


def _full_message(report: Report) -> str:
    return f"{report.finding.message}. {report.finding.help}."


def _as_json(report: Report) -> dict[str, object]:
    place = report.place
    return {
        "path": place.path,
        "line": place.line,
        "column": place.column,
        "end_line": place.end_line,
        "end_column": place.end_column,
        "rule": report.rule,
        "severity": report.severity,
        "message": _full_message(report),
        "help": report.finding.help,
        "fixable": report.fixable,
        "digest": place.digest,
        "related": [{"path": other.path, "line": other.line, "message": other.message} for other in place.related],
    }


def _as_annotation(report: Report) -> str:
    def escaped(text: str, also: str = "") -> str:
        return "".join(f"%{ord(c):02X}" if c in "%\r\n" + also else c for c in text)

    level = "notice" if report.severity == "info" else report.severity
    at = report.place
    place = f"file={escaped(at.project_path, ':,')},line={at.line},endLine={at.end_line}"
    columns = f",col={at.column},endColumn={at.end_column}" if at.line == at.end_line else ""
    return printable(f"::{level} {place}{columns},title=memls ({report.rule})::{escaped(_full_message(report))}") + "\n"


def _as_sarif(reports: list[Report]) -> dict[str, object]:

    def location(path: str, **region: int) -> dict[str, object]:
        uri = quote(path, errors="surrogateescape")
        return {"physicalLocation": {"artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"}, "region": region}}

    def message(text: str) -> dict[str, str]:
        # In SARIF, brackets make links and braces make placeholders.
        return {"text": text.replace("[", "\\[").replace("]", "\\]").replace("{", "{{").replace("}", "}}")}

    levels = {"error": "error", "warning": "warning", "info": "note"}
    names = rule_names()
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": " ".join(" ".join(rule.explanation.split("\n\n")[:2]).split())[:1024]},
            "help": {"text": rule.explanation, "markdown": rule.explanation},
            "defaultConfiguration": {"level": levels[rule.level]},
        }
        for rule in map(rule_named, names)
    ]
    results = [
        {
            "ruleId": r.rule,
            "ruleIndex": names.index(r.rule),
            "level": levels[r.severity],
            "message": message(_full_message(r)),
            "locations": [
                location(
                    at.project_path,
                    startLine=at.line,
                    startColumn=at.column,
                    endLine=at.end_line,
                    endColumn=at.end_column,
                )
            ],
            "relatedLocations": [
                {"id": number, **location(place.project_path, startLine=place.line), "message": message(place.message)}
                for number, place in enumerate(at.related)
            ],
        }
        for r, at in ((report, report.place) for report in reports)
    ]
    driver = {"name": "memls", "version": __version__, "rules": rules}
    return {
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}],
    }


def _importance(report: Report) -> tuple[int, bool]:
    return SEVERITIES.index(report.severity), not rule_named(report.rule).safety


def _in_full(reports: list[Report], show_infos: bool, show_all: bool) -> list[Report]:
    """What gets an excerpt, the most important first. Where not all fit, each rule gets its turn."""
    ranked = sorted(reports, key=_importance)
    faults, infos = ([r for r in ranked if (r.severity == "info") == is_info] for is_info in (False, True))
    if len(faults) > _FAULTS_SHOWN_IN_FULL and not show_all:
        turns: Counter[str] = Counter()
        numbered = [(turns.update([report.rule]) or turns[report.rule], place) for place, report in enumerate(faults)]
        faults = [faults[place] for place in sorted(place for _, place in sorted(numbered)[:_FAULTS_SHOWN_IN_FULL])]
    return faults + (infos if show_infos or len(infos) <= _INFOS_SHOWN_IN_FULL else [])


def _as_text(reports: list[Report], covered: Coverage, fixed: int, style: ReportStyle) -> str:
    shown = _in_full(reports, style.show_infos, style.show_all)
    parts = list(map(_with_excerpt, shown))
    rest = Counter((r.severity, r.rule) for r in reports) - Counter((r.severity, r.rule) for r in shown)
    for severity in SEVERITIES:
        if listed := ", ".join(
            f"{rule} ({count:,})" for (level, rule), count in rest.most_common() if level == severity
        ):
            label = click.style(severity if severity == "info" else f"more {severity}s", _COLOURS[severity], bold=True)
            parts.append(f"{label}: {listed}")
    if rest:
        flags = dict.fromkeys("--show-infos" if severity == "info" else "--show-all" for severity, _ in sorted(rest))
        parts.append(f"See them with {', '.join(flags)} or --select RULE.\n")
    if fixed:
        parts.append(f"Fixed {count_with_noun(fixed, 'finding')}.")
    found = Counter(report.severity for report in reports)
    summary = ", ".join(count_with_noun(found[severity], severity) for severity in SEVERITIES if found[severity])
    parts.append(printable(covered.statement))
    if covered.has_skipped_comparing:
        parts.append("To look for duplicates and contradictions too, add --show-infos or run `memls audit`.")
    if reports or not covered.is_empty:
        parts.append(f"Found {summary}." if reports else _nothing_found(covered))
    if fixable := sum(report.fixable for report in reports):
        parts.append(f"[*] {fixable:,} fixable with `memls check --fix`.")
    return "\n".join(parts)


def _nothing_found(covered: Coverage) -> str:
    if covered.has_git_failed:
        return "Found nothing, but the checks that ask git are incomplete."
    return "Found nothing, but memory lies under an earlier path." if covered.has_moved else "All checks passed."


def _with_excerpt(report: Report) -> str:
    colour, at = _COLOURS[report.severity], report.place
    start = at.column - 1
    end = at.end_column - 1 if at.end_line == at.line else len(report.excerpt)
    first = max(0, min(start - 30, len(report.excerpt) - _EXCERPT_WIDTH))
    line = printable(report.excerpt[first : first + _EXCERPT_WIDTH].replace("\t", " "))
    opening, closing = "…" if first else "", "…" if first + _EXCERPT_WIDTH < len(report.excerpt) else ""
    before, marked = opening + line[: start - first], line[start - first : end - first]
    gutter = " " * len(str(at.line))
    bar = click.style("|", fg="blue")
    title = click.style(f"{report.severity}[{report.rule}]", fg=colour, bold=True) + (" [*]" if report.fixable else "")
    lines = [
        f"{title}: {click.style(printable(report.finding.message), bold=True)}",
        f"{gutter}{click.style('-->', fg='blue')} {printable(at.path)}:{at.line}:{at.column}",
        f"{gutter} {bar}",
        f"{click.style(str(at.line), fg='blue')} {bar} {opening}{line}{closing}",
        f"{gutter} {bar} {' ' * _cells(before)}{click.style('^' * max(1, _cells(marked)), fg=colour, bold=True)}",
        *(f"{gutter} = {printable(f'{place.message}: {place.path}:{place.line}')}" for place in at.related[:3]),
        f"{click.style('help', fg='cyan', bold=True)}: {printable(report.finding.help)}",
    ]
    return "\n".join(lines) + "\n"


def _cells(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
