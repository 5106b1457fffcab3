"""A translator's lessons: learning, forgetting, and keeping in step with the file in its folder."""

import logging
import re
import sys
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import numpy as np

from smt.formats.bitext.units import Untouched
from smt.runtime.counting import KeyCounts
from smt.runtime.errors import SmtError, expect
from smt.runtime.files.output import PathLike
from smt.system.adapt.index import Learnt, key_of
from smt.system.adapt.journal import BATCH, TYPES, BatchColumns, Journal, locked, replace_file
from smt.system.translation import Lesson
from smt.text.given import listed, sides_of

if TYPE_CHECKING:
    from smt.system.adapt.batch import Pupil

log = logging.getLogger(__name__)

LONGEST_TEXT = 100_000  # Characters.
_SURROGATE = re.compile("[\ud800-\udfff]")


def journal_in(folder: PathLike, languages: tuple[str | None, str | None]) -> Path:
    """Named by its languages, since it still serves a model that is trained again."""
    source, target = (quote(code or "und", safe="") for code in languages)
    return Path(folder).resolve() / f"lessons.{source}.{target}.journal"


def checked_pairs(source: Any, target: Any, approved: bool) -> list[tuple[str, str]]:
    """What `Translator.learn` is given, as pairs of plain strings."""
    if isinstance(source, str) and isinstance(target, str):
        source, target = [source], [target]
    elif target is None:
        source, target = sides_of(source)
    sides = [
        listed(side, "two sentences, two lists of them, or pairs") for side in (source, target)
    ]
    if len(sides[0]) != len(sides[1]):
        raise SmtError(f"there are {len(sides[0]):,} sources, but {len(sides[1]):,} targets")
    for number, pair in enumerate(zip(*sides), 1):
        for text in pair:
            expect(text, str, "a sentence, as one string")
            if not text.strip() or len(text) > LONGEST_TEXT or _SURROGATE.search(text):
                raise SmtError(
                    f"pair {number:,} has a side that is empty, has a lone surrogate, or is longer "
                    f"than {LONGEST_TEXT:,} characters; nothing was learnt"
                )
    pairs = (pair for pair in zip(*sides) if approved or not isinstance(pair[1], Untouched))
    return [(str(one).strip(), str(other).strip()) for one, other in pairs]


class _History:
    """A journal, what it teaches, and the link counts that it has given so far."""

    def __init__(self, records: bytes = b"", most: int = sys.maxsize) -> None:
        self.journal, self.learnt = Journal(), Learnt()
        self._counts: tuple[int, list[KeyCounts]] = 0, []  # Of so many pairs.
        self.read(records, most)

    def read(self, records: bytes, most: int = sys.maxsize) -> None:
        """An error, or Ctrl-C, leaves it as it was."""
        if records and most:
            journal, columns = self.journal.read(records, most)
            self.journal, self.learnt = journal, self.learnt.extended(columns)

    def record(self, lessons: Sequence[Lesson], pretokenized: bool, pupil: "Pupil") -> bytes:
        from smt.system.adapt.batch import learnt_counts  # Translating needs no aligner.

        counted, counts = self._counts
        if counted < len(self.learnt):
            counts = [*counts, learnt_counts(self.learnt, counted)]
            while len(counts) > 1 and len(counts[-2].keys) < 8 * len(counts[-1].keys):
                counts[-2:] = [KeyCounts.sum(counts[-2:])]
            self._counts = len(self.learnt), counts
        return self.journal.record(pupil.columns(lessons, pretokenized, self.learnt, counts))


