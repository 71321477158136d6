"""Remedies as an editor's buttons."""

from collections.abc import Iterable
from typing import Any

from memls.engine.api import signatures
from memls.engine.editor.interview import ASK_AGAIN
from memls.model.answers import Offer
from memls.model.plan import Plan
from memls.model.remedy import Remedy
from memls.operations.base.prompts import Answers
from memls.text import paths

_CARRIED_OVER = ("text", "folder")


def offer_for(remedy: Remedy, command: str, given: Answers) -> Offer | None:
    """The button for a remedy to the request `given`. None if the editor cannot ask for what it needs."""
    signature = signatures("editor").get(remedy.command or command)
    if not (signature and signature.writes):
        return None
    parameters = {parameter.name: parameter for parameter in signature.parameters}
    arguments = _carried_over(given, parameters) if remedy.command else dict(given)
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
        elif parameter.type == "boolean" or parameter.argument.kind == "markdown":
            return None
        elif not remedy.command:
            arguments[ASK_AGAIN] = [parameter.name]
    elif not remedy.command:
        return None
    return Offer(title=title, command=signature.name, arguments=arguments)


def _carried_over(given: Answers, accepted: Iterable[str]) -> dict[str, Any]:
    """The answers that still hold when another command is run instead."""
    return {key: value for key, value in given.items() if key in _CARRIED_OVER and key in (*accepted, "folder")}


def offers_beside(plan: Plan, command: str, given: Answers, is_applied: bool) -> list[Offer]:
    """A preview offers other ways to do the request. A finished operation offers what to do next."""
    remedies = (plan.remedies[note] for note in plan.notes if note in plan.remedies)
    timely = dict.fromkeys(remedy for remedy in remedies if is_applied == bool(remedy.command and not remedy.value))
    if is_applied:
        given = {"folder": given["folder"]}
    offers = [offer for remedy in timely if (offer := offer_for(remedy, command, given))]
    if plan.result.get("marked_links") and not is_applied:
        arguments = {**given, "mark_links": False}
        offers.append(Offer(title="Leave the links as they are", command=command, arguments=arguments))
    return offers


def offer_to_undo(plan: Plan) -> Offer:
    """It is refused once another operation has come after this one."""
    return Offer(title="Undo", command="undo", arguments={"store": plan.roots[0], "only": plan.title})


def offer_to_edit(command: str, given: Answers, typed_keys: Iterable[str]) -> list[Offer]:
    """The button that asks again for the typed answers of a refused request."""
    keys = [key for key in typed_keys if given.get(key)]
    arguments = {key: value for key, value in given.items() if key not in keys}
    offer = Offer(title="Edit and try again", command=command, arguments={**arguments, ASK_AGAIN: keys})
    return [offer] if keys else []
