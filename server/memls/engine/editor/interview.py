"""An editor's prompts, one question at a time. The editor only shows each question and sends back the answer."""

import os
from collections.abc import Iterator
from typing import Literal, NamedTuple, NotRequired, TypedDict, cast

from memls.changes.wiki.new_page import open_fields
from memls.compare.closest import closest
from memls.compare.similarity import content_of
from memls.engine.commands.query import Call
from memls.engine.commands.requests import signature_of
from memls.engine.editor.corrections import correction_of
from memls.engine.editor.typed_texts import TypedTexts
from memls.engine.workspace.routing import route, store_and_node
from memls.engine.workspace.selection import find_entry, instructions_at, reach_everything, shown, shown_store
from memls.model.bases import PLACEHOLDER
from memls.model.entry import Entry
from memls.model.errors import Refusal
from memls.model.remedy import Remedy
from memls.model.results import OpenField
from memls.operations.base.command import Command
from memls.operations.base.prompts import (
    Answers,
    AskAboutEntry,
    AskCorrection,
    AskEntry,
    AskFields,
    AskListed,
    AskLongText,
    AskOtherStore,
    AskPath,
    AskStore,
    AskText,
    Choose,
    Option,
    Prompt,
    TakeFromEditor,
    is_usable,
)
from memls.operations.wiki.questions import START_FROM, correction_prompts
from memls.queries.inventory import listed_entries, safe_summary, vocabulary
from memls.safety.secrets import mask_secrets
from memls.store.store import Store

ASK_AGAIN = "?ask"
"""The answer that lists the arguments to ask for first, whether or not the command would."""

IS_SETTLED = "?settled"
"""The answer that says that all else has been asked, so that a question that was left blank does not come again."""
LEFT_OUT = "?left out"
"""The answer that lists the fields to ask for."""
GIVEN_FIELDS = "?fields"
"""The answer that holds the fields that were given before those."""


class PickItem(TypedDict):
    label: str
    description: str
    detail: str
    sets: dict[str, object]
    """What choosing it adds to the answers."""


class EditorQuestion(TypedDict):
    kind: Literal["pick", "text", "path", "files", "selection", "clipboard"]
    key: str
    prompt: str
    choices: NotRequired[list[PickItem]]
    takes_other: NotRequired[bool]
    """The user may type a value that is not among the choices."""
    is_optional: NotRequired[bool]
    initial: NotRequired[str]
    takes_selection: NotRequired[bool]
    is_long: NotRequired[bool]
    """The text may have several paragraphs."""
    beside: NotRequired[str]


class InterviewStep(TypedDict):
    title: str
    answers: dict[str, object]
    question: EditorQuestion | None
    """None once `answers` holds the command's arguments."""


class OpenFile(NamedTuple):
    path: str = ""
    is_taken: bool = False
    """Whether it is taken without asking where it fits. Otherwise it is offered first."""