class Course:
    """Threads may share it. With no `path`, or once pickled, it is in memory only."""

    def __init__(self, records: bytes = b"", path: Path | None = None) -> None:
        self._history, self._path = _History(records), path
        self._stamp: tuple[int, ...] | None = None
        self._reading, self._writing = threading.Lock(), threading.Lock()
        self.now()

    def __reduce__(self) -> tuple[object, ...]:
        return Course, (self._records(),)

    def now(self) -> Learnt:
        """All that is learnt, by other processes too."""
        with self._reading:
            if self._path:
                self._catch_up(self._path)
            return self._history.learnt

    def lessons(self) -> list[Lesson]:
        return [lesson for lessons, _ in self.now().by_batch() for lesson in lessons]

    def learn(
        self, pairs: Sequence[tuple[str, str]], pretokenized: bool, pupil: "Pupil"
    ) -> list[Lesson]:
        """All or none. A source's last pair counts, unless it is what has been learnt already."""
        latest = {key_of(pair[0]): pair for pair in pairs}.values()
        with self._turn():
            history, learnt = self._history, self._history.learnt
            new = (pair for pair in latest if learnt.target_of(pair[0]) != pair[1])
            lessons = [Lesson(n, *pair) for n, pair in enumerate(new, learnt.next_lesson)]
            if lessons:
                record = history.record(lessons, pretokenized, pupil)
                with self._reading:
                    if self._path:
                        history.journal.append(self._path, record)
                    history.read(record)
        return lessons

    def forget(self, numbers: Collection[int], pupil: "Pupil") -> list[Lesson]:
        """Later lessons are learnt again, since these have had a say in their links."""
        with self._turn():
            learnt, unwanted = self._history.learnt, set(numbers)
            if missing := unwanted - set(learnt.lessons.tolist()):
                raise SmtError(f"there is no lesson {min(missing)}; `smt lessons` lists them")
            if not unwanted:
                return []
            pair = np.searchsorted(learnt.lessons, min(unwanted))
            first = int(np.searchsorted(np.cumsum(learnt.batches["pairs"]), pair, "right"))
            history, forgotten = _History(self._records(), first), []
            for lessons, pretokenized in learnt.by_batch(first):
                forgotten += [each for each in lessons if each.number in unwanted]
                if kept := [each for each in lessons if each.number not in unwanted]:
                    history.read(history.record(kept, pretokenized, pupil))
            # An empty batch, so that no number comes to mean another lesson.
            batch = np.array([(0, learnt.next_lesson, False)], BATCH)
            empty = BatchColumns(batch, *(np.zeros(0, kind) for kind in TYPES[1:]))
            history.read(history.journal.record(empty))
            with self._reading:
                if self._path:
                    replace_file(self._path, history.journal.data.tobytes())
                self._history = history
        return forgotten

    def save(self, store: Callable[[], None], path: Path, pupil: Callable[[], "Pupil"]) -> None:
        """`store` the model, and add these to any lessons that are in its folder.

        The first place that they are saved in is their own.
        """
        with self._writing:
            records, is_there = self._records(), path == self._path and path.exists()
            store()
            if not is_there:
                _add_to(path, Course(records), pupil)
            self._path = self._path or path
        for other in sorted(set(path.parent.glob("lessons.*.journal")) - {path}):
            log.warning(f"{other} is for other languages: it is kept, but not used")

    def _records(self) -> bytes:
        self.now()
        return self._history.journal.data.tobytes()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._writing, locked(self._path) if self._path else nullcontext():
            self._stamp = None
            self.now()
            yield

    def _catch_up(self, path: Path) -> None:
        before, self._stamp = self._stamp, None
        try:
            status = path.stat()
            stamp = status.st_ino, status.st_size, status.st_mtime_ns
            if stamp != before:
                if (more := self._history.journal.unread(path)) is None:
                    self._history = _History(path.read_bytes())
                else:
                    self._history.read(more)
            self._stamp = stamp
        except FileNotFoundError:
            if len(self._history.journal.data) and path.parent.exists():
                self._history = _History()
        except ValueError as error:
            raise SmtError(
                f"{path} is damaged: {error}; restore it, or move it away to do without its lessons"
            ) from None


def _add_to(path: Path, course: Course, pupil: Callable[[], "Pupil"]) -> None:
    if not ((records := course._records()) or path.exists()):
        return
    with locked(path):
        there = Course(Course(path=path)._records())
        if others := {e[1:] for e in there.lessons()} - {e[1:] for e in course.lessons()}:
            log.warning(f"Kept {len(others):,} of the lessons that {path.parent} already had")
            for lessons, pretokenized in course.now().by_batch():
                there.learn([each[1:] for each in lessons], pretokenized, pupil())
            records = there._records()
        if records:
            replace_file(path, records)
