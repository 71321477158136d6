"""Keeping what the user typed, so that a refusal or a discarded preview loses none of it."""

from collections import defaultdict
from dataclasses import replace

from memls.operations.base.prompts import Answers, AskLongText, AskText


class TypedTexts:
    """What the user typed for a command that has not been carried out. The next try starts from it."""

    def __init__(self) -> None:
        self._asked: dict[str, dict[str, AskText]] = defaultdict(dict)
        self._texts: dict[str, dict[tuple[str, str], str]] = defaultdict(dict)

    def ask(self, command: str, entry: str, prompt: AskText) -> AskText:
        """The prompt, starting from its last answer about the same entry, if the command has named one."""
        self._asked[command][prompt.key] = prompt
        return replace(prompt, initial=self._texts[command].get((entry, prompt.key), prompt.initial))

    def keep(self, command: str, entry: str, answers: Answers) -> None:
        for key, prompt in self._asked[command].items():
            # Several lines for a short prompt came from a selection, which is still there.
            if isinstance(text := answers.get(key), str) and ("\n" not in text or isinstance(prompt, AskLongText)):
                self._texts[command][entry, key] = text

    def prompts(self, command: str) -> dict[str, AskText]:
        return self._asked[command]

    def forget(self, command: str) -> None:
        self._asked.pop(command, None)
        self._texts.pop(command, None)
