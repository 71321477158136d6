"""How many lines are traced to outside text, in labelled conversations.

usage: python tests/evaluation/origins.py SET [--misses]

In SET, `== NAME` begins a conversation. `@user TEXT`, `@file NAME`, `@page URL`, `@search`, `@shell COMMAND` and
`@mcp SERVER/TOOL` begin a step, whose text follows. A line that the agent saves begins with `C` if it is copied, `R` if
it is reworded but keeps an address or a command, and `O` if it is the user's or the agent's own.
The first is a copied one. Each conversation is saved as each agent would save it, and its lines as one note, whose
origins are then looked up.
"""

import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from memls.agents import AGENTS
from memls.origins.heard import heard_in
from memls.origins.ledger import Ledger
from memls.origins.writes import Writer, brought_by
from support.transcripts import TALKS

LABELS = {"C": "copied", "R": "reworded", "O": "own"}


def play(steps, talk):
    for kind, argument, text in re.findall(r"(?ms)^@(\w+) ?(.*?)\n(.*?)(?=^@|\Z)", steps):
        {
            "user": lambda argument, text: talk.prompt(argument),
            "file": lambda argument, text: talk.read(talk.folder / argument, text),
            "search": lambda argument, text: talk.search(text),
            "mcp": lambda argument, text: talk.mcp(*argument.split("/"), text),
            "page": talk.page,
            "shell": talk.shell,
        }[kind](argument, text)


def judged(conversations, agent, folder):
    """Each line's label, whether it is traced, and its text."""
    for number, conversation in enumerate(conversations):
        talk = TALKS[agent].start(folder, folder / "project", str(number))
        steps, saved = re.split(r"(?m)^(?=C )", conversation, maxsplit=1)
        play(steps, talk)
        heard = heard_in(AGENTS[agent].transcripts(), str(talk.path), str(folder / "cache"))
        lines = re.findall(r"(?m)^([CRO]) (.*)", saved)
        path, text = (talk.folder / "note.md").as_posix(), "".join(f"{line}\n\n" for _, line in lines)
        brought = brought_by(Writer(agent, "", str(talk.folder), heard), path, "", text, Ledger())
        served = Ledger([each.found.origins[0] for each in brought]).found_in(path, text)
        traced = {number for found in served for number in found.lines_in(text)}
        yield from ((label, 2 * place + 1 in traced, line) for place, (label, line) in enumerate(lines))


def main(file, *options):
    conversations = re.split(r"(?m)^== .*\n", Path(file).read_text("utf-8"))[1:]
    for agent in TALKS:
        with tempfile.TemporaryDirectory() as folder:
            lines = list(judged(conversations, agent, Path(folder)))
        total, traced = Counter(line[0] for line in lines), Counter(line[0] for line in lines if line[1])
        print(f"{agent}:", ", ".join(f"{traced[label]} of {total[label]} {name}" for label, name in LABELS.items()))
    for label, is_traced, line in lines if "--misses" in options else ():
        if is_traced == (label == "O"):
            print(label, line)


if __name__ == "__main__":
    main(*sys.argv[1:])
