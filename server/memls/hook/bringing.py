"""Bringing an agent the notes on its prompt and on the files that it opens, and saying what in them is outdated."""

from collections.abc import Iterator, Sequence

from memls.delivery.catalogue import BroughtNote, Catalogue
from memls.hook.conversation import Conversation, claim_key
from memls.hook.dialects import HookCall
from memls.hook.sessions import short_digest
from memls.hook.signs import may_matter
from memls.system.folders import absolute, resolved
from memls.text import paths

_MOST_NOTES = 3


def for_prompt(conversation: Conversation) -> Iterator[str]:
    if (catalogue := conversation.catalogue()) and catalogue.is_on:
        conversation.forget_if_compacted()
        yield _new_notes(conversation, catalogue.for_prompt(conversation.call.prompt))
        yield outdated_in_context(conversation, catalogue)


def for_files(call: HookCall, opened: Sequence[str], shown: Sequence[str]) -> Iterator[str]:
    """The notes that cite the `opened` files. Those that are `shown` to the agent may be notes themselves."""
    conversation = Conversation(call)
    if (catalogue := conversation.catalogue()) and not catalogue.is_on:
        return
    notes = [note for path in opened for note in catalogue.for_file(absolute(path))] if catalogue else []
    documents = [path for path in map(absolute, shown) if paths.is_markdown(path)]
    if notes or documents:
        conversation.forget_if_compacted()
    for path in documents:
        conversation.hear_file(path)
    if catalogue and call.tool in ("read", "shell"):
        outdated = {path: messages for path in map(absolute, shown) if (messages := catalogue.outdated_in(path))}
        if outdated and conversation.session.claim(call.identity and f"outdated {call.identity}"):
            for path, messages in outdated.items():
                _unheard(conversation, path, messages)
            yield _worded(conversation, outdated)
    if call.tool in ("read", "shell") and (own := [path for path in documents if may_matter(path, call.folder)]):
        from memls.hook.unverified import for_agent

        if (said := for_agent(own, conversation.folder)) and conversation.hear(short_digest(said)):
            yield said
    yield _new_notes(conversation, notes)


def outdated_in_context(conversation: Conversation, catalogue: Catalogue) -> str:
    """What is outdated in the files that the agent has, and how many others are. Each is said once."""
    loaded, outdated = set(map(resolved, catalogue.loaded)), catalogue.outdated()
    held = [path for path in outdated if resolved(path) in loaded or conversation.has_file(path)]
    lines = [_worded(conversation, {path: _unheard(conversation, path, outdated[path]) for path in held})]
    if catalogue.has_history and conversation.hear("count") and (count := len(outdated) - len(held)):
        notes = "1 note has" if count == 1 else f"{count} notes have"
        besides = " besides" if held else ""
        lines.append(f"memls: {notes} a code-drift warning{besides}; `memls check` lists them.")
    return "\n".join(filter(None, lines))


def _unheard(conversation: Conversation, path: str, messages: list[str]) -> list[str]:
    return [message for message in messages if conversation.hear(claim_key(path, message))]


def _worded(conversation: Conversation, messages: dict[str, list[str]]) -> str:
    if not any(messages.values()):
        return ""
    from memls.delivery.wording import outdated

    return outdated(messages, conversation.folder)


def _new_notes(conversation: Conversation, notes: list[BroughtNote]) -> str:
    new: list[BroughtNote] = []
    for note in notes:
        if len(new) < _MOST_NOTES and conversation.hear_file(note.path):
            new.append(note)
            _unheard(conversation, note.path, note.outdated)
    if not new:
        return ""
    from memls.delivery.wording import brought
    from memls.hook.unverified import remarks_on
    from memls.usage.counts import count_given

    count_given((note.path for note in new), "brought")
    return brought(new, conversation.folder, remarks_on(note.path for note in new))
