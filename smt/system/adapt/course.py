"""A translator's lessons: learning, forgetting, and keeping in step with the file in its folder."""

import logging
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from urllib.parse import quote

import numpy as np

from smt.phrases.side import LinkedSide
from smt.phrases.table import links_from_bits
from smt.runtime.arrays import offsets_of
from smt.runtime.counting import KeyCounts
from smt.runtime.errors import SmtError
from smt.runtime.files.output import PathLike
from smt.system.adapt.batch import Lesson, Pupil
from smt.system.adapt.index import Index, Learnt, key_of
from smt.system.adapt.journal import BATCH, TYPES, Columns, locked, replace_file
from smt.system.adapt.links import link_counts
from smt.text.corpus import Corpus
from smt.text.parallel import ParallelCorpus
from smt.text.sentences import Sentences
from smt.text.vocabulary import Vocabulary

log = logging.getLogger(__name__)

Languages = tuple[str | None, str | None]


def journal_in(folder: PathLike, languages: Languages) -> Path:
    """Named by its languages, since it still serves a model that is trained again."""
    source, target = (quote(code or "und", safe="") for code in languages)
    return Path(folder).resolve() / f"lessons.{source}.{target}.journal"


class _History:
    """One history of lessons, and the link counts that it has given so far."""

    def __init__(self, records: bytes = b"", most: int = 1 << 62) -> None:
        self.index = Index()
        if records:
            self.index.read(records, most)
        self._counts: list[KeyCounts] = []
        self._counted = 0

    @property
    def next_lesson(self) -> int:
        return int(self.index.batches["next_lesson"].max(initial=1))

    def record(self, lessons: Sequence[Lesson], pretokenized: bool, pupil: Pupil) -> bytes:
        learnt, counts = self.index.learnt, self._counts
        if self._counted < len(learnt):
            counts.append(_link_counts(learnt, self._counted))
            self._counted = len(learnt)
        while len(counts) > 1 and len(counts[-2].keys) < 8 * len(counts[-1].keys):
            counts[-2:] = [KeyCounts.sum(counts[-2:])]
        columns = pupil.columns(lessons, pretokenized, learnt, counts)
        return self.index.journal.record(columns)

    def batches(self, first: int = 0) -> Iterator[tuple[list[Lesson], bool]]:
        """The lessons of each batch from the `first` on, and whether they were tokens."""
        learnt, batches = self.index.learnt, self.index.batches
        bounds = offsets_of(batches["pairs"]).tolist()
        for number in range(first, len(batches)):
            pairs = filter(learnt.opens_lesson, range(*bounds[number : number + 2]))
            lessons = [Lesson(int(learnt.lessons[n]), *learnt.pair(n)) for n in pairs]
            yield lessons, bool(batches["pretokenized"][number])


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
            return self._history.index.learnt

    def lessons(self) -> list[Lesson]:
        self.now()
        with self._reading:
            return [lesson for lessons, _ in self._history.batches() for lesson in lessons]

    def learn(
        self, pairs: Sequence[tuple[str, str]], pretokenized: bool, pupil: Pupil
    ) -> list[Lesson]:
        """All or none. A source's last pair counts, unless it is what has been learnt already."""
        latest = {key_of(pair[0]): pair for pair in pairs}.values()
        with self._turn():
            history, learnt = self._history, self._history.index.learnt
            new = (pair for pair in latest if learnt.target_of(pair[0]) != pair[1])
            lessons = [Lesson(n, *pair) for n, pair in enumerate(new, history.next_lesson)]
            if lessons:
                record = history.record(lessons, pretokenized, pupil)
                with self._reading:
                    if self._path:
                        history.index.journal.append(self._path, record)
                    history.index.read(record)
        return lessons

    def forget(self, numbers: Collection[int], pupil: Pupil) -> list[Lesson]:
        """Later lessons are learnt again, since these have had a say in their links."""
        with self._turn():
            old, unwanted = self._history, set(numbers)
            listed = old.index.learnt.lessons
            if missing := unwanted - set(listed.tolist()):
                raise SmtError(f"there is no lesson {min(missing)}; `smt lessons` lists them")
            if not unwanted:
                return []
            ends = np.cumsum(old.index.batches["pairs"])
            first = int(np.searchsorted(ends, np.searchsorted(listed, min(unwanted)), "right"))
            history, forgotten = _History(bytes(old.index.journal.data) * bool(first), first), []
            for lessons, pretokenized in old.batches(first):
                forgotten += [each for each in lessons if each.number in unwanted]
                if kept := [each for each in lessons if each.number not in unwanted]:
                    history.index.read(history.record(kept, pretokenized, pupil))
            # An empty batch, so that no number comes to mean another lesson.
            batch = np.array([(0, old.next_lesson, False)], BATCH)
            empty = Columns(batch, *(np.zeros(0, kind) for kind in TYPES[1:]))
            history.index.read(history.index.journal.record(empty))
            with self._reading:
                if self._path:
                    replace_file(self._path, history.index.journal.data)
                self._history = history
        return forgotten

    def save(self, store: Callable[[], None], path: Path, pupil: Callable[[], Pupil]) -> None:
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
        with self._reading:
            return bytes(self._history.index.journal.data)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._writing, locked(self._path) if self._path else nullcontext():
            self._stamp = None
            self.now()
            yield

    def _catch_up(self, path: Path) -> None:
        try:
            status = path.stat()
            stamp = status.st_ino, status.st_size, status.st_mtime_ns
            if stamp == self._stamp:
                return
            if (more := self._history.index.journal.unread(path)) is None:
                self._history = _History(path.read_bytes())
            elif more:
                self._history.index.read(more)
            self._stamp = stamp
        except FileNotFoundError:
            if self._history.index.journal.data and path.parent.exists():
                self._history = _History()
        except ValueError as error:
            self._history = _History()
            raise SmtError(
                f"{path} is damaged: {error}; restore it, or move it away to do without its lessons"
            ) from None


def _add_to(path: Path, course: Course, pupil: Callable[[], Pupil]) -> None:
    if not ((records := course._records()) or path.exists()):
        return
    with locked(path):
        there = Course(Course(path=path)._records())
        if others := {e[1:] for e in there.lessons()} - {e[1:] for e in course.lessons()}:
            log.warning(f"Kept {len(others):,} of the lessons that {path.parent} already had")
            for lessons, pretokenized in course._history.batches():
                there.learn([each[1:] for each in lessons], pretokenized, pupil())
            records = there._records()
        if records:
            replace_file(path, records)


def _link_counts(learnt: Learnt, first: int) -> KeyCounts:
    """Of the pairs from the `first` on."""

    def corpus(side: LinkedSide) -> Corpus:
        words, offsets = Sentences(side.words, side.offsets).between(first, len(learnt))
        used, ids = np.unique(words, return_inverse=True)
        return Corpus(Vocabulary(learnt.spelt(used)), Sentences(ids.astype(np.int32), offsets))

    pairs, target = ParallelCorpus(corpus(learnt.source), corpus(learnt.target)), learnt.target
    own = slice(target.offsets[first], None)
    offsets, lows = pairs.target.sentences.offsets, target.low[own].astype(np.int64)
    links = links_from_bits(target.links[own], offsets, lows)
    return link_counts(pairs, links)
