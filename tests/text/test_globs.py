import pytest

from memls.text.globs import matches


@pytest.mark.parametrize(
    ("glob", "path", "is_match"),
    [
        ("*.md", "docs/.hidden/a.md", True),
        ("/*.md", "docs/a.md", False),
        ("docs/", "web/docs/a.md", True),
        ("./src/*.ts", "src/a.ts", True),
        ("src/*.ts", "src/deep/a.ts", False),
        ("src/**/*.{ts,tsx}", "src/a.tsx", True),
        ("src/**.ts", "src/a.ts", True),
        ("src/**.ts", "src/very/deep/a.ts", True),
        ("src/**.ts", "lib/a.ts", False),
        ("src/**", "src", False),
        ("[!a]*.md", "a.md", False),
        ("*.MD", "a.md", False),
        ("{a,b", "a", False),
        ("\\", "a", False),
        ("/", "a", False),
    ],
)
def test_a_glob_matches_as_it_does_for_git_and_agents(glob, path, is_match):
    assert matches(glob, path) == is_match


@pytest.mark.parametrize(("glob", "path"), [("*a" * 13, "a" * 13), ("{a,b}" * 9, "a" * 9), ("{1..999999999}", "1")])
def test_a_glob_that_could_take_too_long_matches_nothing(glob, path):
    assert not matches(glob, path)
