"""What the user typed for a command that has not been carried out. The next try starts from it."""

from collections import defaultdict
from dataclasses import replace

from memls.operations.base.prompts import Answers, AskText


class TypedTexts:
    def __init__(self) -> None:
        self._asked: dict[str, dict[str, AskText]] = defaultdict(dict)

    def ask(self, command: str, prompt: AskText) -> AskText:
        """The prompt, starting from its last answer."""
        earlier = self._asked[command].get(prompt.key, prompt)
        self._asked[command][prompt.key] = prompt = replace(prompt, initial=earlier.initial)
        return prompt

    def keep(self, command: str, answers: Answers) -> None:
        asked = self._asked[command]
        for key, prompt in asked.items():
            # Several lines came from a selection, which is still there, and would not fit in a prompt.
            if isinstance(text := answers.get(key), str) and "\n" not in text:
                asked[key] = replace(prompt, initial=text)

    def prompts(self, command: str) -> dict[str, AskText]:
        return self._asked[command]

    def forget(self, command: str) -> None:
        self._asked.pop(command, None)
