"""The record of where git has failed, so that no missing answer is taken for an empty one."""

from shlex import quote

from memls.model.errors import Refusal

FETCH_ALL = "`git fetch --refetch --no-filter` gets the rest."

_untold: dict[str, str] = {}
_failed: set[str] = set()


class GitFailure(Refusal):
    """Git gave no answer. A caller may go on without one, because raising this records it for `take_failures`."""

    def __init__(self, repository: str, cause: str, remedy: str) -> None:
        super().__init__("io", message := f"memls could not read the git history of {repository}: {cause}. {remedy}")
        _untold.setdefault(repository, message)
        _failed.add(repository)

    @classmethod
    def reported(cls, repository: str, stderr: str) -> "GitFailure":
        """The failure of a command that printed `stderr`."""
        if "safe.directory" in stderr:
            remedy = f"If you trust it, run `git config --global --add safe.directory {quote(repository)}`."
            return cls(repository, "git refuses a folder that another user owns", remedy)
        if "promisor" in stderr or "lazy fetching" in stderr:
            return cls(repository, "this partial clone lacks a part of it", FETCH_ALL)
        said = stderr.strip().rpartition("\n")[2].removeprefix("fatal: ")
        return cls(
            repository, f"git says {said[:200]!r}", "Run `git status` and `git fsck` there, and mend what they name."
        )


def has_failed(repository: str | None) -> bool:
    """Whether git has ever failed there in this process. What was worked out from its answers must not be kept."""
    return repository in _failed


def count_failed() -> int:
    """In how many repositories git has failed in this process."""
    return len(_failed)


def take_failures(repositories: set[str]) -> list[str]:
    """The first failure in each of these repositories since the last call, with its cause and its remedy."""
    return [message for repository in sorted(repositories) if (message := _untold.pop(repository, None))]