class Interview:
    def __init__(
        self, call: Call, command: type[Command], answers: Answers, typed: TypedTexts, open_file: OpenFile
    ) -> None:
        self._call = call
        self._command = command
        self._answers = dict(answers)
        self._typed = typed
        self._open_file, self._takes_open_file = open_file

    def next_step(self) -> InterviewStep:
        self._typed.keep(self._command.name, self._subject(), self._answers)
        while prompt := next((asked for asked in self._prompts() if asked.key not in self._answers), None):
            if question := self._question(prompt):
                return {"title": self._command.title_for(self._answers), "answers": self._answers, "question": question}
        arguments = {key: value for key, value in self._answers.items() if not key.startswith("?") and value != ""}
        return {"title": self._command.title_for(arguments), "answers": arguments, "question": None}

    def _prompts(self) -> Iterator[Prompt]:
        usual = list(self._command.prompts(self._answers))
        known = {**self._typed.prompts(self._command.name), **{prompt.key: prompt for prompt in usual}}
        known.setdefault("fields", AskFields())
        again = self._answers.get(ASK_AGAIN)
        for parameter in signature_of(self._command, "editor").parameters:
            key, question = parameter.name, parameter.help.removesuffix(".")
            if isinstance(again, list) and key in again:
                by_kind = {"entry": AskEntry(key, question, is_usable), "store": AskStore(key)}
                yield known.get(key) or by_kind.get(parameter.argument.kind) or AskText(key, question)
        yield from () if self._answers.get(IS_SETTLED) else usual

    def _question(self, prompt: Prompt) -> EditorQuestion | None:
        """None if the prompt needs no asking, and has been answered here."""
        key = prompt.key
        match prompt:
            case AskEntry():
                return self._entry(prompt)
            case AskAboutEntry():
                return self._about_entry(prompt)
            case AskStore():
                return self._store(prompt)
            case AskOtherStore():
                return self._other_store(prompt)
            case AskListed():
                return self._listed(prompt)
            case AskFields():
                return self._fields(prompt)
            case Choose():
                choices = self._choices(key, prompt.options)
                is_moot = len(choices) == 1 and choices[0]["sets"].keys() == {key}
                return self._answer(prompt, choices[0]["label"]) if is_moot else _pick(prompt, choices)
            case AskCorrection():
                return self._correction()
        return self._typed_question(prompt)

    def _typed_question(self, prompt: Prompt) -> EditorQuestion:
        key, text = prompt.key, prompt.question
        match prompt:
            case AskLongText():
                remembered = self._typed.ask(self._command.name, self._subject(), prompt)
                initial = (prompt if START_FROM in self._answers else remembered).initial
                return EditorQuestion(
                    kind="text", key=key, prompt=text, initial=initial, is_long=True, beside=prompt.beside
                )
            case AskText():
                return EditorQuestion(
                    kind="text",
                    key=key,
                    prompt=text,
                    is_optional=prompt.is_optional,
                    initial=self._typed.ask(self._command.name, self._subject(), prompt).initial,
                    takes_selection=prompt.takes_selection,
                )
            case AskPath():
                initial = shown(prompt.initial, self._call.folder) if os.path.isabs(prompt.initial) else prompt.initial
                return EditorQuestion(kind="path", key=key, prompt=text, initial=initial)
        assert isinstance(prompt, TakeFromEditor)
        return EditorQuestion(kind=prompt.source, key=key, prompt=text)

    def _entry(self, prompt: AskEntry) -> EditorQuestion | None:
        named, settled = self._named_entries(), self._settled_store()
        fitting = [
            (store, entry)
            for store in ([settled] if settled else self._call.workspace.stores)
            for entry in listed_entries(store)
            if entry.path not in named.values() and prompt.fits(store, entry)
        ]
        # After a first entry, the likeliest second one is the most like it.
        first = self._first_entry()
        alike = dict(closest(first[0], content_of(first[1]), len(fitting) + 1, floor=0)) if first else {}
        fitting.sort(key=lambda pair: (-alike.get(pair[1].path, 0), pair[1].path != self._open_file))
        options = self._choices(prompt.key, prompt.instead)
        if not (fitting or options):
            raise Refusal("not-found", f"No entry here fits “{self._command.title_in_menus}”.")
        if self._takes_open_file and not named and fitting and fitting[0][1].path == self._open_file:
            return self._answer(prompt, self._open_file)
        return _pick(prompt, [*options, *(self._entry_choice(prompt.key, store, entry) for store, entry in fitting)])

    def _about_entry(self, prompt: AskAboutEntry) -> EditorQuestion | None:
        first = self._first_entry()
        choices = [_choice(prompt.key, option) for option in prompt.options(*first)] if first else []
        return _pick(prompt, choices) if choices else self._answer(prompt, "")

    def _choices(self, key: str, options: tuple[Option, ...]) -> list[PickItem]:
        first = self._first_entry()
        return [_choice(key, option) for option in options if not first or option.fits(*first)]

    def _entry_choice(self, key: str, store: Store, entry: Entry) -> PickItem:
        states = filter(None, (shown(entry.path, self._call.folder), entry.facts.retired or entry.facts.trust))
        return {
            "label": mask_secrets(entry.title),
            "description": " · ".join(states),
            "detail": safe_summary(store, entry),
            "sets": {key: entry.path},
        }

    def _store(self, prompt: AskStore) -> EditorQuestion | None:
        workspace = self._call.workspace
        fitting = list(filter(prompt.fits, workspace.stores))
        around = workspace.store_for(self._open_file) if self._open_file else None
        if self._takes_open_file and around and around in fitting:
            return self._answer(prompt, around.root)
        if not fitting and prompt.otherwise and not prompt.fits(route(workspace, self._call.folder, "")):
            raise prompt.otherwise
        if len(fitting) < 2:
            # With none, the operation makes a store or says why it cannot.
            return self._answer(prompt, fitting[0].root if fitting else "")
        return self._pick_store(prompt, sorted(fitting, key=lambda store: store is not around))

    def _other_store(self, prompt: AskOtherStore) -> EditorQuestion:
        settled = self._settled_store()
        reach_everything(self._call.workspace, self._call.folder)
        assert settled
        others = [store for store in self._call.workspace.stores if store.root != settled.root]
        question = self._pick_store(prompt, [other for other in others if prompt.fits(settled, other)])
        for path in (
            path for store in instructions_at(self._call.workspace, self._call.folder) for path in store.documents()
        ):
            name = shown(path, self._call.folder)
            question["choices"].append(
                PickItem(label=name, description="instructions", detail="", sets={prompt.key: path})
            )
        if not question["choices"]:
            raise Refusal("not-found", "There is no other store in reach.", Remedy("create one", command="init"))
        return question

    def _pick_store(self, prompt: Prompt, stores: list[Store]) -> EditorQuestion:
        names = [(self._call.workspace.name_of(store), shown_store(store, self._call.folder)) for store in stores]
        choices = [
            PickItem(label=name, description=f"{place} · {store.layout.name}", detail="", sets={prompt.key: store.root})
            for store, (name, place) in zip(stores, names, strict=True)
        ]
        return _pick(prompt, choices)

    def _listed(self, prompt: AskListed) -> EditorQuestion | None:
        if isinstance(pattern := self._answers.get("?pattern"), str) and prompt.listing == "nodes":
            return EditorQuestion(kind="text", key=prompt.key, prompt="Fill in each placeholder", initial=pattern)
        store = self._settled_store()
        values = vocabulary(store)[prompt.listing] if store else []
        more = prompt.in_a_wiki if store and store.layout.is_wiki else ()
        if not (options := [*map(Option, values), *more]):
            return self._answer(prompt, "")
        automatic = PickItem(label="Let memls choose", description="", detail="", sets={prompt.key: ""})
        is_closed = store and prompt.key in store.layout.choices and not store.layout.open_choices
        choices = [_choice(prompt.key, option) for option in options]
        if prompt.listing == "nodes":
            # Several nodes may fit a text equally well, so memls cannot promise to choose.
            choices = [{**choice, "sets": _node_answer(prompt.key, choice["label"])} for choice in choices]
        else:
            choices.insert(0, automatic)
        return {**_pick(prompt, choices), "takes_other": not is_closed}

    def _fields(self, prompt: AskFields) -> EditorQuestion | None:
        """Ask for one field at a time. The answers are gathered into one argument after the last."""
        store, topic = self._settled_store(), str(self._answers.get("topic", ""))
        first, fields = self._first_entry(), list[OpenField]()
        if LEFT_OUT in self._answers:
            fields = cast(list[OpenField], self._answers[LEFT_OUT])
        elif store and store.layout.is_wiki and (not first or prompt.fits(*first)):
            fields = open_fields(store, topic, prompt.is_answer)
        keys = {f"?field {field['key']}": field for field in fields}
        for key, field in keys.items():
            if key not in self._answers:
                return self._question(AskText(key, mask_secrets(field["question"]), is_optional=True))
        given = [f"{field['key']}={self._answers[key]}" for key, field in keys.items() if self._answers[key]]
        self._answers[prompt.key] = [*cast(list[str], self._answers.get(GIVEN_FIELDS, [])), *given] or ""
        return None

    def _correction(self) -> EditorQuestion | None:
        workspace, store = self._call.workspace, self._settled_store()
        found = {
            key: find_entry(workspace, self._call.folder, written, store)[1]
            for key, written in self._named_entries().items()
        }
        assert store
        has_writer = bool(workspace.discovery.user.writer)
        correction = correction_of(store, found["into"], found.get("raw"), self._answers, has_writer)
        prompts = correction_prompts(correction, self._answers)
        return self._question(next(prompt for prompt in prompts if prompt.key not in self._answers))

    def _answer(self, prompt: Prompt, value: str) -> EditorQuestion | None:
        self._answers[prompt.key] = value
        return None

    def _named_entries(self) -> dict[str, str]:
        keys = (prompt.key for prompt in self._command.prompts(self._answers) if isinstance(prompt, AskEntry))
        given = ((key, self._answers.get(key)) for key in keys)
        firsts = ((key, value[0] if isinstance(value, list) and value else value) for key, value in given)
        return {key: value for key, value in firsts if isinstance(value, str) and value}

    def _subject(self) -> str:
        first = next(iter(self._named_entries().values()), "")
        return f"{self._answers.get('into')}#{section}" if (section := self._answers.get("section")) else first

    def _first_entry(self) -> tuple[Store, Entry] | None:
        for written in self._named_entries().values():
            store, path = find_entry(
                self._call.workspace, self._call.folder, written, self._settled_store(), partial=True
            )
            return store, store.entry(path)
        return None

    def _settled_store(self) -> Store | None:
        workspace, folder = self._call.workspace, self._call.folder
        named = self._answers.get("store")
        store = store_and_node(workspace, folder, named)[0] if named and isinstance(named, str) else None
        for written in self._named_entries().values():
            store = store or find_entry(workspace, folder, written, None, partial=True)[0]
        return store


def _pick(prompt: Prompt, choices: list[PickItem]) -> EditorQuestion:
    return EditorQuestion(kind="pick", key=prompt.key, prompt=prompt.question, choices=choices)


def _node_answer(key: str, route: str) -> dict[str, object]:
    return {"?pattern" if PLACEHOLDER.search(route) or "*" in route else key: route}


def _choice(key: str, option: Option) -> PickItem:
    return PickItem(label=option.label, description="", detail=option.detail, sets={key: option.label, **option.sets})
