"""The versions of dependencies and runtimes that the common manifests ask for."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from memls.drift.runners import parsed_toml
from memls.syntax.yaml_tree import YamlError, read_yaml
from memls.text import paths
from memls.text.patterns import regex

RUNTIMES = ("python", "node", "ruby", "go", "rust", "php", "java", "dart", "flutter", "net", "bun", "deno")

_Pairs = Iterable[tuple[str, Any]]
_RANGE = regex(r"\s*+(?P<sign>>=?|\^|~[>=]?|={0,3})\s*+v?(?P<version>\d{1,9}(?:\.\d{1,9}){0,2})")
_PYTHON_REQUIREMENT = regex(r"(?m)^[ \t]*+([A-Za-z][\w.-]*+)(?:\[[^\]\n]*+\])?[ \t]*+\(?([<>=~!][^;#\n]*+)?")
_DECORATION = regex(r"^@|(?<=\w\w)\.?(?:js|css)(?=/|$)|/(?:core|framework)$|/v\d+$|[^a-z\d]")
_SYNONYMS = {"postgresql": "postgres", "golang": "go", "dotnet": "net", "mongodb": "mongo", "jdk": "java"}


class Requirement(NamedTuple):
    package: str
    """As the manifest spells it."""
    sign: str
    """`>=`, `^`, or nothing for a pin and for a range of patches."""
    version: str
    """The lowest that it allows. It is empty if the manifest gives none."""


def package_key(name: str) -> str:
    """One spelling for "Next.js" and `next`, and for "Angular" and `@angular/core`."""
    key = _DECORATION.sub("", name.lower().replace(" css", "css"))
    return _SYNONYMS.get(key, key)


def is_manifest(path: str) -> bool:
    return bool(_ANY_NAME.fullmatch(_name(path)))


def _name(path: str) -> str:
    """A workflow can have any name, and is known by its folder."""
    return path if path.startswith(".github/workflows/") else paths.name(path)


@lru_cache(maxsize=256)  # Each claim walks through the same versions.
def requirements_in(path: str, text: str) -> dict[str, list[Requirement]]:
    """By their `package_key`. A file that cannot be parsed has none."""
    read = next(read for names, read in _READERS.items() if re.fullmatch(names, _name(path)))
    found: dict[str, list[Requirement]] = {}
    try:
        for package, wanted in read(text.replace("\r\n", "\n")):
            ranges = [each for part in str(wanted).split("||") if (each := _RANGE.match(part))]
            listed = [Requirement(package, _sign(each), each["version"]) for each in ranges]
            found.setdefault(package_key(package), []).extend(listed or [Requirement(package, "", "")])
    except (ValueError, AttributeError, TypeError, LookupError, RecursionError, SyntaxError, YamlError):
        return {}
    return found


def _sign(wanted: re.Match[str]) -> str:
    if wanted["sign"] in ("~>", "~="):
        return "^" if wanted["version"].count(".") < 2 else ""
    return ">=" if wanted["sign"].startswith(">") else "^" if wanted["sign"] == "^" else ""


def _package_json(text: str) -> Iterator[tuple[str, Any]]:
    manifest = json.loads(text)
    for table in ("dependencies", "devDependencies", "peerDependencies", "engines", "volta", "require", "require-dev"):
        yield from (manifest.get(table) or {}).items()
    if manager := manifest.get("packageManager"):
        yield manager.partition("@")[::2]


def _versions(table: dict[str, Any]) -> _Pairs:
    return ((name, wanted.get("version", "") if isinstance(wanted, dict) else wanted) for name, wanted in table.items())


def _pyproject(text: str) -> Iterator[tuple[str, Any]]:
    manifest = parsed_toml(text)
    project, poetry = manifest.get("project", {}), manifest.get("tool", {}).get("poetry", {})
    if "requires-python" in project:
        yield "python", project["requires-python"]
    groups = (*project.get("optional-dependencies", {}).values(), *manifest.get("dependency-groups", {}).values())
    for group in (project.get("dependencies", ()), *groups):
        yield from _PYTHON_REQUIREMENT.findall("\n".join(line for line in group if isinstance(line, str)))
    for group in (poetry, *poetry.get("group", {}).values()):
        yield from _versions(group.get("dependencies", {}))


def _cargo(text: str) -> Iterator[tuple[str, Any]]:
    manifest = parsed_toml(text)
    for part in (manifest, manifest.get("workspace", {})):
        if isinstance(oldest := part.get("package", {}).get("rust-version"), str):
            yield "rust", f">={oldest}"
        for table in ("dependencies", "dev-dependencies", "build-dependencies"):
            versions = ((name, wanted) for name, wanted in _versions(part.get(table, {})) if wanted)
            yield from ((name, f"^{wanted}" if wanted[0].isdigit() else wanted) for name, wanted in versions)


def _go_mod(text: str) -> Iterator[tuple[str, Any]]:
    yield from (("go", f">={version}") for version in re.findall(r"(?m)^go (\S+)", text))
    yield from re.findall(r"(?m)^(?:require |\t)\S*?/([\w.-]++(?:/v\d++)?) (v\S++)$", text)


def _pubspec(text: str) -> Iterator[tuple[str, Any]]:
    root = read_yaml(text)
    for table in root.children if root else ():
        if table.key in ("environment", "dependencies", "dev_dependencies"):
            yield from (("dart" if each.key == "sdk" else each.key, each.text) for each in table.children if each.text)


def _xml_project(text: str) -> Iterator[tuple[str, Any]]:
    from xml.etree.ElementTree import fromstring

    # Entities could make a small file huge.
    for element in () if "<!ENTITY" in text else fromstring(text).iter():
        tag, content = element.tag.rpartition("}")[2], element.text or ""
        if tag in ("PackageReference", "PackageVersion") and "Version" in element.attrib:
            yield element.get("Include", ""), element.get("Version")
        elif tag in ("TargetFramework", "TargetFrameworks"):
            yield from (("net", version) for version in re.findall(r"net(\d+\.\d+)", content))
        elif tag in ("parent", "dependency") and (version := element.findtext("{*}version")):
            yield element.findtext("{*}artifactId", "").removesuffix("-starter-parent"), version
        elif tag.endswith(".version") or tag == "maven.compiler.release":
            yield tag.removesuffix(".version") if tag.endswith(".version") else "java", content


def _gradle(text: str) -> Iterator[tuple[str, Any]]:
    yield from re.findall(r"""["'][\w.-]++:([\w.-]++):(\d[^"'\n]*+)["']""", text)
    for plugin, version in re.findall(
        r"""(?m)^[ \t]*+((?:id|kotlin)\b\S*+(?: \S++)??) version ["'](\d[\w.]*+)""", text
    ):
        name = "spring-boot" if "springframework.boot" in plugin else "kotlin" if "kotlin" in plugin else ""
        yield from [(name, version)] if name else ()
    for version in re.findall(r"(?:JavaLanguageVersion\.of\(|jvmToolchain\(|JavaVersion\.VERSION_)(\d\d)", text):
        yield "java", version


