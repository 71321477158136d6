"""A repository's History: the answers that its Ledger gives, and those for which git is asked again."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from datetime import date
from functools import cache, cached_property, lru_cache, partial
from typing import Any

from memls.drift.code_names import MAX_CODE_BYTES, has_word, is_code, text_of, words_in
from memls.drift.code_words import CodeWords
from memls.drift.memo import Memo
from memls.drift.path_table import PathTable
from memls.drift.recording import RecordedRepository, is_outside, read_code
from memls.drift.renames import Rename, is_sure_rename
from memls.drift.word_index import is_indexed
from memls.model.entry import digest
from memls.model.history import AnswerT, FileVersion, LineAge, Loss
from memls.record.ages import time_of_sentence
from memls.record.versions import SECOND
from memls.system.cache_location import code_version
from memls.system.folders import resolved
from memls.system.git.blob_reader import end_reader
from memls.system.git.commands import ignored
from memls.system.git.commits import files_at, files_holding, has_any, read_blobs, renames_in
from memls.system.git.failures import GitFailure, has_failed
from memls.system.git.line_ages import LineAges, is_before
from memls.system.git.note_history import commit_at
from memls.text import paths

_VERSIONS_PER_READ = 16
_MOST_VERSIONS = 400
_MOST_LISTED = 1000
_MOST_READ = 100

_digest = lru_cache(maxsize=1)(digest)


class GitHistory(RecordedRepository):
    def __init__(self, repository: str, uses_cache: bool = True, revision: str = "") -> None:
        super().__init__(repository, uses_cache, revision)
        self._files_holding = cache(partial(files_holding, repository))
        self._line_ages = lru_cache(maxsize=64)(partial(LineAges, repository))
        self._texts = lru_cache(maxsize=128)(self._read_texts)
        self.lost_word = cache(self._lost_word)
        self.was_redefined = cache(self._was_redefined)
        self.lost_path = cache(self._lost_path)
        self.lost_matches = cache(self._lost_matches)

    def load(self) -> None:
        _ = self.state, self._lost, self._present, self._unknown
        self._ask(CodeWords.load, None)

    def remembered(self, question: tuple[object, ...], find: Callable[[], AnswerT]) -> AnswerT:
        return self._memo.answer(question, find) if question[0] else find()

    @property
    def answers(self) -> dict[int, Any]:
        return self._memo.answers

    def save(self) -> None:
        end_reader(self.repository)
        if "_memo" in vars(self) and not has_failed(self.repository):
            self._memo.save()

    @property
    def files(self) -> Collection[str]:
        return self._ledger.files

    def files_ending(self, cited: str) -> list[str]:
        return self._present.files_ending(cited)

    def has_path(self, cited: str) -> bool:
        return self._present.has(cited) or self._unknown.has(cited)

    def files_with(self, words: str, commit: str = "") -> list[str]:
        if commit:
            return self.remembered((commit, "files with", words), lambda: sorted(set(self._holders_at(commit, words))))
        if not (keys := _keys(words)) or not self.head:
            return list(filter(is_code, self._files_holding(words, self._revision)))
        files = sorted(self._ask(lambda code: set.intersection(*map(code.holders, keys)), set[str]()))
        return files if keys == [_spelled(words)] else [path for path in files if has_word(self.text(path), words)]

    def _holders_at(self, commit: str, words: str) -> Iterator[str]:
        """Only a file that has a word today, or that lost it, can have had it. A merged branch may have had others."""
        is_known = _keys(words) == [_spelled(words)]
        files = sorted({*self.files_with(words), *self.files_edited_at(words)}) if is_known else []
        yield from (path for path in files[:_MOST_READ] if has_word(self.text(path, commit), words))
        if not is_known or len(files) > _MOST_READ or commit.removesuffix("^") not in self._commit_ids:
            yield from filter(is_code, self._files_holding(words, commit))

    def file_has(self, path: str, word: str) -> bool:
        return path in self._ask(lambda code: code.holders(_spelled(word)), set[str]())

    @property
    def lost_files(self) -> Collection[str]:
        return self._ledger.lost_files

    def has_had_path(self, cited: str) -> bool:
        return self._present.has(cited) or self._lost.has(cited)

    def may_have_lost(self, path: str) -> bool:
        return path in self._ledger.lost_files or self._is_unread

    def lost_name(self, name: str) -> Loss | None:
        loss = self.lost_word(name)
        return loss if loss and self.was_redefined(name) else None

    def _lost_word(self, word: str) -> Loss | None:
        def find(code: CodeWords) -> Loss | None:
            spelled = _spelled(word)
            # A module or a program is named by its file, and no line need say so.
            if not is_indexed(spelled) or code.is_in_use(spelled) or self._present.has(word):
                return None
            if not (removals := code.removals(spelled)) or code.may_be_kept(spelled):
                return None
            return Loss(*self._ledger.commits[removals[0].commit], removals[0].path)

        return self._ask(find, None)

    def never_had_word(self, word: str) -> bool:
        if self.files_with(word) or self.files_edited_at(word):
            return False
        # The index leaves out comments, and files that are too large or not at hand.
        return not any(map(is_code, self._files_holding(word, self._revision)))

    def _was_redefined(self, name: str) -> bool:
        def find(code: CodeWords) -> bool:
            removals = code.removals(_spelled(name))
            committed = [step for step in removals if step.is_committed]
            if code.had_definition(name, [step for step in removals if not step.is_committed]):
                return True
            question = ("defined", name, [step.name for step in committed])
            return bool(committed) and self.remembered(question, partial(code.had_definition, name, committed))

        return self._ask(find, otherwise=False)

    def files_edited_at(self, word: str) -> set[str]:
        return self._ask(lambda code: {step.path for step in code.removals(_spelled(word))}, set[str]())

    def _ask(self, question: Callable[[CodeWords], AnswerT], otherwise: AnswerT) -> AnswerT:
        """Once git has failed to give the code, nothing more is said of its words."""
        if self._words:
            try:
                return question(self._words)
            except GitFailure:
                self._words = None
        return otherwise

    def text(self, path: str, commit: str = "") -> str:
        return self._texts(path, (commit or self._revision,))[0]

    def versions(self, path: str) -> Iterator[FileVersion]:
        changes = [self._ledger.commits[number] for number in self._ledger.changes.get(path, ())[::-1][:_MOST_VERSIONS]]
        for first in range(0, len(changes), _VERSIONS_PER_READ):
            commits, days = zip(*changes[first : first + _VERSIONS_PER_READ], strict=True)
            yield from map(FileVersion, commits, days, self._texts(path, commits))

    def listings(self, folder: str) -> Iterator[tuple[str, str, Collection[str]]]:
        ledger, present, lost = self._ledger, self._present.files_in([folder]), self._lost.files_in([folder])
        steps: dict[int, set[str]] = {}
        for path in (*present, *lost) if len(present) + len(lost) <= _MOST_LISTED else ():
            for number in (ledger.changes[path][0], ledger.lost_files.get(path, ledger.changes[path][0])):
                steps.setdefault(number, set()).add(path.removeprefix(f"{folder}/"))
        files = {path.removeprefix(f"{folder}/") for path in present}
        for number in sorted(steps, reverse=True):
            yield *ledger.commits[number], files
            files = files ^ steps[number]

    def files_in(self, folder: str, commit: str) -> list[str]:
        with suppress(GitFailure):
            held = (file.path for file in files_at(self.repository, commit))
            return [path.removeprefix(f"{folder}/") for path in held if path.startswith(f"{folder}/")]
        return []

    def had_path(self, commit: str, cited: str) -> bool:
        return has_any(self.repository, commit, (*self._lost.files_ending(cited), *self._lost.folders_ending(cited)))

    def had_word(self, commit: str, word: str) -> bool:
        return any(self._holders_at(commit, word))

    def added_in(self, commit: str, cited: str) -> bool:
        ledger = self._ledger
        return any(ledger.commits[ledger.changes[path][0]][0] == commit for path in self.files_ending(cited))

    def age_of(self, note: str, text: str, offset: int) -> LineAge | None:
        path = paths.relative(resolved(note), resolved(self.repository))
        if not self.head:
            return None
        if is_outside(path) or path not in self._ledger.files or path in self._untracked:
            return self._age_in_record(note, text, offset)
        path = self._committed_paths.get(path, path)
        changes = (self._ledger.commits[number][0] for number in reversed(self._ledger.changes[path]))
        if not (last_change := next(filter(None, changes), "")):
            return LineAge(is_uncommitted=True)

        def find() -> tuple[str, int, bool]:
            age = self._line_ages(last_change, path, self._head[1]).at(text, offset)
            return age.commit, age.day.toordinal() if age.day else 0, age.is_uncommitted

        commit, day, is_uncommitted = self.remembered((last_change, path, _digest(text), offset), find)
        return LineAge(commit, date.fromordinal(day) if day else None, is_uncommitted)

    def _age_in_record(self, note: str, text: str, offset: int) -> LineAge | None:
        if (written := time_of_sentence(note, text, offset)) is None:
            return None
        seconds = written // SECOND
        commit = self.remembered((self.head, "at", seconds), partial(commit_at, self.repository, self.head, seconds))
        return LineAge(commit, date.fromtimestamp(seconds), is_by_clock=True) if commit else None

    def is_older_than(self, age: LineAge, commit: str) -> bool:
        with suppress(GitFailure):
            return not commit or self.remembered((commit, age.commit), partial(is_before, self.repository, age, commit))
        return False

    def renamed_since(self, old: str, note: str, text: str, offset: int) -> list[str]:
        renames = self._renames(old)
        with suppress(GitFailure):
            if renames and all(commit for commit, _, _ in renames) and not self._is_doubtful(old):
                age, first = self.age_of(note, text, offset), renames[0][0]
                if age is None or self.is_older_than(age, first):
                    return [new for _, _, new in renames]
        return []

    def _read_texts(self, path: str, commits: tuple[str, ...]) -> list[str]:
        blobs: dict[str, bytes] = {}
        with suppress(GitFailure):
            names = (f"{commit}:{path}" for commit in commits if commit)
            blobs.update(read_blobs(self.repository, names, MAX_CODE_BYTES, may_lack=True))
        if "" in commits and path in self._ledger.files:
            blobs[f":{path}"] = read_code(self.repository, path) or b""
        return [text_of(blobs.get(f"{commit}:{path}", b"")).decode(errors="replace") for commit in commits]

    def _lost_path(self, cited: str) -> Loss | None:
        files, folders = self._lost.files_ending(cited), self._lost.folders_ending(cited)
        if not (files or folders) or self.has_path(cited):
            return None
        if not self._revision and any(map(self._is_replaced, (*files, *folders))):
            return None
        return self._loss_of_file(cited, files) if files else self._loss_of_folder(cited, folders)

    def _is_replaced(self, path: str) -> bool:
        """Whether a symlink has taken its place. A folder that is left on disk often holds only what tools made."""
        whole = paths.join(resolved(self.repository), path)
        return os.path.isfile(whole) or (os.path.exists(whole) and resolved(whole) != whole)

    def _loss_of_file(self, cited: str, meant: list[str]) -> Loss:
        loss = self._last_loss([cited] if cited in meant else meant)
        new = self._present_path(loss.old_path)
        if new and (cited in meant or all(self._present_path(path) == new for path in meant)):
            return loss._replace(new=new, is_doubtful=self._is_doubtful(loss.old_path))
        return loss

    def _loss_of_folder(self, cited: str, meant: list[str]) -> Loss:
        """It was renamed if most of the files that it had at the end now lie in one folder, by their old names."""
        last = self._last_loss(self._lost.files_in([cited] if cited in meant else meant))
        folder = next(folder for folder in meant if last.old_path.startswith(folder + "/"))
        lost = self._ledger.lost_files
        files = [path for path in self._lost.files_in([folder]) if lost[path] == lost[last.old_path]]
        moved = ((self._present_path(path), path.removeprefix(folder)) for path in files)
        homes = Counter(new.removesuffix(below) for new, below in moved if new.endswith(below))
        home = next((home for home, count in homes.items() if 2 * count > len(files)), "")
        return last._replace(old_path=folder, new=home)

    def _lost_matches(self, glob: str) -> Loss | None:
        lost = self._lost.matching(glob)
        if not lost or self._present.matching(glob) or self._unknown.matching(glob):
            return None
        return self._last_loss(lost)

    def _last_loss(self, files: list[str]) -> Loss:
        number, path = max((self._ledger.lost_files[path], path) for path in files)
        return Loss(*self._ledger.commits[number], path)

    def _renames(self, path: str) -> list[Rename]:
        """Each rename that a file went through. Empty if they ended in a deletion."""
        ledger, last, renames = self._ledger, -1, []
        while path in ledger.lost_files and ledger.lost_files[path] > last:
            last = ledger.lost_files[path]
            new = self._renames_in(last).get(path, "")
            renames.append((ledger.commits[last][0], path, new))
            path = new
        return renames if path in ledger.files else []

    def _renames_in(self, number: int) -> dict[str, str]:
        """Finding renames is slow, so git is asked only about a commit that took something which a note cites."""
        ledger, commit = self._ledger, self._ledger.commits[number][0]
        if not commit:
            return {old: new for new, old in self._committed_paths.items()}
        # Without a file's text, git can only see that it has moved unchanged.
        least = 100 if commit in ledger.incomplete_commits else 50
        find = partial(renames_in, self.repository, ledger.commits[number - 1][0], commit, least)
        with suppress(GitFailure):
            return self.remembered((commit, "renames"), find) if number in ledger.adding_commits else {}
        return {}

    def _present_path(self, path: str) -> str:
        return renames[-1][2] if (renames := self._renames(path)) else ""

    def _is_doubtful(self, path: str) -> bool:
        """Whether one of a file's renames may be none, or one of its paths has since belonged to another file."""
        ledger, renames = self._ledger, self._renames(path)
        is_taken_over = any(ledger.returned_files.get(new, -1) > ledger.lost_files[old] for _, old, new in renames)
        with suppress(GitFailure):
            are_sure = (self.remembered(rename, partial(self._is_sure, rename)) for rename in renames if rename[0])
            return path in ledger.returned_files or is_taken_over or not all(are_sure)
        return True

    def _is_sure(self, rename: Rename) -> bool:
        commit, old, _ = rename
        renamed = set(self._renames_in(self._ledger.lost_files[old]).values())
        return is_sure_rename(self.repository, rename, commit in self._ledger.incomplete_commits, renamed)

    @cached_property
    def _memo(self) -> Memo:
        """A shallow or a partial clone may come to know more of the same commits."""
        limits = self._holdings if self._head[1] or self._ledger.incomplete_commits else ""
        return Memo(f"{self._cache_folder}/answers-{digest(limits + code_version())[:8]}" if self._uses_cache else None)

    @cached_property
    def _words(self) -> CodeWords | None:
        """Without a commit nothing can have been lost, and the folder may be far too large to read."""
        file = f"{self._cache_folder}/words-{digest(code_version())[:8]}" if self._uses_cache else None
        read = partial(read_code, self.repository)
        return CodeWords(self.repository, self._ledger, file, read) if self.head else None

    @cached_property
    def _commit_ids(self) -> set[str]:
        return {commit for commit, _ in self._ledger.commits[1:]}

    @cached_property
    def _present(self) -> PathTable:
        return PathTable(self._ledger.files)

    @cached_property
    def _lost(self) -> PathTable:
        return PathTable(self._ledger.lost_files)

    @cached_property
    def _unknown(self) -> PathTable:
        """The lost files that git now ignores."""
        lost = [paths.join(self.repository, path) for path in self._ledger.lost_files]
        unknown = ignored(self.repository, lost, by_user_too=False) if lost else ()
        return PathTable([paths.relative(path, self.repository) for path in unknown])

    @cached_property
    def _untracked(self) -> set[str]:
        return {file.path for file in self._uncommitted if not file.is_tracked}

    @cached_property
    def _committed_paths(self) -> dict[str, str]:
        """For each file whose rename is not committed, its path in the last commit."""
        return {file.renamed_to: file.path for file in self._uncommitted if file.renamed_to}


def _spelled(word: str) -> bytes:
    return word.encode(errors="replace")


def _keys(words: str) -> list[bytes]:
    """Those of the words that the index knows of."""
    return list(filter(is_indexed, words_in(_spelled(words))))
