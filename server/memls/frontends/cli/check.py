"""`memls check`."""

import gc
import os
from typing import Any

import click

from memls.engine.check.run import CheckOptions, CheckRun, Report
from memls.frontends.cli.options import today_option, with_wildcards_filled, working_folder
from memls.frontends.cli.report import ReportStyle, coverage, print_report
from memls.frontends.cli.status_line import status_line
from memls.frontends.cli.terminal import print_diff, print_json, say, say_notes
from memls.model.errors import Refusal
from memls.system.folders import located
from memls.text.prose import count_with_noun

_FLAGS_FOR_INFOS = ("show_infos", "select", "unsafe_fixes", "write_baseline")


@click.command()
@click.argument("targets", metavar="[PATH]...", nargs=-1, callback=with_wildcards_filled)
@click.option("--format", "output", type=click.Choice(["text", "json", "sarif", "github"]), default="text")
@click.option("--fix", is_flag=True, help="Apply the safe fixes.")
@click.option("--unsafe-fixes", is_flag=True, help="With --fix or --diff, also the likeliest fix that needs judgement.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and write nothing.")
@click.option("--strict", is_flag=True, help="Also fail on warnings, uncompiled sources and a failure of git.")
@click.option("--select", metavar="RULE,…", multiple=True, help="Run only these rules.")
@click.option("--ignore", metavar="RULE,…", multiple=True, help="Do not run these rules.")
@click.option("--show-infos", is_flag=True, help="Print each info in full, and compare the notes of a large store.")
@click.option("--show-all", is_flag=True, help="Print every error and warning, however many there are.")
@click.option("--baseline", metavar="FILE", help="Report only the findings that this baseline does not hold.")
@click.option("--since", metavar="REF", help="Report only what the changes since this git revision have caused.")
@click.option("--write-baseline", metavar="FILE", help="Record today's findings in FILE, and exit with 0.")
@click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
@click.option("--repository-only", is_flag=True, help="Leave out the memory that an agent keeps outside the project.")
@click.option("--all-projects", is_flag=True, help="Also the memory that agents keep of every project.")
@today_option
def check(targets: tuple[str, ...], output: str, fix: bool, diff: bool, **options: Any) -> int:
    """Report what is wrong with the memory under each PATH. Without one: the project's, wherever it is kept."""

    # Nearly all that a check allocates lives until it ends, so looking for garbage only costs time.
    gc.disable()
    folder = working_folder()
    if missing := next((target for target in targets if not os.path.exists(located(folder, target))), None):
        raise Refusal("not-found", f"{missing} does not exist. Name a file or a folder.")
    unsafe_fixes, write_baseline, strict = options["unsafe_fixes"], options["write_baseline"], options["strict"]
    if unsafe_fixes and not (fix or diff):
        say_notes(["--unsafe-fixes does nothing without --fix or --diff."])
    check_run = CheckRun(folder, targets, _check_options(output, options))
    with status_line() as status:
        check_run.check(status)
    if write_baseline:
        count = count_with_noun(check_run.write_baseline(write_baseline), "finding")
        say_notes([notice.message for notice in check_run.take_notices()])
        say(f"Recorded {count} in {write_baseline}. Pass it as --baseline, or name it as `baseline` in .memls.toml.")
        return 0
    moves = check_run.move_notices()
    say_notes([*check_run.notes(), *moves, *(check_run.recover() if fix and not diff else ())])
    if diff:
        patch = check_run.diff(unsafe_fixes)
        print_json({"diff": patch}) if output == "json" else print_diff(patch)
    fixed, notes = check_run.fix(unsafe_fixes) if fix and not diff else (0, [])
    reports, notices = check_run.reports(), check_run.take_notices()
    say_notes([*notes, *check_run.interruption_notes(), *(notice.message for notice in notices)])
    has_git_failed = any(notice.is_failure for notice in notices)
    if not diff:
        covered = coverage(check_run)._replace(has_git_failed=has_git_failed, has_moved=bool(moves))
        is_narrowed = bool(options["select"])
        style = ReportStyle(output, options["show_infos"] or is_narrowed, options["show_all"] or is_narrowed)
        print_report(reports, covered, style, fixed)
    return 1 if strict and has_git_failed else _status(reports, strict)


def _check_options(output: str, options: dict[str, Any]) -> CheckOptions:
    return CheckOptions(
        today=options["today"],
        select=_names(options["select"]),
        ignore=_names(options["ignore"]),
        uses_cache=not options["no_cache"],
        # These two formats are made to be published.
        repository_only=options["repository_only"] or output in ("sarif", "github"),
        baseline=options["baseline"] or "",
        ignores_baseline=bool(options["write_baseline"]),
        since=options["since"] or "",
        all_projects=options["all_projects"],
        wants_infos=output != "text" or any(options[name] for name in _FLAGS_FOR_INFOS),
    )


def _status(reports: list[Report], strict: bool) -> int:
    failing = ("error", "warning") if strict else ("error",)
    return int(any(r.severity in failing or (strict and r.rule == "uncompiled-source") for r in reports))


def _names(values: tuple[str, ...]) -> list[str]:
    return [name.strip().lower() for value in values for name in value.split(",") if name.strip()]
