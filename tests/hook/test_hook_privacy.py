"""What the hook must not keep or tell."""

from memls.hook.protocol import respond
from support.hook import payload
from support.stores import AGENT, WIKI

TOKEN = "ghp" + "_Zq7vT2mXk9LpR4wbH3nC8sYdF6gJ1uEa5tKo"
NOTE, ARTICLE, CODE = "memory/database.md", "llmmem/mem/net/backoff.md", "src/glaze.py"


def test_the_text_that_is_kept_during_a_write_has_no_secret(project, home):
    project.write(AGENT).append(NOTE, f"\nThe potter uses {TOKEN} here.\n")
    assert respond(payload(project, NOTE, content=AGENT[NOTE])) is None
    kept = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"The potter uses" in kept
    assert TOKEN.encode() not in kept


def test_a_quarantined_article_is_not_named_among_the_notes_that_cite_removed_code(project):
    cites = "\nCall `mix_glaze` first.\n"
    held = WIKI[ARTICLE].replace("unverified", "quarantined") + cites
    project.commit(WIKI | AGENT | {ARTICLE: held, NOTE: AGENT[NOTE] + cites, CODE: "def mix_glaze(): ...\n"})
    project.swap(CODE, "mix_glaze", "blend")
    answer = respond(payload(project, CODE, "PostToolUse", old_string="def mix_glaze", new_string="def blend"))
    assert NOTE in answer["additionalContext"]
    assert ARTICLE not in answer["additionalContext"]
