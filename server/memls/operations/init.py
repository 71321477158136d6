"""Create what a store lacks, and nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from memls.changes.content import ignore_in_git, scaffold
from memls.changes.draft import Draft
from memls.layouts import LAYOUTS
from memls.layouts.scope import TIERS, Scope
from memls.model.arguments import Argument
from memls.model.errors import Refusal
from memls.model.layout import appended
from memls.model.plan import Plan
from memls.model.remedy import Remedy
from memls.operations.base.operation import Operation
from memls.operations.base.prompts import Answers, AskPath, AskText, Choose, Option, Prompt
from memls.syntax.document import Field
from memls.syntax.fields import extend_list, quoted, yaml_value
from memls.syntax.markdown import parse
from memls.syntax.yaml_tree import YamlError, read_yaml
from memls.text import paths
from memls.text.prose import slugify

_OFFERED = {name: layout for name, layout in LAYOUTS.items() if layout.description}
_TIER_MEANINGS = {
    "home": "You, in every project",
    "project-local": "You, in this project",
    "project-shared": "Everyone on this project",
}
_SCHEMA = """\
version: 1.0
variables:
  topic: {values: ["*"], default: inbox}
schema:
  "{{topic}}":
    description: One note for each topic
    dynamic_child: true
"""


@dataclass(frozen=True, kw_only=True)
class Init(Operation):
    """Create a store in DIR, or a scope by name. Existing files are left alone."""

    name = "init"
    title_in_menus = "Create Store"
    effect = "adds"
    words = ("layout",)

    path: Annotated[str, Argument("The store's folder.", "path", is_positional=True, metavar="DIR")] = ""
    layout: Annotated[str, Argument("How the store is laid out.", choices=tuple(_OFFERED))] = ""
    scope: Annotated[str, Argument("The name of a scope to create, in place of a folder.", metavar="NAME")] = ""
    tier: Annotated[str, Argument("Who a scope is for. Default: home.", choices=tuple(TIERS))] = ""
    config: str = ""
    """The `.memls.toml` or `.mem.yaml` in which to declare the store, if it would not be recognised otherwise."""

    @classmethod
    def prompts(cls, answers: Answers) -> Iterator[Prompt]:
        yield Choose(
            "layout", "Which layout?", tuple(Option(name, layout.description) for name, layout in _OFFERED.items())
        )
        layout = _OFFERED.get(str(answers.get("layout")))
        if layout is Scope and "path" not in answers:
            yield AskText("scope", "The scope's name")
            yield Choose("tier", "Who is it for?", tuple(Option(*pair) for pair in _TIER_MEANINGS.items()))
        else:
            yield AskPath("path", "The store's folder", layout.usual_folder if layout else "")

    def plan(self, draft: Draft) -> Plan:
        store = draft.original
        scaffold(draft)
        ignore_in_git(draft)
        if self.config:
            keeper = paths.join(store.root, ".gitkeep")
            if not store.files and not draft.steps() and not draft.exists(keeper):
                draft.create(keeper, "")
            draft.allow(self.config)
            (_declare_base if self.config.endswith(".yaml") else _declare_store)(draft, self.config)
        return draft.plan(f"Create the {store.layout.name} store {paths.name(store.root)}", store.layout.index)


def _declare_store(draft: Draft, config: str) -> None:
    store = draft.original
    folder = quoted(paths.relative(store.root, paths.parent(config)))
    table = f'[[store]]\npath = {folder}\nlayout = "{store.layout.name}"\n'
    table += "require-trust = true\n" if store.layout.has_trust and not store.documents() else ""
    if draft.exists(config):
        draft.edit(config, [appended(parse(draft.text(config)), table, gap=True)])
    else:
        draft.create(config, table)


def _declare_base(draft: Draft, config: str) -> None:
    root, folder = draft.original.root, paths.parent(config)
    name = slugify(paths.name(root), "notes")
    fields = {"name": name, "description": f"Notes kept in {name}", "root": paths.relative(root, folder)}
    lines = [*(f"{key}: {yaml_value(value)}" for key, value in fields.items()), f"schemas: {yaml_value([name])}"]
    if draft.exists(config):
        text, item = draft.text(config), f"{yaml_value(fields)[:-1]}, {lines[-1]}}}"
        draft.edit(config, extend_list(parse(text), _bases_without(text, name), item))
    else:
        draft.create(config, "version: 1\nbases:\n  - " + "\n    ".join(lines) + "\n")
    if not draft.exists(schema := paths.join(folder, "schemas", name, "schema.yaml")):
        draft.allow(paths.parent(schema))
        draft.create(schema, _SCHEMA)
    draft.note("Memories are routed by a base's description, so say in .mem.yaml what this one is for.")


def _bases_without(text: str, name: str) -> Field:
    try:
        root = read_yaml(text)
    except YamlError:
        root = None
    bases = root.child("bases") if root else None
    if bases is None or bases.kind != "list" or not bases.children:
        raise Refusal(
            "unreadable",
            ".mem.yaml has no list of bases to add to. Repair it first.",
            Remedy("see what is wrong", command="check"),
        )
    if any((known := base.child("name")) and known.text == name for base in bases.children):
        raise Refusal(
            "exists", f".mem.yaml already has a base named {name}. Create its root, or choose another folder."
        )
    return bases
