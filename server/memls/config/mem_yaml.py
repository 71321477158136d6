"""Reading mem-router's `.mem.yaml`."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field

from memls.config.toml_file import folder_help, invalid, outside_message, syntax_help
from memls.model.bases import BaseSpec, PathStyle, SchemaReference
from memls.model.finding import Finding
from memls.model.host import ALLOW_HELP
from memls.syntax.document import Field
from memls.syntax.frontmatter import duplicate_keys
from memls.syntax.yaml_tree import YamlError, read_yaml
from memls.system.folders import located
from memls.text import paths
from memls.text.lines import line_end

_STYLES: tuple[PathStyle, ...] = ("directory", "dotted")


@dataclass
class MemYaml:
    path: str
    text: str
    may_name: Callable[[str], bool]
    bases: list[BaseSpec] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    outside: list[Finding] = field(default_factory=list)
    """The places that wait for the user's leave. They are no mistake, so the other bases stay open."""

    def is_in_reach(self, place: Field) -> bool:
        if self.may_name(_located(self, place.text.strip())):
            return True
        span = place.start, line_end(self.text, place.start)
        self.outside.append(invalid(self.path, span, outside_message(place.text), ALLOW_HELP))
        return False

    def report(self, place: Field, message: str, help: str) -> None:
        start = place.start if place.text else place.key_start
        self.findings.append(invalid(self.path, (start, line_end(self.text, start)), message, help))


def read_mem_yaml(path: str, text: str, may_name: Callable[[str], bool]) -> MemYaml:
    config = MemYaml(path, text, may_name)
    try:
        root = read_yaml(text) or Field("", 0, 0, 0, "")
    except YamlError as error:
        start = min(error.offset, max(0, len(text.rstrip()) - 1))
        help = "Indent with spaces, not tabs" if text.startswith("\t", start) else syntax_help(text, start)
        config.findings.append(invalid(path, (start, line_end(text, start)), f"This is not valid YAML: {error}", help))
        return config
    config.findings += [invalid(path, flaw[:2], flaw.message, "Keep one") for flaw in duplicate_keys(root)]
    version, bases = root.child("version"), root.child("bases")
    if version is None or version.text not in ("1", "1.0"):
        config.report(version or root, "`version` must be 1", "Write `version: 1`")
    if bases is None or bases.kind != "list" or not bases.children:
        config.report(
            bases or root, "`bases` must be a list of at least one base", "List your knowledge bases under it"
        )
        return config
    for base in bases.children:
        if spec := _base(config, base):
            config.bases.append(spec)
    return config


def _base(config: MemYaml, base: Field) -> BaseSpec | None:
    def text(key: str) -> str:
        return found.text.strip() if (found := base.child(key)) else ""

    for key in ("name", "description", "root"):
        if not text(key):
            config.report(base.child(key) or base, f"This base has no `{key}`", "Give it one")
    if (skill := base.child("skill")) and not text("skill"):
        config.report(skill, "`skill` is empty", "Name a skill, or remove the key")
    style = next((style for style in _STYLES if style == text("path_style").lower()), None)
    if (written := base.child("path_style")) and style is None:
        config.report(written, f"`{written.text}` is not a path style", "Use `directory` or `dotted`")
    references = _references(config, base)
    if not text("name") or not text("root"):
        return None
    if any(other.name == text("name") for other in config.bases):
        config.report(base.child("name") or base, f"Two bases are named `{text('name')}`", "Rename one")
        return None
    root = _located(config, text("root"))
    if not os.path.isdir(root):
        config.report(base.child("root") or base, f"The root `{text('root')}` does not exist", folder_help(root))
        return None
    schemas = base.child("schemas")
    listed = schemas.children if schemas else ()
    places = [base.child("root"), *(schema.child("path") for schema in listed)]
    # Each is asked, so that one confirmation covers them all.
    if [place for place in places if place and place.text and not config.is_in_reach(place)]:
        return None
    aliases = tuple(alias.text for alias in found.items) if (found := base.child("aliases")) else ()
    return BaseSpec(text("name"), text("description"), root, config.path, style, text("skill"), aliases, references)


def _references(config: MemYaml, base: Field) -> tuple[SchemaReference, ...]:
    schemas = base.child("schemas")
    if schemas is None or schemas.kind != "list" or not schemas.children:
        config.report(schemas or base, "`schemas` must be a list of at least one schema", "Write `schemas: [name]`")
        return ()
    references = []
    for item in schemas.children:
        name, path = item.child("name") or item, item.child("path")
        if name.text:
            place = _located(config, path.text) if path and path.text else ""
            references.append(SchemaReference(name.text, place, name.start, name.end))
        else:
            config.report(item, "This schema has no name", "Give it one")
    return tuple(references)


def _located(config: MemYaml, written: str) -> str:
    return located(paths.parent(config.path), os.path.expandvars(written).replace("\\", "/"))