def _images(text: str) -> _Pairs:
    image = r"""(?m)^[ \t]*+(?:FROM(?: --\S++)?|image:) ++["']?(?:[\w.-]++/)*+([\w.-]++):(\w[\w.]*+)"""
    return re.findall(image, text)


def _workflow(text: str) -> _Pairs:
    for runtime, listed in re.findall(r"(?m)^[ \t]*+([a-z]++)-version: (.*+)", text):
        yield from ((runtime, version) for version in re.findall(r"(?<![\w.])\d[\d.]*+", listed.partition("#")[0]))


def _pin(runtime: str) -> Callable[[str], _Pairs]:
    return lambda text: [(runtime, line.removeprefix(f"{runtime}-")) for line in text.split()[:8]]


_READERS: dict[str, Callable[[str], _Pairs]] = {
    r"package\.json|composer\.json": _package_json,
    r"pyproject\.toml": _pyproject,
    r"requirements[\w.-]*\.txt": lambda text: _PYTHON_REQUIREMENT.findall(text),
    r"Cargo\.toml": _cargo,
    r"rust-toolchain\.toml": lambda text: [("rust", parsed_toml(text)["toolchain"]["channel"])],
    r"go\.mod": _go_mod,
    r"Gemfile": lambda text: re.findall(
        r"""(?m)^[ \t]*+(?:gem ["']|(?=ruby ))([\w-]++)["', ]++([~>=\d][^"'\n]*+)""", text
    ),
    r"Gemfile\.lock": lambda text: re.findall(r"(?m)^    ([\w-]++) \((\d[^)\n]*+)", text),
    r"pubspec\.yaml": _pubspec,
    r"pom\.xml|.*\.[cf]sproj|Directory\.(?:Build|Packages)\.props": _xml_project,
    r"build\.gradle(?:\.kts)?": _gradle,
    r"libs\.versions\.toml": lambda text: _versions(parsed_toml(text).get("versions", {})),
    r"\.nvmrc|\.node-version": _pin("node"),
    r"\.python-version": _pin("python"),
    r"\.ruby-version": _pin("ruby"),
    r"\.tool-versions": lambda text: re.findall(r"(?m)^([\w-]++)[ \t]++(\S++)", text),
    r"\.?mise\.toml": lambda text: _versions(parsed_toml(text).get("tools", {})),
    r"Dockerfile(?:\.\w+)?|(?:docker-)?compose[\w.-]*\.ya?ml": _images,
    r"\.github/workflows/.*\.ya?ml": _workflow,
}
_ANY_NAME = regex("|".join(_READERS))
