"""Which files each commit touched. This reads no file's content, so it is quick and works in a partial clone."""

from datetime import date

from memls.system.git.commits import listed_commits
from memls.text.dates import read_date

_MOST_COMMITS = 5000


def recent_commits(repository: str) -> list[tuple[date, list[str]]]:
    """The day and the files of each commit, the latest first."""
    wanted = (f"--max-count={_MOST_COMMITS}", "--ignore-missing", "HEAD")
    commits = listed_commits(repository, *wanted, first_parents_only=False)
    return [(read_date(commit.day) or date.min, [change.path for change in commit.changes]) for commit in commits]
