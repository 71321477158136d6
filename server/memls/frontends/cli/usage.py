"""How `memls usage` prints its answer."""

from memls.frontends.cli.terminal import say
from memls.model.answers import NoteUsage
from memls.text.prose import count_with_noun


def print_usage(notes: list[NoteUsage]) -> None:
    if not notes:
        say("There are no notes here.")
        return
    say(f"{'READS':>6}  {'LAST READ':<13}  NOTE")
    for note in notes:
        last = "always loaded" if note["always_loaded"] else (note["last_read"] or "never")[:10]
        reads = "-" if note["always_loaded"] and not note["reads"] else f"{note['reads']:,}"
        mark = " (standing rule)" if note["standing"] else ""
        say(f"{reads:>6}  {last:<13}  {note['path']}{mark}")
    unread = [note for note in notes if not (note["reads"] or note["always_loaded"])]
    say(f"\nAgents have read {len(notes) - len(unread):,} of {count_with_noun(len(notes), 'note')}.")
    if any(note["standing"] for note in unread):
        say("A standing rule works from its row in the index, so it need not be read.")
