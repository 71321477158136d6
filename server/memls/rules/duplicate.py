from collections.abc import Iterator

from memls.changes.merging import merge
from memls.changes.retiring import retire
from memls.model.finding import Finding, Related
from memls.rules.hygiene import conflicts
from memls.rules.rule import Context, Fix, Rule
from memls.safety.markers import find_markers
from memls.store.fingerprints import overlap
from memls.store.similarity import terms
from memls.text.patterns import deferred

SAME_WORDS = 0.6
_NEARLY_ALL_WORDS = 0.9
_LONG = 600
_NUMBER = deferred(r"\d+(?:\.\d+)*")


class Duplicate(Rule):
    """Two live entries say the same thing.

    Two copies drift apart, and the agent then believes whichever it reads. Entries are compared by their words, and
    with the `semantic` extra by meaning too. Both are reported.

        "Releases go out on Tuesdays" in one note, and "On Tuesdays, releases go out" in another.

    Fixes, for a person to choose: merge this entry into the other; supersede it with the other.
    """

    name = "duplicate"
    level = "info"
    roles = ("entry",)
    conventional = True
    about_file = True
    surveys = True

    def check(self, context: Context) -> Iterator[Finding]:
        store, entry, peers = context.store, context.entry, context.peers
        alike = []
        for other in context.met:
            share = overlap(peers.fingerprints[entry.path], peers.fingerprints[other])
            by_meaning = other in peers.by_meaning.get(entry.path, ())
            if (share >= SAME_WORDS or by_meaning) and not _differ(context, other, share):
                alike.append((-share, other))
        for share, other in sorted(alike)[:3]:
            how = (
                f"shares {-share:.0%} of its words with"
                if -share >= SAME_WORDS
                else "says in other words much the same as"
            )
            message = f"This entry {how} `{store.display(other)}`"
            yield self.finding(
                context, entry.span(), message, "Merge them, or supersede one", Related(other, "The other entry")
            )

    def other_fixes(self, context: Context, finding: Finding) -> Iterator[Fix]:
        path, other = finding.path, finding.related[0].path
        name = context.store.display(other)
        # A merge copies the text, and must not spread a secret or an injected order.
        if not context.entry.secrets and all(marker.weak for marker in find_markers(context.entry.text)):
            yield Fix(f"Merge into `{name}`", lambda draft: merge(draft, path, other), needs_choice=True)
        yield Fix(
            f"Supersede with `{name}`", lambda draft: retire(draft, path, other, "a duplicate"), needs_choice=True
        )


def _differ(context: Context, other: str, share: float) -> bool:
    """Signs that two similar entries are distinct all the same."""
    entries = (context.entry, context.store.entry(other))
    # A saved answer repeats its articles on purpose.
    if any(entry.is_saved_answer for entry in entries) or any(conflicts(context, other)):
        return True
    one, two = (set(_NUMBER.findall(entry.text, entry.prose_start)) for entry in entries)
    if one - two and two - one:
        return True
    # Entries from one template share most words, but not those that say what each is about.
    one, two = (set(terms(f"{entry.title} {entry.summary}")) for entry in entries)
    is_long = min(len(entry.body) for entry in entries) > _LONG
    return is_long and share < _NEARLY_ALL_WORDS and len(one & two) < SAME_WORDS * len(one | two)
