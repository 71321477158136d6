"""Remedies as an editor's buttons."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from memls.engine.api import signatures
from memls.engine.editor.interview import ASK_AGAIN, GIVEN_FIELDS, IS_SETTLED, LEFT_OUT
from memls.model.answers import Offer
from memls.model.plan import Plan
from memls.model.remedy import Remedy
from memls.operations.base.prompts import Answers
from memls.operations.wiki.questions import START_FROM
from memls.text import paths

_CARRIED_OVER = ("text", "folder", "topic", "fields")
_MOST_CANDIDATES = 3


def offer_for(remedy: Remedy, command: str, given: Answers) -> Offer | None:
    """The button for a remedy to the request `given`. None if the editor cannot ask for what it needs."""
    if _has_shortcut(remedy, command):
        arguments = {**given, remedy.shortcut: True, IS_SETTLED: True}
        return Offer(title="I have read it, and it is harmless", command=command, arguments=arguments)
    signature = signatures("editor").get(remedy.command or command)
    if not (signature and signature.writes):
        return None
    parameters = {parameter.name: parameter for parameter in signature.parameters}
    arguments = _carried_over(given, parameters) | dict(remedy.about) if remedy.command else dict(given)
    title = remedy.action[0].upper() + remedy.action[1:]
    if parameter := parameters.get(remedy.argument):
        earlier = arguments.pop(parameter.name, None)
        if remedy.value:
            title += f": {paths.name(remedy.value)}"
            values = [*earlier, remedy.value] if isinstance(earlier, list) else [remedy.value]
            arguments[parameter.name] = values if parameter.type == "array" else remedy.value
            # The items of another plan have other ids.
            arguments.pop("skip", None)
        elif parameter.type == "boolean" and (remedy.is_switch or remedy.command):
            arguments[parameter.name] = True
        elif parameter.name == "body" and given.get("into"):
            arguments["no_writer"] = True  # The questions of a correction lead to a body.
        elif parameter.type == "boolean" or parameter.argument.kind == "markdown":
            return None
        elif not remedy.command:
            arguments[ASK_AGAIN] = [parameter.name]
    elif not remedy.command:
        return None
    return Offer(title=title, command=signature.name, arguments=arguments)


def _has_shortcut(remedy: Remedy, command: str) -> bool:
    signature = signatures("editor").get(command) if remedy.shortcut else None
    return bool(signature and any(parameter.name == remedy.shortcut for parameter in signature.parameters))


def _carried_over(given: Answers, accepted: Iterable[str]) -> dict[str, Any]:
    """The answers that still hold when another command is run instead."""
    return {key: value for key, value in given.items() if key in _CARRIED_OVER and key in (*accepted, "folder")}


def offers_beside(plan: Plan, command: str, given: Answers, is_applied: bool) -> list[Offer]:
    """A preview offers other ways to do the request. A finished operation offers what to do next."""
    remedies = (plan.remedies[note] for note in plan.notes if note in plan.remedies)
    timely = dict.fromkeys(
        remedy for remedy in remedies if is_applied == _comes_after(remedy) or _has_shortcut(remedy, command)
    )
    offers = [offer for remedy in timely for offer in _buttons(plan, remedy, command, given)]
    if not (is_applied or plan.result.get("quarantined")):
        offers += _offer_to_rewrite("Edit the text", command, given)
    if plan.result.get("marked_links") and not is_applied:
        arguments = {**given, "mark_links": False, IS_SETTLED: True}
        offers.append(Offer(title="Leave the links as they are", command=command, arguments=arguments))
    return offers


def _comes_after(remedy: Remedy) -> bool:
    return bool(remedy.command and not remedy.value)


def _buttons(plan: Plan, remedy: Remedy, command: str, given: Answers) -> list[Offer]:
    if _comes_after(remedy) and not _has_shortcut(remedy, command):
        # The text has been written. A release still has to write the page for which the rest was given.
        kept = ("folder", "topic", "fields") if remedy.argument == "release" else ("folder",)
        given = {key: given[key] for key in kept if key in given}
    if remedy.candidates:
        each = (remedy._replace(value=path) for path in remedy.candidates[:_MOST_CANDIDATES])
        return [offer for one in each if (offer := offer_for(one, command, given))]
    if (offer := offer_for(remedy, command, given)) is None:
        return []
    arguments = offer["arguments"]
    if not remedy.command and not remedy.value:
        arguments[IS_SETTLED] = True
    if remedy.argument == "fields":
        arguments |= {LEFT_OUT: plan.result.get("left_out", []), GIVEN_FIELDS: given.get("fields", [])}
    return [offer]


def worded_for_buttons(plan: Plan, command: str, given: Answers, is_applied: bool) -> Plan:
    """The Plan, with notes that do not say how to do what a button does."""

    def worded(note: str) -> str:
        remedy = plan.remedies[note]
        if is_applied or not _comes_after(remedy):
            return note
        if _has_shortcut(remedy, command):
            return f"{note} If you find it harmless, you can go on with all that you typed."
        return f"{note} Afterwards you can {remedy.action}."

    others = {note: remedy for note, remedy in plan.remedies.items() if not _buttons(plan, remedy, command, given)}
    notes = (worded(note) if note in plan.remedies and note not in others else note for note in plan.notes)
    return replace(plan, notes=tuple(notes), remedies=others)


def with_page_first(plan: Plan) -> Plan:
    """The Plan of a correction in the order for reading. A long new source would push the page out of sight."""
    return replace(plan, steps=tuple(sorted(plan.steps, key=lambda step: step.path != plan.focus)))


def _offer_to_rewrite(title: str, command: str, given: Answers) -> list[Offer]:
    """The button that opens the new text of a section again."""
    if not (given.get("section") and given.get("body")):
        return []
    arguments = {key: value for key, value in given.items() if key != "body"}
    return [Offer(title=title, command=command, arguments={**arguments, START_FROM: given["body"]})]


def offer_to_undo(plan: Plan) -> Offer:
    """It is refused once another operation has come after this one."""
    return Offer(title="Undo", command="undo", arguments={"store": plan.roots[0], "only": plan.title})


def offer_to_edit(command: str, given: Answers, typed_keys: Collection[str]) -> list[Offer]:
    """The button that asks again for the typed answers of a refused request."""
    if rewrite := _offer_to_rewrite("Edit and try again", command, given):
        return rewrite if typed_keys else []
    keys = [key for key in typed_keys if given.get(key)]
    arguments = {key: value for key, value in given.items() if key not in keys}
    offer = Offer(title="Edit and try again", command=command, arguments={**arguments, ASK_AGAIN: keys})
    return [offer] if keys else []
