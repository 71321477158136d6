"""Words of human language have one home, and a new language is one file and one line."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import memls
from memls.language.words import MONTHS
from support.stores import AGENT, note

SOURCE = Path(memls.__file__).parent
DUTCH = """WORDS = {
    "months": "januari, februari, maart, april, mei, juni, juli, augustus, september, oktober, november, december",
    "negations": "niet, nooit, geen",
    "past": "vroeger",
}
"""
NOTES = {
    "veer": ("Over de veerboot", "De veerboot neemt fietsen mee."),
    "pont": ("Over de veerboot", "De veerboot neemt nooit fietsen mee."),
    "oven": ("Over de oven", "Op 3 maart 2026: the kiln cracked yesterday."),
    "klep": ("Over de klep", "Vroeger stond dit in `src/klep.py`."),
}


def test_a_language_takes_one_file_and_one_line(project, tmp_path_factory):
    project.write(AGENT | {f"memory/{name}.md": note(name, *texts) for name, texts in NOTES.items()})
    project.write({"src/klep.py": "open = True\n"})
    project.git("add", ".")
    project.git("commit", "-qm", "Add the valve")
    project.git("rm", "-q", "src/klep.py")
    project.git("commit", "-qm", "Remove the valve")
    copy = shutil.copytree(SOURCE, tmp_path_factory.mktemp("source") / "memls")
    command = ["check", "--format", "json", "--select", "contradiction,relative-date,code-drift"]
    assert {finding["rule"] for finding in project.run(command).json} == {"relative-date", "code-drift"}

    (copy / "language/dutch.py").write_text(DUTCH)
    words = copy / "language/words.py"
    words.write_text(words.read_text().replace('    "english",\n', '    "english",\n    "dutch",\n'))
    environment = os.environ | {"PYTHONPATH": str(copy.parent)}
    run = subprocess.run(
        [sys.executable, "-m", "memls", *command], cwd=project.root, env=environment, capture_output=True, check=False
    )
    assert {finding["rule"] for finding in json.loads(run.stdout)} == {"contradiction"}


def test_no_month_is_named_outside_the_languages():
    # A docstring may give an example, a message may give a date, and "may" is mostly a verb.
    month = re.compile(rf"(?i)(?<![a-z])(?:{'|'.join(MONTHS.keys() - {'may'})})(?![a-z]| \d{{4}})")
    named = []
    for file in SOURCE.rglob("*.py"):
        if file.parent.name != "language":
            nodes = list(ast.walk(ast.parse(file.read_text())))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            texts = (str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
            named += [(file.name, found) for text in texts for found in month.findall(text)]
    assert named == []
