"""A task of a runner, such as `npm run build` or `make test`."""

from collections.abc import Iterator

from memls.drift.claims import Cited, ClaimKind, Setting, around
from memls.drift.code_names import line_of_word
from memls.drift.literals import fit_to_show
from memls.drift.manifests import requirements_in
from memls.drift.note_text import NoteText
from memls.drift.runners import RUNNERS, Runner, declared
from memls.drift.tracing import is_aside, last_loss, nearest_the_root, once_per_history
from memls.model.history import History, Loss
from memls.text.edits import Edit
from memls.text.patterns import regex

_OPTIONS = r"(?: (?:-[CFw]|--filter|--prefix|--dir|--cwd|--workspace|workspace)[ =]\S++| -[rs]| -j\d*+){0,3}+"
_OWN_COMMANDS = (
    r"(?:install|i|add|remove|update|upgrade|exec|dlx|run|create|init|audit|publish|pack|link|why)(?![\w:-])"
)
_SPELLINGS = {
    "npm run": rf"(?:npm|pnpm|yarn|bun){_OPTIONS} run(?:-script)?{_OPTIONS}|(?:pnpm|yarn){_OPTIONS}(?! {_OWN_COMMANDS})"
    rf"|bun(?! (?:{_OWN_COMMANDS}|(?:test|build|x)(?![\w:-])))|npm(?= (?:test|start)(?![\w:-]))",
    "make": rf"make{_OPTIONS}",
    "mise run": "mise r(?:un)?",
    "composer run": rf"composer(?: run(?:-script)?|(?! {_OWN_COMMANDS}))",
    "hatch run": r"hatch run(?: [\w.-]++:)?",
    "rake": "rake|rails",
    "cargo run --bin": r"cargo (?:run|build|install)(?: [\w=,./-]++){0,6}? --bin",
    "cargo test --test": r"cargo (?:test|nextest run)(?: [\w=,./-]++){0,6}? --test",
    "cargo": r"cargo(?! (?:run|build|install|test|nextest)(?![\w-]))",
}
_CALL = regex(
    rf"(?<![\w.-])(?:{'|'.join(f'({_SPELLINGS.get(command, command)})' for command in RUNNERS)})"
    r"(?: +|(?<=:))(?P<task>\w(?:[\w:./-]*\w)?+)(?![:./-]?[*{<$=\[])"
)
_COMMANDS = list(RUNNERS)
_PLAIN = ("npm run", "make")
_INCLUDE = regex(r"(?m)^(?:-?include |%:|\$\(.*\):)")
_TASK_FILES = {
    "mise run": ("tasks/{}", "mise-tasks/{}", ".mise-tasks/{}"),
    "cargo run --bin": ("src/bin/{}.rs", "src/bin/{}/main.rs"),
    "cargo test --test": ("tests/{}.rs", "tests/{}/main.rs"),
}
"""The files that are tasks without being declared."""


class Tasks(ClaimKind):
    name = "task"

    def cited_in(self, note: NoteText) -> Iterator[Cited]:
        for start, end in (*note.code_spans, *(block[:2] for block in note.code_blocks)):
            for found in _CALL.finditer(note.text, start, end):
                command = next(command for command, call in zip(_COMMANDS, found.groups(), strict=False) if call)
                setting: Setting = "span" if note.passage_at(start) else "block"
                yield Cited(self.name, f"{command} {found['task']}", *found.span(), setting)

    def loss(self, cited: Cited, history: History) -> Loss | None:
        return _loss(history, cited.name)

    def held_at(self, commit: str, cited: Cited, loss: Loss, history: History) -> bool:
        runner, task = _parts(cited.name)
        if not runner.files.search(loss.old_path):
            return history.had_path(commit, loss.old_path)
        files = dict.fromkeys((loss.old_path, *_files(history, runner)))
        return any(task in (declared(runner, history.text(path, commit)) or ()) for path in files)

    def correction(self, cited: Cited, loss: Loss) -> Edit | None:
        return Edit(cited.end - len(_parts(cited.name)[1]), cited.end, loss.new) if loss.new else None


def was_never_declared(note: NoteText, cited: Cited, history: History) -> bool:
    """Only these spellings cannot be a runner's own command, and only these files declare all their tasks by name."""
    runner = _parts(cited.name)[0]
    is_plain = note.text[cited.start : cited.end] in (cited.name, f"p{cited.name}") and runner.command in _PLAIN
    has_includes = any(_INCLUDE.search(history.text(path)) for path in _files(history, runner)) if is_plain else True
    is_declared = has_includes or not _files(history, runner) or _can_be_run(history, cited.name)
    return not is_declared and not _loss(history, cited.name)


def _parts(call: str) -> tuple[Runner, str]:
    command, _, task = call.rpartition(" ")
    return RUNNERS[command], task


@once_per_history
def _loss(history: History, call: str) -> Loss | None:
    runner, task = _parts(call)
    if _can_be_run(history, call):
        return None
    deleted = nearest_the_root(filter(runner.files.search, history.lost_files))
    files = [path for path in (*_files(history, runner), *deleted) if not is_aside(path)]
    word = task.rpartition(":")[2]
    loss = last_loss(history, files, call, lambda _, text: word in text and task in (declared(runner, text) or ()))
    if loss:
        return _with_new_name(history, runner, task, loss)
    return next((lost._replace(new="") for lost in map(history.lost_path, _task_files(call)) if lost), None)


def _can_be_run(history: History, call: str) -> bool:
    """Whether today's code has the task, or may have it. In a monorepo, any package will do."""
    runner, task = _parts(call)
    if (names := _names(history, runner)) is None or task in names:
        return True
    match runner.command:
        case "make":
            patterns = (name.partition("%") for name in names if "%" in name and name != "%")
            return any(task.startswith(start) and task.endswith(end) for start, _, end in patterns)
        case "task" | "just":
            # An included file's tasks get its name before theirs.
            return task.partition(":")[2].lstrip(":") in names
        case "npm run":
            # pnpm, yarn and bun also run the program of a dependency.
            return task in requirements_in("package.json", history.text("package.json"))
    return any(map(history.has_path, _task_files(call)))


def _task_files(call: str) -> list[str]:
    runner, task = _parts(call)
    return [form.format(task.replace(":", "/")) for form in _TASK_FILES.get(runner.command, ())]


@once_per_history
def _files(history: History, runner: Runner) -> list[str]:
    return nearest_the_root(filter(runner.files.search, history.files))


@once_per_history
def _names(history: History, runner: Runner) -> set[str] | None:
    """None if one of the project's files cannot be read."""
    tables = {path: declared(runner, history.text(path)) for path in _files(history, runner)}
    if any(tasks is None and "/" not in path for path, tasks in tables.items()):
        return None
    return {name for tasks in tables.values() for name in tasks or ()}


def _with_new_name(history: History, runner: Runner, task: str, loss: Loss) -> Loss:
    """It was renamed if the change added one task that does just the same."""
    before, after = (declared(runner, text) or {} for text in around(history, loss))
    recipe = before.get(task, "").strip()
    renamed = [name for name in after.keys() - before.keys() if recipe and after[name].strip() == recipe]
    today = history.text(loss.old_path)
    if len(renamed) != 1 or renamed[0] not in (declared(runner, today) or ()) or not fit_to_show("", renamed[0]):
        return loss
    return loss._replace(new=renamed[0], place=f"{loss.old_path}:{line_of_word(today, renamed[0]) or 1}")
