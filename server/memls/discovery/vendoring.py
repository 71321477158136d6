"""Which of a project's instruction files were installed from elsewhere."""

from memls.agents.agent import nested, read_settings
from memls.model.host import Host
from memls.syntax.rule_files import has_value, rule_field
from memls.text import paths
from memls.text.patterns import regex

SKILL_LOCKS = ("skills-lock.json", ".agents/.skill-lock.json")
_VENDOR_FOLDERS = {"vendor", "vendored", "third_party", "third-party", "thirdparty"}
_ORIGIN = regex(r"(?m)^\s*(?:source|github-repo|repository)\s*:.*https?://")


def is_in_vendor_folder(path: str, project: str) -> bool:
    return not _VENDOR_FOLDERS.isdisjoint(paths.relative(paths.parent(path), project).lower().split("/"))


def locked_skills(host: Host, folder: str) -> set[str]:
    """The names of the skills that an installer has fetched for the project at `folder`."""
    tables = (nested(read_settings(host, folder, lock), "skills") for lock in SKILL_LOCKS)
    listed = (pair for table in tables if isinstance(table, dict) for pair in table.items())
    return {name for name, skill in listed if nested(skill, "sourceType") != "local"}


def is_published(host: Host, skill: str) -> bool:
    """Whether the skill in this folder has a licence or an address of its own, which a project's own has no use for."""
    head = host.head(paths.join(skill, "SKILL.md"))
    metadata = rule_field(head, "metadata")
    has_licence = has_value(head, "license") or any(name.upper().startswith("LICEN") for name in host.listing(skill))
    return has_licence or bool(metadata and _ORIGIN.search(metadata.value))
