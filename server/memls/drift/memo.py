"""Answers about commits, which never change. Each edit to the code has all drift judged again, and these spare git."""

import marshal
from collections.abc import Callable
from itertools import islice
from typing import Any, cast

from memls.drift.word_index import word_key
from memls.model.history import AnswerT
from memls.system.cache_files import read_checksummed, write_checksummed

_MOST_KEPT = 50_000


class Memo:
    def __init__(self, file: str | None) -> None:
        """Without a file, it lasts only as long as the process."""
        data = read_checksummed(file) if file else None
        self.answers: dict[int, Any] = marshal.loads(data) if data else {}
        self._file = file
        self._saved_count = len(self.answers)

    def answer(self, question: tuple[object, ...], find: Callable[[], AnswerT]) -> AnswerT:
        """Only a digest of the question is kept. The answer must be made of plain values."""
        key = word_key(repr(question).encode(errors="replace"))
        if key not in self.answers:
            self.answers[key] = find()
        return cast(AnswerT, self.answers[key])

    def save(self) -> None:
        if self._file and len(self.answers) > self._saved_count:
            newest = islice(self.answers.items(), max(len(self.answers) - _MOST_KEPT, 0), None)
            write_checksummed(self._file, marshal.dumps(dict(newest)))
        self._saved_count = len(self.answers)
