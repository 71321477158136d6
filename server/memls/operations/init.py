"""Create what a store lacks, and nothing else."""

from dataclasses import dataclass

from memls.changes.content import ignore_in_git, scaffold
from memls.changes.draft import Draft
from memls.model.errors import Refusal
from memls.model.layout import appended
from memls.model.plan import Plan
from memls.operations.operation import Operation
from memls.syntax.document import Field
from memls.syntax.fields import extend_list, quoted, yaml_value
from memls.syntax.markdown import parse
from memls.text import paths
from memls.text.prose import slugify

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
    name = "init"

    config: str = ""
    """The `.memls.toml` or `.mem.yaml` in which to declare a store that its files alone would not reveal."""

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
    from memls.syntax.yaml_tree import YamlError, read_yaml

    try:
        root = read_yaml(text)
    except YamlError:
        root = None
    bases = root.child("bases") if root else None
    if bases is None or bases.kind != "list" or not bases.children:
        raise Refusal(".mem.yaml has no list of bases to add to. Repair it first; `memls check` says how.")
    if any((known := base.child("name")) and known.text == name for base in bases.children):
        raise Refusal(f".mem.yaml already has a base named {name}. Create its root, or choose another folder.")
    return bases
