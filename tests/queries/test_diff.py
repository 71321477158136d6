import random
import subprocess

from memls.model.plan import Create, Delete, Move, Plan, Rewrite
from memls.queries.diff import FilePreview, file_previews, unified_diff
from memls.text.edits import Edit

TOKEN = "ghp_" + "Zq8Lm3Vt7Rk2Xw9Bn4Hc6Jd1Fs5Gy0PaUe3T"


def plan_of(*steps):
    return Plan("Test", ("/s",), steps)


def rewrite(path, before, after):
    return Rewrite(path, before, (Edit(0, len(before), after),))


def test_each_kind_of_step():
    plan = plan_of(
        Create("/s/new.md", "a\x0cb\u2028c"),
        Move("/s/a.md", "/s/old/a.md"),
        Move("/s/x.png", "/s/y.png"),
        rewrite("/s/old/a.md", "one\n", "two\n"),
        rewrite("/s/old/a.md", "two\n", "three\n"),
        rewrite("/s/same.md", "x", "x"),
        Delete("/s/gone.md", "bye\n"),
    )
    assert file_previews(plan) == [
        FilePreview("/s/new.md", None, None, "a\x0cb\u2028c"),
        FilePreview("/s/old/a.md", "/s/a.md", "one\n", "three\n"),
        FilePreview("/s/y.png", "/s/x.png", None, None),
        FilePreview("/s/gone.md", None, "bye\n", None),
    ]
    assert unified_diff(plan, "/s") == (
        "diff --git a/new.md b/new.md\nnew file mode 100644\n--- /dev/null\n+++ b/new.md\n"
        "@@ -0,0 +1 @@\n+a\x0cb\u2028c\n\\ No newline at end of file\n"
        "diff --git a/a.md b/old/a.md\nrename from a.md\nrename to old/a.md\n--- a/a.md\n+++ b/old/a.md\n"
        "@@ -1 +1 @@\n-one\n+three\n"
        "diff --git a/x.png b/y.png\nrename from x.png\nrename to y.png\n"
        "diff --git a/gone.md b/gone.md\ndeleted file mode 100644\n--- a/gone.md\n+++ /dev/null\n"
        "@@ -1 +0,0 @@\n-bye\n"
    )


def test_git_applies_the_diff(tmp_path):
    chance = random.Random(1)
    steps = []
    for number in range(100):
        old = chance.choices(["a\n", "b\r\n", "\n", "é\n", "--- c\n"], k=chance.randrange(40))
        new = [chance.choice(["", "new\n", line * 2]) if chance.random() < 0.15 else line for line in old]
        before, after = ("".join(lines) + chance.choice(["", "end"]) for lines in (old, new))
        (tmp_path / f"file {number}.md").write_bytes(before.encode())
        steps.append(rewrite(f"/s/file {number}.md", before, after))
    patch = unified_diff(plan_of(*steps), "/s").encode()
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch, cwd=tmp_path, check=True)
    assert [(tmp_path / step.path[3:]).read_bytes().decode() for step in steps] == [step.after for step in steps]


def test_secrets_are_masked_everywhere_yet_their_change_shows():
    other = TOKEN[:-4] + "9xYw"
    plan = plan_of(rewrite("/s/a.md", f"kept {TOKEN}\nkey {TOKEN}\n", f"kept {TOKEN}\nkey {other}\n"))
    diff = unified_diff(plan, "/s")
    assert TOKEN[8:20] not in diff + repr(file_previews(plan))
    assert [line[:4] for line in diff.splitlines()[4:]] == [" kep", "-key", "+key"]


def test_removing_a_label_does_not_reveal_its_value():
    plan = plan_of(rewrite("/s/a.md", "password: Xk29vLq8zT4w\n", "it is Xk29vLq8zT4w\n"))
    assert "Xk29vLq8zT4w" not in unified_diff(plan, "/s") + repr(file_previews(plan))


def test_a_large_file_gives_a_small_diff():
    text = "".join(f"line {number}\n" for number in range(100_000))
    diff = unified_diff(plan_of(rewrite("/s/a.md", text, f"first\n{text}last\n")), "/s")
    assert [line for line in diff.splitlines() if line.startswith("@@")] == [
        "@@ -1,3 +1,4 @@",
        "@@ -99998,3 +99999,4 @@",
    ]
