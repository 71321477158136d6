"""Recall and duplicate detection on the model-labelled data, beside a grep baseline.

usage: python tests/evaluation/recall_and_duplicates.py [dev|test]
"""

import json
import os
import re
import sys
import tempfile
from datetime import date
from pathlib import Path

import yaml

from memls.engine.commands.query import Call
from memls.engine.queries.recall import Recall
from memls.engine.workspace.workspace import Workspace, WorkspaceOptions
from memls.language.words import STOP_WORDS
from memls.search import semantic

DATA = Path(__file__).parent / "data"
TODAY = date(2026, 12, 1)


def load(name, split=None):
    items = yaml.safe_load((DATA / f"{name}.yaml").read_text(encoding="utf-8"))
    return [item for item in items if split is None or item["split"] == split]


def write_store(root, notes):
    folder = root / "memory"
    folder.mkdir(parents=True)
    (folder / "INDEX.md").write_text("# Index\n")
    texts = {}
    for note in notes:
        keywords = f"\n<!-- keywords: {', '.join(note['keywords'])} -->\n" if note.get("keywords") else ""
        texts[note["id"]] = f"# {note['title']}\n\n{note['text']}\n{keywords}"
        header = f"---\nupdated: {TODAY}\nsource: test\ntype: {note.get('type', 'fact')}\n---\n\n"
        (folder / f"{note['id']}.md").write_text(header + texts[note["id"]], encoding="utf-8")
    return Workspace([root.as_posix()], WorkspaceOptions(TODAY)), texts


def grep_words(text):
    return {word for word in re.findall(r"\w[\w.-]*\w|\w", text.lower()) if word not in STOP_WORDS}


def grep(texts, query):
    """`grep -il` for each word of the query, with the files that match most words first."""
    counts = {name: sum(word in text.lower() for word in grep_words(query)) for name, text in texts.items()}
    return sorted((name for name in counts if counts[name]), key=lambda name: (-counts[name], name))


def recall_at_5(queries, search):
    shares = [len(set(search(q["query"])[:5]) & set(q["relevant"])) / len(q["relevant"]) for q in queries]
    return round(sum(shares) / len(shares), 2)


def pair_scores(pairs, reported):
    """Every reported pair that is not a labelled duplicate counts against precision."""
    duplicates = {frozenset((pair["of"], pair["id"])): pair["kind"] for pair in pairs if pair["label"] == "duplicate"}
    scores = {"precision": round(len(reported & duplicates.keys()) / len(reported), 2) if reported else None}
    for kind in ("reworded", "paraphrase"):
        wanted = {pair for pair in duplicates if duplicates[pair] == kind}
        scores[f"recall, {kind}"] = round(len(reported & wanted) / len(wanted), 2)
    return scores


def grep_pairs(texts):
    """Notes that share half of their words, as `comm` on two word lists would show."""
    words = {name: grep_words(text) for name, text in texts.items()}
    return {
        frozenset((a, b))
        for a in words
        for b in words
        if a < b and 2 * len(words[a] & words[b]) >= len(words[a] | words[b])
    }


def evaluate(split, scratch, method):
    notes, queries = load("notes"), load("queries", split)
    kinds = {note["id"]: note["type"] for note in notes}
    pairs = [pair | {"id": f"added-{n}", "type": kinds[pair["of"]]} for n, pair in enumerate(load("pairs", split))]
    searched, texts = write_store(scratch / "recall", notes)
    compared, all_texts = write_store(scratch / "pairs", notes + pairs)
    if method == "grep":
        return {
            "recall@5": recall_at_5(queries, lambda query: grep(texts, query)),
            **pair_scores(pairs, grep_pairs(all_texts)),
        }

    def search(query):
        hits = Recall(query=query, limit=5).run(Call(searched, searched.targets[0], "terminal"))
        return [Path(hit["path"]).stem for hit in hits]

    found = [finding for finding in compared.all_findings() if finding.rule in ("duplicate", "contradiction")]
    reported = {
        rule: {frozenset((Path(f.path).stem, Path(f.related[0].path).stem)) for f in found if f.rule == rule}
        for rule in ("duplicate", "contradiction")
    }
    opposed = {frozenset((pair["of"], pair["id"])) for pair in pairs if pair["kind"] == "contradiction"}
    wrong = len(reported["contradiction"] - opposed)
    contradictions = f"{len(reported['contradiction'] & opposed)} of {len(opposed)}, and {wrong} wrong"
    return {
        "recall@5": recall_at_5(queries, search),
        **pair_scores(pairs, reported["duplicate"]),
        "contradictions": contradictions,
    }


def main(split):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"], cache = scratch, os.environ.get("XDG_CACHE_HOME", "~/.cache")
        os.environ.setdefault("HF_HOME", os.path.expanduser(f"{cache}/huggingface"))
        for method in ("semantic", "keywords", "grep") if semantic.is_enabled() else ("keywords", "grep"):
            if method != "semantic":
                os.environ["MEMLS_MODEL"] = "off"
            print(json.dumps({"method": method, "split": split, **evaluate(split, Path(scratch) / method, method)}))


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "test")
