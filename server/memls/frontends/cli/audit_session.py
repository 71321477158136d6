"""`memls audit --interactive`: one item at a time, and one key for each verdict."""

from collections.abc import Mapping
from typing import Any

import click

from memls.engine.api import Engine
from memls.engine.text import mask_secrets
from memls.frontends.cli import consent
from memls.frontends.cli.audit_items import print_item
from memls.frontends.cli.terminal import say
from memls.model.audit import Action, AuditItem
from memls.model.errors import Refusal
from memls.model.plan import Plan
from memls.text.prose import count_with_noun, one_line

_WITHOUT_END = 100_000
_OTHER_KEYS = {"e": "edit", "d": "preview a key's diff", "p": "ask the writer", "u": "undo", "s": "skip", "q": "quit"}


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
        for note in self._engine.recover():
            say(f"note: {note}", err=True)
        while items := self._waiting():
            say("")
            print_item(items[0], self._folder, side_by_side=True)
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
            proposal = self._engine.ask(request, self._folder)[0]["proposal"]
            action = actions.get(proposal["key"])
            say(f"The writer proposes: {action['title'] if action else 'Nothing'}. {proposal['reason']}")
            if action is None:
                return False
            self._carry_out(item, action, previews=True)
        elif key == "e":
            click.edit(filename=item["paths"])
        elif key == "u":
            self._undo()
        elif key == "s":
            self._skipped.add(item["id"])
        else:
            return False
        return True

    def _carry_out(self, item: AuditItem, action: Action, previews: bool) -> None:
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
