"""Unusually long inputs get whole results, and no costly step is repeated. `benchmarks/growth.py` times them."""

import cProfile
import pstats

import pytest

from support.stores import AGENT


def calls_during(function_name, action):
    with cProfile.Profile() as profile:
        action()
    return sum(calls[1] for (_, _, name), calls in pstats.Stats(profile).stats.items() if name == function_name)


@pytest.mark.parametrize("step", ["in_markdown", "project_files", "unverifiable_links"])
def test_the_work_for_broken_imports_grows_no_faster_than_their_number(project, step):
    def calls(count):
        project.write({"CLAUDE.md": "".join(f"@docs/gone-{number}.md\n" for number in range(count))})
        return calls_during(step, lambda: project.check("--no-cache"))

    few, many = calls(20), calls(40)
    assert few > 0
    # A generator counts as a call for each item.
    assert many <= (2 * few if step == "in_markdown" else few)


def test_each_of_many_broken_imports_is_reported_and_no_hidden_one(project):
    text = "".join(f"Read @docs/gone-{number}.md <!-- @hidden.md --> `@code.md`\n" for number in range(1000))
    faults = project.write({"CLAUDE.md": text}).faults("--select broken-import")
    assert faults == [f"broken-import CLAUDE.md:{line}" for line in range(1, 1001)]


def test_a_lost_name_is_found_after_thousands_of_code_spans(project):
    project.commit(AGENT | {"src/glaze.py": "def mix_glaze(): ...\n"})
    project.commit({"src/glaze.py": "def blend(): ...\n"})
    spans = "".join(f"`step_{number}` and " for number in range(4000))
    project.write({"CLAUDE.md": f"Call {spans}`mix_glaze`.\n"})
    (finding,) = project.check("--select code-drift")
    assert "`mix_glaze`" in finding["message"]


@pytest.mark.parametrize("shift", range(4))
def test_words_beside_a_name_count_wherever_a_long_line_is_cut(project, shift):
    project.commit(AGENT | {"src/glaze.py": "def mix_glaze(): ...\ndef sieve_glaze(): ...\n"})
    project.commit({"src/glaze.py": "def blend(): ...\n"})
    spans = "`a` " * 500 + "x" * shift
    project.write({"CLAUDE.md": f"{spans} We removed `mix_glaze`.\n\n{spans} `removed` calls `sieve_glaze`.\n"})
    (finding,) = project.check("--select code-drift")
    assert "`sieve_glaze`" in finding["message"]
    assert "`mix_glaze`" not in finding["message"]
