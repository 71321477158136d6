"""Resolving a base's schemas, with composition, into one list of nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from memls.config.toml_file import MAX_BYTES
from memls.model.bases import PLACEHOLDER, BaseSpec, Node, PathStyle, Variable
from memls.model.finding import Finding
from memls.model.host import Host, Unreadable, files_under
from memls.syntax.document import Field
from memls.syntax.yaml_tree import YamlError, read_yaml
from memls.text import paths

MAX_NODES = 10_000
MAX_COMPOSITION = 16


class _Unresolvable(Exception):
    pass


def resolve_base(host: Host, base: BaseSpec, folders: Sequence[str]) -> tuple[BaseSpec, list[Finding]]:
    """The base with its nodes and its path style, and a finding for each schema that does not resolve."""
    resolver = _Resolver(host, [paths.join(paths.parent(base.config), "schemas"), *folders])
    nodes: list[Node] = []
    findings = []
    for name, path, start, end in base.references:
        try:
            nodes += resolver.nodes(name, path)
        except _Unresolvable as reason:
            message = f"The schema `{name}` does not resolve: {reason}"
            help = "Nothing is written to this base until it does"
            findings.append(Finding(base.config, start, end, "schema-drift", "warning", message, help))
    problem = base.problem or (findings[0].message if findings else "")
    style = base.path_style or _inferred_style(host, base.root)
    return replace(base, nodes=tuple(nodes), problem=problem, path_style=style), findings


def _inferred_style(host: Host, root: str) -> PathStyle:
    notes = (paths.relative(path, root) for path in islice(files_under(host, root), 5000) if paths.is_markdown(path))
    balance = sum(-1 if "/" in note else "." in paths.stem(note) for note in notes)
    return "dotted" if balance > 0 else "directory"


class _Resolver:
    def __init__(self, host: Host, folders: list[str]) -> None:
        self.host = host
        self.folders = folders
        self._read: dict[str, Field] = {}
        self._visits = 0

    def nodes(self, name: str, path: str) -> list[Node]:
        self._visits = 0
        return list(self._mount(self._find(name, path, ()), (), (), {}, ()))

    def _find(self, name: str, path: str, beside: Sequence[str]) -> str:
        if not path and (not name or name.startswith(".") or "/" in name or "\\" in name):
            raise _Unresolvable(f"`{name}` is not a schema's name")
        places = [path, f"{path}/schema.yaml", f"{path}/{name}/schema.yaml"] if path else []
        places = places or [paths.join(folder, name, "schema.yaml") for folder in (*beside, *self.folders)]
        for place in places:
            if self.host.listing(paths.parent(place)).get(paths.name(place)) == "file":
                return place
        raise _Unresolvable(f"there is no `{name}/schema.yaml`")

    def _load(self, path: str) -> Field:
        if path not in self._read:
            try:
                root = read_yaml(self.host.read(path, MAX_BYTES))
            except (Unreadable, YamlError) as error:
                raise _Unresolvable(f"`{_label(path)}` cannot be read ({error})") from None
            if root is None or not (tree := root.child("schema")) or tree.kind != "map":
                raise _Unresolvable(f"`{_label(path)}` has no `schema` tree")
            self._read[path] = root
        return self._read[path]

    def _mount(
        self,
        path: str,
        above: tuple[str, ...],
        inherited: tuple[Variable, ...],
        given: dict[str, str],
        chain: tuple[str, ...],
    ) -> Iterator[Node]:
        """The nodes of the schema at `path` below the segments `above`, with its variables set as `given`."""
        self._visits += 1
        if path in chain or len(chain) > MAX_COMPOSITION:
            raise _Unresolvable(f"`{_label(path)}` includes itself, or nests too deep")
        root, folder = self._load(path), paths.parent(path)
        text = self.host.read(path, MAX_BYTES)
        own = [_variable(text, field, given) for field in _children(root, "variables")]
        variables = tuple({variable.name: variable for variable in (*own, *inherited)}.values())
        extension = _text(root.child("output"), "file_extension").lstrip(".") or "md"

        def filled(written: str) -> str:
            return PLACEHOLDER.sub(lambda found: given.get(found[1], found[0]), written)

        def walk(fields: Sequence[Field], parents: tuple[str, ...]) -> Iterator[Node]:
            for field in fields:
                self._visits += 1
                if self._visits > MAX_NODES:
                    raise _Unresolvable(f"it has more than {MAX_NODES:,} nodes")
                segments = (*parents, *filled(_key(text, field)).split("/"))
                template = paths.join(folder, paths.name(_text(field, "template") or "default") + ".md.jinja")
                dynamic = field.child("dynamic_child")
                is_open = dynamic is not None and dynamic.text.lower() not in ("false", "no")
                described, policy = _text(field, "description"), _words(field.child("insertion_policy"))
                yield Node(paths.name(folder), segments, described, policy, template, extension, variables, is_open)
                yield from walk(_children(field, "children"), segments)
                if not (mounts := field.child("children_from")):
                    continue
                for mount in mounts.items:
                    values = {_key(text, value): filled(value.text) for value in _children(mount, "vars")}
                    other = self._find(mount.text or _text(mount, "schema"), "", [paths.parent(folder)])
                    yield from self._mount(other, segments, variables, values, (*chain, path))

        return walk(_children(root, "schema"), above)


def _label(path: str) -> str:
    return paths.relative(path, paths.parent(paths.parent(path)))


def _children(field: Field, key: str) -> tuple[Field, ...]:
    return found.children if (found := field.child(key)) and found.kind == "map" else ()


def _text(field: Field | None, key: str) -> str:
    return found.text.strip() if field and (found := field.child(key)) else ""


def _words(field: Field | None) -> str:
    return " ".join(filter(None, (field.text, *map(_words, field.children)))) if field else ""


def _key(text: str, field: Field) -> str:
    """A field's key as it is written. `Field.key` is in lower case, and a path segment must keep its own case."""
    start = field.key_start + (text[field.key_start] in "\"'")
    written = text[start : start + len(field.key)]
    return written if written.lower() == field.key else field.key


def _variable(text: str, field: Field, given: dict[str, str]) -> Variable:
    name = _key(text, field)
    values = (field.child("values") or field.child("allowed")) if field.kind == "map" else field
    allowed = tuple(item.text for item in values.items) if values else ()
    return Variable(name, () if "*" in allowed else allowed, given.get(name) or _text(field, "default"))
