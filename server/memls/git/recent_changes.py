"""Which files each commit touched. This reads no file's content, so it is quick and works in a partial clone."""

from datetime import date

from memls.git.commands import output
from memls.text.dates import read_date

_MOST_COMMITS = 5000


def recent_commits(repository: str) -> list[tuple[date, list[str]]]:
    """The day and the files of each commit, the latest first."""
    log = ("log", f"--max-count={_MOST_COMMITS}", "--no-renames", "--name-only", "--format=%x00/%cs", "-z")
    commits: list[tuple[date, list[str]]] = []
    for word in output(repository, *log).split("\0"):
        # No path in a repository starts with a slash.
        if word.startswith("/"):
            commits.append((read_date(word[1:]) or date.min, []))
        elif word.strip() and commits:
            commits[-1][1].append(word.removeprefix("\n"))
    return commits


def uncommitted_files(repository: str) -> set[str]:
    return set(output(repository, "diff", "-z", "--name-only", "--no-ext-diff", "--no-renames", "HEAD").split("\0"))
