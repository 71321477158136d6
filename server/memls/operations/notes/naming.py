"""A short title for a memory: its subject, in its own words."""

from memls.language.words import STOP_WORDS, listed_words, spaced
from memls.model.layout import Layout
from memls.text.patterns import regex
from memls.text.prose import shorten, without_stop

_MOST_WORDS = 4
_LONGEST_TITLE = 100
_LONGEST_UNSPACED = 16
_WORD = regex(r"`[^`]+`|\S+")
_CLAUSE_END = regex(r"(?<=[^\W\d])[,;:](?= )| [—–(-] ?(?=\w)|[，；：。、（]")
_NEGATION = regex(spaced("negations"))
_ARTICLES = listed_words("articles")
_OPENERS = listed_words("openers")
_VERBS_OF_BEING = listed_words("auxiliaries")
_PLAIN_VERBS = listed_words("plain verbs")
_JOINERS = STOP_WORDS.union(listed_words("joiners"))


def title_for(layout: Layout, sentence: str) -> str:
    """In some layouts the title is the memory itself."""
    return shorten(without_stop(sentence) if layout.states_in_title else short_title(sentence), _LONGEST_TITLE)


def short_title(sentence: str) -> str:
    """The opening words up to the first small one, so "The staging database listens on 5433" is "Staging database".

    The value that follows is the part that changes, and a name should outlast it.
    """
    words = _WORD.findall(_CLAUSE_END.split(sentence.strip().rstrip(".!"))[0]) or sentence.split()
    if len(words) == 1:
        return words[0] if words[0].isascii() else words[0][:_LONGEST_UNSPACED]
    is_denial = bool(_NEGATION.fullmatch(words[0].lower())) or words[1].lower() == "not"
    while words[1:] and not is_denial and words[0].lower() in (*_OPENERS, *STOP_WORDS):
        words = words[1:]
    subject = words[: _MOST_WORDS + 1] if is_denial else _subject(words)
    while subject[1:] and subject[-1].lower() in _JOINERS:
        subject.pop()
    title = " ".join(subject)
    return (
        title[0].upper() + title[1:]
        if subject[0].isalpha() and sentence[0].isupper() and subject[0].islower()
        else title
    )


def _subject(words: list[str]) -> list[str]:
    lower = [word.lower() for word in words]
    ends = (
        n for n, word in enumerate(lower) if n and (word[0].isdigit() or (word in _JOINERS and word not in _ARTICLES))
    )
    end = next(ends, len(words))
    if end == 1 and lower[1:2] and lower[1] not in _VERBS_OF_BEING and len(words) <= _MOST_WORDS:
        return words  # One word of a short order, such as "Mow on Fridays", says too little.
    end += end == 1 and lower[1:2] in (["up"], ["out"], ["in"])  # "Clean up" is one verb.
    last, following = lower[end - 1], lower[end] if end < len(words) else ""
    is_verb = last in _PLAIN_VERBS or (last.endswith(("s", "ed")) and not last.endswith(("ss", "us", "is")))
    if (
        1 < end <= _MOST_WORDS
        and is_verb
        and following not in ("", *_VERBS_OF_BEING)
        and lower[end - 2] not in _ARTICLES
    ):
        end -= 1
    return words[: min(end, _MOST_WORDS)]
