"""`memls audit`: the list as text or JSON, or one item at a time with one key for each verdict."""

import shutil
import textwrap
from collections.abc import Mapping
from datetime import date
from itertools import zip_longest
from typing import Any

import click

from memls.engine.api import Engine, terminal_engine
from memls.engine.workspace.selection import shown
from memls.frontends.cli import consent
from memls.frontends.cli.editing import edit_at
from memls.frontends.cli.options import click_command, format_option, today_option, working_folder
from memls.frontends.cli.terminal import print_json, printable, say, say_notes
from memls.model.answers import AuditAction, AuditItem
from memls.model.arguments import Signature
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.safety.secrets import mask_secrets
from memls.text.prose import count_with_noun, one_line

_NARROWEST_FOR_COLUMNS = 80
_WITHOUT_END = 100_000
_OTHER_KEYS = {"e": "edit", "d": "preview a key's diff", "p": "ask the writer", "u": "undo", "s": "skip", "q": "quit"}


def audit_command(signature: Signature) -> click.Command:
    interactive = click.option("--interactive", "-i", is_flag=True, help="Go through the items, one key for each.")
    return click_command(signature, _audit, interactive, format_option, today_option)


def _audit(interactive: bool, output: str, today: date | None, **given: Any) -> None:
    folder = working_folder()
    engine = terminal_engine(folder, today)
    if interactive:
        if not consent.can_ask(output):
            raise Refusal("declined", "There is no terminal to ask on. Leave out --interactive to get the list.")
        AuditSession(engine, folder, given).run()
    else:
        _print_items(engine.ask(engine.parse("audit", given), folder), folder, output)
    say_notes(engine.notices())


def _print_items(items: list[AuditItem], folder: str, output: str) -> None:
    if output == "json":
        print_json([_with_short_paths(item, folder) for item in items])
        return
    for item in items:
        _print_item(item, folder)
        say("")
    say("To settle these, run `memls audit --interactive`." if items else "Nothing needs judgement.")


def _with_short_paths(item: AuditItem, folder: str) -> AuditItem:
    short = {path: shown(path, folder) for path in item["paths"]}
    for evidence in item["evidence"]:
        evidence["path"] = short[evidence["path"]]
    for action in item["actions"]:
        action["arguments"] = {name: short.get(str(value), value) for name, value in action["arguments"].items()}
    if code := item.get("code"):
        code["path"] = shown(code["path"], folder)
    return {**item, "paths": list(short.values())}


