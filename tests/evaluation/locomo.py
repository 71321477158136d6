"""Recall on the LoCoMo conversations, beside a bare FTS5 table.

usage: python tests/evaluation/locomo.py PATH/locomo10.zip [dev|test|all]

LoCoMo is by Maharana, Lee, Tulyakov, Bansal, Barbieri and Fang (ACL 2024): https://github.com/snap-research/locomo.
Each conversation becomes a store, and each dated chat a note. A question counts when all the notes with its evidence
are among the first five hits. `dev` is the first three conversations, for tuning, and `test` is the other seven.
"Excerpt on evidence" is the share of the evidence notes that were found whose excerpt is from a turn with evidence.
"""

import json
import os
import re
import sqlite3
import sys
import tempfile
import zipfile
from datetime import date, datetime
from pathlib import Path
from statistics import mean

from memls.engine.commands.query import Call
from memls.engine.queries.recall import Recall
from memls.engine.workspace.workspace import Workspace, WorkspaceOptions
from memls.search import semantic

TODAY = date(2026, 12, 1)
SPLITS = {"dev": slice(3), "test": slice(3, None), "all": slice(None)}
HITS = 5
TITLE_LINE = 7


def conversations(archive):
    with zipfile.ZipFile(archive) as files:
        return [json.loads(files.read(name)) for name in sorted(files.namelist()) if name.endswith(".json")]


def notes_of(conversation):
    """The text of each chat's note, by the chat's number. The title has the date, so the bare index can use it too."""
    notes = {}
    for key, turns in conversation.items():
        if found := re.fullmatch(r"session_(\d+)", key):
            when = conversation[f"{key}_date_time"]
            day = datetime.strptime(when, "%I:%M %p on %d %B, %Y").date()
            body = "\n\n".join(f"{turn['speaker']}: {' '.join(turn['text'].split())}" for turn in turns)
            notes[found[1]] = f"---\nupdated: {day}\nsource: chat\ntype: fact\n---\n\n# Chat at {when}\n\n{body}\n"
    return notes


def questions_of(conversation):
    """Each question that has evidence, with the chat's number and the line of each turn that holds it."""
    cited = ((each["question"], re.findall(r"D(\d+):(\d+)", " ".join(each["evidence"]))) for each in conversation["qa"])
    return [
        (question, {(chat, TITLE_LINE + 2 * int(turn)) for chat, turn in turns}) for question, turns in cited if turns
    ]


def bare_index(notes, _):
    """One row for each note, Porter's stemmer and BM25, asked for any of the question's words."""
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE notes USING fts5(text, tokenize = 'porter unicode61')")
    database.executemany("INSERT INTO notes(rowid, text) VALUES (?, ?)", notes.items())

    def search(question):
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question))
        rows = database.execute("SELECT rowid FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT ?", (words, HITS))
        return {str(number): None for (number,) in rows}

    return search


def memls_store(notes, root):
    (root / "memory").mkdir(parents=True)
    (root / "memory/INDEX.md").write_text("# Index\n")
    for number, text in notes.items():
        (root / f"memory/chat-{number}.md").write_text(text, encoding="utf-8")
    workspace = Workspace([root.as_posix()], WorkspaceOptions(TODAY))

    def search(question):
        hits = Recall(query=question, limit=HITS).run(Call(workspace, workspace.targets[0], "terminal"))
        return {Path(hit["path"]).stem.removeprefix("chat-"): hit["line"] for hit in hits}

    return search


def evaluate(chosen, searcher, scratch):
    answered, shown = [], []
    for number, conversation in enumerate(chosen):
        search = searcher(notes_of(conversation), scratch / str(number))
        for question, evidence in questions_of(conversation):
            lines, chats = search(question), {chat for chat, _ in evidence}
            answered.append(chats <= lines.keys())
            shown += [(chat, lines[chat]) in evidence for chat in chats if lines.get(chat)]
    figures = {"questions": len(answered), "found": sum(answered), "recall@5": round(mean(answered), 3)}
    return figures | ({"excerpt on evidence": round(mean(shown), 3)} if shown else {})


def main(archive, split="test"):
    chosen = conversations(archive)[SPLITS[split]]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"], cache = scratch, os.environ.get("XDG_CACHE_HOME", "~/.cache")
        os.environ.setdefault("HF_HOME", os.path.expanduser(f"{cache}/huggingface"))
        for method in ["semantic"] * semantic.is_enabled() + ["keywords", "bare FTS5"]:
            if method != "semantic":
                os.environ["MEMLS_MODEL"] = "off"
            figures = evaluate(chosen, bare_index if method == "bare FTS5" else memls_store, Path(scratch) / method)
            print(json.dumps({"method": method, "split": split, **figures}), flush=True)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3) or not set(sys.argv[2:]) <= SPLITS.keys():
        sys.exit(__doc__)
    main(*sys.argv[1:])
