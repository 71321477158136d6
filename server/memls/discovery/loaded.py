"""A file that an agent loads, and when a rule's frontmatter lets it."""

from typing import Literal, NamedTuple

from memls.discovery.instructions import read_text
from memls.model.host import Host
from memls.model.instructions import Rules
from memls.safety.secrets import mask_secrets
from memls.syntax.rule_files import globs_of, has_value, rule_field, rule_mode
from memls.text import paths
from memls.text.globs import covers_everything, selects
from memls.text.prose import list_first_few

When = Literal["at start", "when it reads this", "on demand", "after approval", "never"]


class Loaded(NamedTuple):
    path: str
    kind: Literal["instructions", "rule", "import", "memory", "skill"]
    reason: str
    when: When
    imported_by: str = ""
    shadows: tuple[str, ...] = ()
    is_budgeted: bool = False
    """It counts against the agent's limit for a project's files."""
    is_foreign: bool = False
    """The repository leads here from inside, so it is named and never read."""
    source: str = ""
    """The first file in the row of imports that leads here."""
    has_globs: bool = False
    loads_last: bool = False
    is_only_imports: bool = False
    """It stands for the imports of a rule, which load before the rule does."""


class Timing(NamedTuple):
    host: Host
    target: str | None
    """The file that the agent reads, if one is named."""

    def of_rule(self, path: str, rules: Rules, base: str) -> Loaded | None:
        """None for a rule that loads as soon as the agent comes to its folder."""
        text = read_text(self.host, path)
        mode = rule_mode(text, rules.mode_key)
        globs = globs_of(rule_field(text, rules.globs_key)) if mode in ("", "filematch") else []
        is_always = mode == "always" or has_value(text, rules.always_key) or not (globs or rules.always_key or mode)
        if is_always or covers_everything(globs, rules.is_like_gitignore):
            return None
        if not globs:
            return Loaded(path, "rule", "a rule that is asked for by name or description", "on demand")
        when: When = "on demand"
        if self.target:
            is_matched = selects(globs, paths.relative(self.target, base), rules.is_like_gitignore)
            when = "when it reads this" if is_matched else "never"
        return Loaded(path, "rule", f"a rule for {mask_secrets(list_first_few(globs))}", when, has_globs=True)
