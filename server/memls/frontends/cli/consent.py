"""The terminal's side of an operation: showing its progress and its Plan, and asking before it is written."""

import sys
from collections.abc import Callable, Coroutine
from contextlib import ExitStack
from typing import Any

import click

from memls.engine.dialogue import Dialogue, Ending, Fetcher, FetchProgress
from memls.frontends.cli.options import remedy_as_flags, working_folder
from memls.frontends.cli.status_line import status_line
from memls.frontends.cli.terminal import print_diff, print_json, printable, say
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.model.results import OpenField


def can_ask(output: str) -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and output == "text"


class TerminalDialogue(Dialogue):
    def __init__(self, yes: bool = False, dry_run: bool = False, output: str = "text") -> None:
        super().__init__(working_folder(), remedy_as_flags, previews=not yes, is_dry_run=dry_run)
        self.is_at_terminal = can_ask(output) and not (yes or dry_run)
        self._output = output
        self._shown_notes: list[str] = []

    def follow(self, run: Coroutine[Any, Any, Ending[Any]]) -> Plan:
        """Take `run` to its end, and say how it ended.

        No step of this dialogue suspends, so it needs no event loop, which would hold up Ctrl-C.
        """
        try:
            run.send(None)
        except StopIteration as stop:
            ending: Ending[Any] = stop.value
        else:
            raise AssertionError("a terminal's dialogue never suspends")
        self._conclude(ending.plan)
        return ending.plan

    async def fetch(self, fetcher: Fetcher) -> Any:
        with ExitStack() as shown:
            return fetcher(_progress_bar(shown) if sys.stderr.isatty() else _show_progress)

    def tell(self, note: str) -> None:
        say(f"note: {note}", err=True)

    def warm_up(self, check: Callable[[Callable[[str], None]], None]) -> None:
        with status_line() as status:
            check(status)

    def ask_fields(self, fields: list[OpenField]) -> list[str]:
        answers = {field["key"]: click.prompt(printable(field["question"]), "", show_default=False) for field in fields}
        return [f"{key}={value}" for key, value in answers.items() if value.strip()]

    async def write_prose(self, ask_writer: Callable[[], None]) -> None:
        say("Asking the writer…", err=True)
        ask_writer()

    async def approves(self, preview: Plan) -> bool:
        self._show(preview)
        if self.is_dry_run or not preview.steps:
            return False
        if not can_ask(self._output):
            raise Refusal(
                "declined", "Nothing was written, because there is no terminal to ask on. Pass --yes to apply this."
            )
        if not click.confirm("Apply?"):
            raise Refusal("declined", "Nothing was written.")
        return True

    def _show(self, plan: Plan) -> None:
        outcome = self.describe(plan, applied=bool(plan.steps) and not self.previews)
        self._shown_notes = outcome["notes"]
        if self._output == "json":
            print_json(outcome)
            return
        if shown := plan.result.get("shown"):
            say(str(shown).replace("\r\n", "\n").rstrip("\n") + "\n")
        print_diff(outcome["diff"])
        for note in outcome["notes"]:
            say(f"note: {note}")

    def _conclude(self, plan: Plan) -> None:
        if not self.previews:
            self._show(plan)
        if self._output == "text":
            for note in plan.worded_notes(self.wording):
                if note not in self._shown_notes:
                    say(f"note: {note}")
            verb = "Dry run" if self.is_dry_run else "Done"
            say(f"{verb}: {plan.title}." if plan.steps else "Nothing to change.")


def _progress_bar(shown: ExitStack) -> FetchProgress:
    """A bar that appears with the first of several sources, and ends with `shown`."""
    steps: list[Callable[[int, str], None]] = []

    def report(done: int, total: int, name: str) -> None:
        if total > 1 and not steps:
            bar = click.progressbar(
                length=total, label="Reading", show_pos=True, item_show_func=_short_name, file=sys.stderr
            )
            steps.append(shown.enter_context(bar).update)
        for step in steps:
            step(1, name)

    return report


def _short_name(name: str | None) -> str | None:
    return name and printable(" ".join(name.split()))[-30:]


def _show_progress(done: int, total: int, name: str) -> None:
    if total > 1:
        say(f"[{done + 1}/{total}] {name}", err=True)
