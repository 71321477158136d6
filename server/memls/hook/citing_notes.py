"""Telling an agent which notes cite the names that it has just removed from the code."""

from collections.abc import Iterator

from memls.drift.citations import cited_code, is_current, note_text
from memls.drift.claims import Cited
from memls.drift.code_names import is_code
from memls.drift.second_opinion import opinion_on, tells_of_other_times
from memls.engine.workspace.workspace import Workspace
from memls.hook.fault_lines import report
from memls.model.host import repository_of
from memls.store.store import Store
from memls.system.folders import absolute
from memls.system.git.commits import words_in_use
from memls.text import paths
from memls.trust.lineage import is_withheld


def report_citing_notes(names: set[str], code_path: str, folder: str) -> str:
    folder = absolute(folder)
    workspace = Workspace.around(folder)
    repository = repository_of(workspace.host, paths.parent(absolute(code_path)))
    stores = (store for store in workspace.checked_stores if store.settings.levels.get("code-drift") != "off")
    found = [citation for store in stores for citation in _citations(store, names)]
    if not (found and repository and paths.within(folder, repository)):
        return ""
    # A name that other code still uses has only moved, or its rename is not finished.
    in_use = {word for path, word in words_in_use(repository, [cited.name for _, cited in found]) if is_code(path)}
    places: dict[str, dict[str, int]] = {}
    for path, cited in (citation for citation in found if citation[1].name not in in_use):
        places.setdefault(path, {}).setdefault(cited.name, workspace.lines(path).line(cited.start) + 1)
    lines = [
        f"- {paths.relative(path, folder)}:{min(cites.values())} cites {', '.join(f'`{name}`' for name in cites)}"
        for path, cites in places.items()
    ]
    opening = (
        "memls: this edit removed code that these notes cite. Please correct them, or retire those that no longer hold:"
    )
    return report(opening, lines, "memls check --since HEAD")


def _citations(store: Store, names: set[str]) -> Iterator[tuple[str, Cited]]:
    needles = {name.rpartition(" ")[2] for name in names}
    for path in store.documents():
        text = store.text(path)
        # Searching a note takes far less time than parsing it.
        if any(needle in text for needle in needles) and not store.is_excluded(path):
            entry = store.entry(path)
            if is_current(entry) and not tells_of_other_times(entry) and not is_withheld(store, entry):
                cited = (cited for cited in cited_code(entry) if cited.name in names)
                yield from ((path, citation) for citation in cited if not opinion_on(note_text(entry), citation))
