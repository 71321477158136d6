"""The function words of the language that a prompt is written in. They say nothing of its subject."""

from memls.language.words import STOP_WORDS
from memls.text.patterns import regex

_WORD = regex(r"[^\W\d_]+")
_LEAST_OF_ENGLISH = 0.2


def without_function_words(text: str) -> str:
    """The language is the one whose list has most of the words. English text is returned as it is."""
    words = _WORD.findall(text.lower())
    if text.isascii() and sum(word in STOP_WORDS for word in words) >= _LEAST_OF_ENGLISH * len(words):
        return text
    from stopwordsiso import langs, stopwords

    known = {language: stopwords(language).intersection(words) for language in sorted(langs())}
    # A word of one list is often a name or a term in English text.
    foreign = max((found for found in known.values() if len(found) > len(known["en"])), key=len, default=set())
    return _WORD.sub(lambda word: " " if word[0].lower() in foreign else word[0], text)
