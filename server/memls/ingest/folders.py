"""The documents that a folder stands for, and the name by which a wiki knows a local file."""

import hashlib
import os
from collections.abc import Iterator
from typing import NamedTuple

from memls.model.errors import Refusal
from memls.system.boundary import Boundary
from memls.system.folders import absolute, resolved
from memls.system.git.commands import ignored
from memls.text import paths
from memls.text.prose import count_with_noun, list_first_few

_DOCUMENTS = (".md", ".markdown", ".txt", ".rst", ".html", ".htm", ".xhtml", ".pdf")


class Documents(NamedTuple):
    names: list[str]
    notes: tuple[str, ...] = ()


def documents_in(written: str, working_folder: str) -> Documents:
    """The documents at and below a folder, by name. Any other source stands for itself."""
    top = absolute(os.path.join(working_folder, os.path.expanduser(written)))
    boundary = Boundary()
    boundary.enter(working_folder)
    if boundary.link_out(top):
        raise Refusal("protected", f"{written} leads out of the project by a link. To ingest it, name {resolved(top)}.")
    if not os.path.isdir(top):
        return Documents([written])
    top = resolved(top)
    names = {file: os.path.join(written, os.path.relpath(file, top)) for file in _walk(top)}
    if not names:
        raise Refusal("not-found", f"{written} holds no Markdown, text, HTML or PDF file. Name the files themselves.")
    any_file = paths.join(top, "any-file")
    left_out, notes = set(), []
    for repository, files in _by_repository([any_file, *names]).items():
        if any_file in (found := ignored(repository, files)):
            notes.append(f"git ignores {written}. What is ingested from it may be committed with the store.")
        else:
            left_out |= found
    if left_out:
        listed = list_first_few([name for file, name in names.items() if file in left_out])
        if len(left_out) == len(names):
            raise Refusal("not-found", f"git ignores all the documents in {written}: {listed}. Name those you mean.")
        notes.append(f"Passed over {count_with_noun(len(left_out), 'file')} that git ignores: {listed}.")
    return Documents([name for file, name in names.items() if file not in left_out], tuple(notes))


def _walk(top: str) -> Iterator[str]:
    """Each document below a real folder, apart from hidden files and whatever a link leads to."""

    def is_plain(parent: str, name: str) -> bool:
        path = paths.join(parent, name)
        return not name.startswith(".") and name != "node_modules" and resolved(path) == path

    for native, folders, files in os.walk(top):
        parent = absolute(native)
        folders[:] = sorted(name for name in folders if is_plain(parent, name))
        documents = (name for name in sorted(files) if name.lower().endswith(_DOCUMENTS) and is_plain(parent, name))
        yield from filter(os.path.isfile, (paths.join(parent, name) for name in documents))


def _by_repository(files: list[str]) -> dict[str, list[str]]:
    """The files of each repository. One in a nested repository belongs to the outer one too."""
    folders = sorted({folder for file in files for folder in paths.ancestors(paths.parent(file))})
    return {top: [file for file in files if paths.within(file, top)] for top in filter(_is_repository, folders)}


def _is_repository(folder: str) -> bool:
    return os.path.exists(paths.join(folder, ".git"))


def origin_of(file: str, project: str) -> str:
    """A name that no other file has. For a file outside the project, it does not tell where that lies."""
    folder, project = resolved(paths.parent(file)), resolved(project)
    if paths.within(folder, project):
        return paths.relative(paths.join(folder, paths.name(file)), project)
    return f"outside-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:8]}/{paths.name(file)}"
