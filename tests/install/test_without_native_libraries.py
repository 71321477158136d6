"""Where the libraries that only add speed have no wheel, memls gives the same results without them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from snowballstemmer.english_stemmer import EnglishStemmer

ROOT = Path(__file__).parents[2]
pytest.importorskip("Stemmer", reason="there is no native library to compare with")

WITHOUT = "sys.modules.update(Stemmer=None, ahocorasick=None)"
# With no budget, the automaton does every search.
WITH = "import memls.text.keywords as keywords; keywords.PLAIN_BUDGET = 0"


def test_both_builds_of_the_stemmer_agree():
    from Stemmer import Stemmer

    pages = " ".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    # Snowball has changed the stems of these between releases.
    changed = "internal interval added organization university emergency lateral pasted evening skis"
    words = sorted(set(re.findall(r"[^\W_]+", f"{pages} {changed} naïvely größen 東京".casefold())))
    assert EnglishStemmer().stemWords(words) == Stemmer("english").stemWords(words)


@pytest.mark.slow
def test_the_main_jobs_give_the_same_results(project, monkeypatch, tmp_path):
    project.run("demo kiln")
    project.write({"kiln/memory/keys.md": f"The token is ghp_{'a1B2c3' * 6}.\n"})

    def results(preparation, name):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / name))
        jobs = "['check', '--format', 'json'], ['audit', '--format', 'json'], ['recall', 'deploying releases']"
        program = f"import sys; {preparation}; from memls.frontends.cli.main import run; [run(job) for job in ({jobs})]"
        command = [sys.executable, "-c", program]
        return subprocess.run(command, cwd=project.root / "kiln", capture_output=True, text=True, check=True).stdout

    native = results(WITH, "native")
    assert "keys.md" in native and "secret" in native and "deploy.md" in native
    assert results(WITHOUT, "plain") == native