def _print_item(item: AuditItem, folder: str, side_by_side: bool = False) -> None:
    click.secho(f"{item['kind']} {item['id']}", bold=True, nl=False)
    say(f"  {item['reason']}")
    quotes = [(f"{shown(quote['path'], folder)}:{quote['line']}", quote["text"]) for quote in item["evidence"]]
    width = shutil.get_terminal_size().columns
    # Columns only line up where each character is one cell wide.
    is_narrow = all(character < "\u2e80" for quote in quotes for character in "".join(quote))
    if (
        side_by_side
        and len(quotes) == 2
        and width >= _NARROWEST_FOR_COLUMNS
        and is_narrow
        and item["kind"] != "code-drift"
    ):
        _print_columns(quotes, (width - 6) // 2)
    else:
        for (place, text), evidence in zip(quotes, item["evidence"], strict=True):
            click.secho(printable(f"  {place}"), fg="cyan")
            say(f"    {text}")
            if now := evidence.get("now"):
                click.secho(printable(f"    → {now}"), fg="yellow")
    if code := item.get("code"):
        click.secho(printable(f"  {shown(code['path'], folder)}:{code['line']}"), fg="cyan")
        for sign, lines, colour in (("-", code["before"], "red"), ("+", code["after"], "green")):
            for line in lines:
                click.secho(printable(f"    {sign} {line}"), fg=colour)
    if proposal := item.get("proposal"):
        title = next((action["title"] for action in item["actions"] if action["key"] == proposal["key"]), "Nothing")
        say(f"  The writer proposes: {title}. {proposal['reason']}")


def _print_columns(quotes: list[tuple[str, str]], width: int) -> None:
    for texts, colour in zip(zip(*quotes, strict=True), ("cyan", None), strict=True):
        columns = (textwrap.wrap(printable(text), width) for text in texts)
        for left, right in zip_longest(*columns, fillvalue=""):
            click.echo(f"  {click.style(left.ljust(width), fg=colour)} │ {click.style(right, fg=colour)}")


class _VerdictDialogue(consent.TerminalDialogue):
    """A key is consent enough, and the audit has checked the stores already."""

    def warm_up(self, check: object) -> None:
        pass

    def _conclude(self, plan: Plan) -> None:
        if self.previews:
            super()._conclude(plan)
        else:
            say("\n".join((f"Done: {plan.title}.", *(f"note: {note}" for note in plan.worded_notes(self.wording)))))


class AuditSession:
    def __init__(self, engine: Engine, folder: str, given: dict[str, Any]) -> None:
        self._engine, self._folder, self._given = engine, folder, given
        self._skipped: set[str] = set()
        self._items: list[AuditItem] | None = None
        self._written: list[str] = []
        """The store of each verdict so far, for undoing it."""

    def run(self) -> None:
        say_notes(self._engine.recover())
        while items := self._waiting():
            say("")
            _print_item(items[0], self._folder, side_by_side=True)
            say("".join(f"\n  {action['key']}  {action['title']}" for action in items[0]["actions"]))
            say("  " + "   ".join(f"{key}  {title}" for key, title in _OTHER_KEYS.items()))
            if not self._settle(items[0], len(items)):
                break
        left = f"{count_with_noun(len(items), 'item')} left" if items else "Nothing else needs judgement"
        say(f"\n{count_with_noun(len(self._written), 'verdict')}, {len(self._skipped)} skipped. {left}.")

    def _waiting(self) -> list[AuditItem]:
        """The list is made anew whenever a note has changed, since one verdict can settle several items."""
        if self._engine.notes_have_changed() or self._items is None:
            given = self._given | {"limit": _WITHOUT_END if self._given["limit"] else 0, "propose": ""}
            self._items = self._engine.ask(self._engine.parse("audit", given), self._folder)
        return [item for item in self._items or () if item["id"] not in self._skipped]

    def _settle(self, item: AuditItem, waiting: int) -> bool:
        """Read keys until one has an effect. Returns whether to go on."""
        while (key := _read_key(f"{waiting} left. Your verdict: ")) not in ("q", ""):
            try:
                if self._press(key, item):
                    return True
            except (Refusal, click.ClickException) as refusal:
                say(mask_secrets(one_line(str(refusal))))
        return False

    def _press(self, key: str, item: AuditItem) -> bool:
        """Returns whether the list may have changed."""
        actions = {action["key"]: action for action in item["actions"]}
        if key in actions:
            self._carry_out(item, actions[key], previews=False)
        elif key == "d" and (action := actions.get(_read_key("Preview which key? "))):
            self._carry_out(item, action, previews=True)
        elif key == "p":
            say("Asking the writer…")
            request = self._engine.parse("audit", self._given | {"propose": item["id"]})
            (judged,) = self._engine.ask(request, self._folder)
            proposal = judged["proposal"]
            action = next((action for action in judged["actions"] if action["key"] == proposal["key"]), None)
            say(f"The writer proposes: {action['title'] if action else 'Nothing'}. {proposal['reason']}")
            if action is None:
                return False
            self._carry_out(item, action, previews=True)
        elif key == "e":
            for path in item["paths"]:
                edit_at(path, next(quote["line"] for quote in item["evidence"] if quote["path"] == path))
        elif key == "u":
            self._undo()
        elif key == "s":
            self._skipped.add(item["id"])
        else:
            return False
        return True

    def _carry_out(self, item: AuditItem, action: AuditAction, previews: bool) -> None:
        plan = self._write(action["command"], action["arguments"], previews)
        if plan.steps:
            self._written += plan.roots[:1]
        stands = action["command"] == "stand"
        self._items = [other for other in self._items or () if other is not item] if stands else None

    def _undo(self) -> None:
        if not self._written:
            raise Refusal("not-found", "There is no verdict to take back.")
        self._write("undo", {"store": self._written[-1]}, previews=False)
        self._written.pop()
        self._items = None

    def _write(self, command: str, arguments: Mapping[str, object], previews: bool) -> Plan:
        dialogue = _VerdictDialogue(yes=not previews)
        return dialogue.follow(self._engine.run(self._engine.parse(command, arguments), dialogue))


def _read_key(prompt: str) -> str:
    click.echo(prompt, nl=False)
    try:
        key = click.getchar()
    except (KeyboardInterrupt, EOFError):
        key = "q"
    say(key if key.isprintable() else "")
    return key.lower()
