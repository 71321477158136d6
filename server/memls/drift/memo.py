"""Answers about commits, which never change. Each edit to the code has all drift judged again, and these spare git."""

import marshal
from collections.abc import Callable
from functools import cached_property
from itertools import islice
from typing import Any, cast

from memls.drift.word_index import word_key
from memls.model.history import AnswerT
from memls.system.cache_files import read_checksummed, write_checksummed

_MOST_KEPT = 50_000


class Memo:
    def __init__(self, file: str | None) -> None:
        """Without a file, it lasts only as long as the process."""
        self._file = file
        self._has_grown = False

    def answer(self, question: tuple[object, ...], find: Callable[[], AnswerT]) -> AnswerT:
        """Only a digest of the question is kept. The answer must be made of plain values."""
        key = word_key(repr(question).encode(errors="replace"))
        if key not in self._answers:
            self._answers[key], self._has_grown = find(), True
        return cast(AnswerT, self._answers[key])

    def save(self) -> None:
        if self._file and self._has_grown:
            newest = islice(self._answers.items(), max(len(self._answers) - _MOST_KEPT, 0), None)
            write_checksummed(self._file, marshal.dumps(dict(newest)))
        self._has_grown = False

    @cached_property
    def _answers(self) -> dict[int, Any]:
        data = read_checksummed(self._file) if self._file else None
        return marshal.loads(data) if data else {}
