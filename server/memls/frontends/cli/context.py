"""`memls context` as a short tree."""

from collections.abc import Iterator

import click

from memls.engine.workspace.selection import shown_from_home
from memls.frontends.cli.options import working_folder
from memls.frontends.cli.terminal import say
from memls.model.answers import LoadedFile, PromptContext
from memls.text import paths
from memls.text.prose import count_with_noun, list_first_few

_MOST_ON_DEMAND = 8


def print_context(answer: list[LoadedFile] | PromptContext) -> None:
    if isinstance(answer, list):
        _print_files(answer)
    elif not answer["is_on"]:
        say("Nothing is brought, because a configuration file says `bring-notes = false`.")
    elif not answer["notes"]:
        say("Nothing would be brought: no note that the hook may bring is clearly on this subject.")
    else:
        click.secho(f"With this prompt: about {count_with_noun(answer['tokens'], 'token')}", bold=True)
        say(answer["text"])
        click.secho("\nWhy:", bold=True)
        for note in answer["notes"]:
            say(f"  {shown_from_home(note['path'], working_folder())}: {note['why']}")


def _print_files(files: list[LoadedFile]) -> None:
    if not files:
        say("This agent loads no instructions here.")
        return
    sections: dict[str, list[LoadedFile]] = {}
    for file in files:
        sections.setdefault(file["when"], []).append(file)
    for when, section in sections.items():
        click.secho(f"{when.capitalize()}: about {count_with_noun(_tokens(section), 'token')}", bold=True)
        rows = list(_rows([file for file in section if file["kind"] != "skill"]))
        if when == "on demand" and len(rows) > _MOST_ON_DEMAND:
            rows[_MOST_ON_DEMAND:] = [(f"and {len(rows) - _MOST_ON_DEMAND} more", "", "--format json lists them")]
        if skills := [file for file in section if file["kind"] == "skill"]:
            names = list_first_few([_skill_name(file["path"]) for file in skills], 5)
            rows.append((count_with_noun(len(skills), "skill"), f"{_tokens(skills):,}", names))
        width = max(len(name) for name, _, _ in rows)
        say("\n".join(f"  {name:<{width}}  {tokens:>6}  {about}".rstrip() for name, tokens, about in rows))


def _skill_name(path: str) -> str:
    """A command is one file, and a skill a folder."""
    return paths.name(paths.parent(path)) if paths.name(path) == "SKILL.md" else paths.stem(path)


def _tokens(files: list[LoadedFile]) -> int:
    return sum(file["tokens"] for file in files)


def _rows(files: list[LoadedFile]) -> Iterator[tuple[str, str, str]]:
    depths: dict[str | None, int] = {}
    for file in files:
        depth = depths[file["path"]] = depths.get(file["imported_by"], -1) + 1
        name = "  " * (depth - 1) + ("└ " if depth else "") + shown_from_home(file["path"], working_folder())
        yield name, f"{file['tokens']:,}", "; ".join((file["reason"], *file["marks"]))
