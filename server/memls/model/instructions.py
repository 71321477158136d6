"""What is known about how agents load an instruction file, such as `CLAUDE.md` or a rule.

The hook loads this module at every tool call, so it imports no parser.
"""

from typing import Literal, NamedTuple


class Imports(NamedTuple):
    """How an agent follows `@path`."""

    syntax: Literal["markdown", "words"]
    hops: int
    """How many imports deep it goes."""
    skipped_suffixes: tuple[str, ...] = ()


class Rules(NamedTuple):
    """A folder of rule files. Each loads always, or when a file that its globs match is read."""

    folder: str
    suffix: str
    globs_key: str
    always_key: str = ""
    """The field that makes a rule load at start-up. Without such a field, a rule that has no globs does."""
    request_key: str = ""
    """The field that lets the model ask for a rule."""
    is_top_only: bool = False
    mode_key: str = ""
    """The field that says when a rule loads: `always`, as without it, `fileMatch` for its globs, or else on request."""
    is_like_gitignore: bool = False
    """Its globs are matched as the lines of a `.gitignore` are, in any letter case, and without a closing `/**`."""


class ByteLimit(NamedTuple):
    """An agent reads so many bytes of its files together, and no more."""

    agent: str
    total: int
    earlier: tuple[str, ...]
    """The files that it reads before this one."""
    is_likely: bool = True
    """Whether there is reason to think that this agent works on the project."""


class Shadowed(NamedTuple):
    """A file that an agent would pass over because of a new one."""

    path: str
    agent: str
    can_import: bool
    is_deeper: bool
    """Whether it loads later than the new file, when the agent comes to its folder."""


class InstructionFile(NamedTuple):
    importers: tuple[tuple[str, Imports], ...] = ()
    """Each agent that follows this file's imports, with the hops that are left from here."""
    rules: Rules | None = None
    """The kind of rule that it is."""
    base: str = ""
    """The folder that a rule's globs start from."""
    limit: ByteLimit | None = None
    misplaced: tuple[str, str] | None = None
    """Why no agent loads it, and what to do about that."""
    passed_over: tuple[str, str] | None = None
    """An agent of the project that does not load it, and the name of the file beside it that could import it."""
    is_on_demand: bool = False
    """Whether it is a subagent, a command or a part of a skill, which loads only when that is used."""
    skill: str = ""
    """The folder of the skill that it lies in."""
    is_vendored: bool = False
    """Whether it was installed from another project."""
