"""The prose of a new article: a draft in the source's own words, or Markdown that someone supplied."""

import math
from collections import Counter

from memls.changes.draft import Draft
from memls.changes.links import retarget
from memls.model.source import Prose
from memls.safety.hidden import find_hidden
from memls.safety.markers import find_markers
from memls.safety.secrets import find_secrets
from memls.store.reading import read_entry
from memls.store.resolve import Resolution, resolve
from memls.store.similarity import terms
from memls.syntax.markdown import parse
from memls.text import paths
from memls.text.edits import Edit, apply_edits
from memls.text.lines import BOM, to_lf
from memls.text.prose import counted, literal_block, sentences, shorten

DRAFT_MARK = "> **Draft.** These are the source's own key sentences. Nobody has distilled them yet."

_KEY_SENTENCES = 5
_SENTENCE_LENGTH = 400
_READ_AT_MOST = 200_000


def key_sentences(text: str) -> list[str]:
    """The opening sentence and those richest in the source's frequent words, in their own order."""
    document = parse(text[:_READ_AT_MOST])
    blocks = [block for block in document.blocks if block.kind in ("paragraph", "item")]
    blocks = [block for block in blocks if not block.quoted] or blocks
    found = list(dict.fromkeys(sentence for block in blocks for sentence in sentences(document.words(block))))
    found = [s for s in found if not (find_markers(s) or find_hidden(s) or find_secrets(s))]
    found = [sentence for sentence in found if len(terms(sentence)) >= 3] or found
    frequency = Counter(term for sentence in found for term in terms(sentence))

    def weight(position: int) -> float:
        words = set(terms(found[position]))
        return sum(math.log(frequency[word]) for word in words) / math.sqrt(len(words) + 5) if position else math.inf

    best = sorted(range(len(found)), key=weight, reverse=True)[:_KEY_SENTENCES]
    return [shorten(found[position], _SENTENCE_LENGTH) for position in sorted(best)]


def drafted(text: str) -> str:
    first, *rest = map(literal_block, key_sentences(text) or ["The source has no prose to quote."])
    return f"{DRAFT_MARK}\n\n{first}" + ("\n\n" + "\n".join(f"- {sentence}" for sentence in rest) if rest else "")


def split_title(markdown: str) -> tuple[str, str]:
    """The text of an opening H1, and the rest with LF line ends. Frontmatter stays with the rest."""
    document = parse(to_lf(markdown.removeprefix(BOM)))
    text, heading = document.text, document.headings[0] if document.headings else None
    if heading is None or heading.level != 1 or text[document.content_start : heading.start].strip():
        return "", text.strip("\n")
    return heading.text, (text[: heading.start] + text[heading.end :].lstrip("\n")).strip("\n")


def supplied(draft: Draft, markdown: str, path: str, folder: str) -> tuple[str, str]:
    """The title and body of supplied prose, without metadata of its own, and with links that work from `path`.

    Its links may start from `folder`, where the user is, or from the project's root.
    """
    store = draft.store
    entry = read_entry(store.layout, path, to_lf(markdown.removeprefix(BOM)))
    edits = [Edit(0, entry.prose_start, "")]
    for link in entry.links:
        if link.kind == "wiki" or link.start < entry.prose_start or not link.target:
            continue
        for base in filter(None, (paths.parent(path), folder, store.root, store.layout.pages)):
            if target := resolve(store, paths.join(base, "_"), link).path:
                edits += retarget(store, entry, link, Resolution((target,), "path", paths.parent(path)), target)
                break
    return entry.facts.title, apply_edits(entry.text, edits).strip("\n")


def vetted(draft: Draft, raw: str, prose: Prose | None) -> str:
    """A writer's text, less each link that the source does not have and that leads to nothing in the store."""
    if prose is None:
        return ""
    draft.note(
        prose.remark
        + ("." if prose.text else f". The source is kept with a draft; `memls compile {paths.name(raw)}` tries again.")
    )
    store, origin = draft.store, paths.join(draft.original.layout.pages, "_.md")
    document = parse(prose.text)
    edits = [Edit(start, end, "") for start, end, _ in document.undefined]
    for link in document.links:
        found = resolve(store, origin, link)
        is_sound = (
            link.target in draft.text(raw) and not link.embed
            if found.by == "external"
            else found.path and not link.fragment
        )
        if not is_sound and not any(start < link.end and link.start < end for start, end, _ in edits):
            edits.append(Edit(link.start, link.end, "" if link.kind == "definition" else link.label or link.target))
    if edits:
        draft.note(f"Removed {counted(len(edits), 'link')} that the writer made up.")
    return apply_edits(prose.text, edits)
