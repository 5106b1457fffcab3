"""A whole translator: raw sentences in, raw sentences out."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from smt.decode.buffers import Beam
from smt.decode.decoder import Decoder, Problem, checked_weights
from smt.decode.features.language_model import LANGUAGE_MODEL, LanguageModels
from smt.phrases.score import SCORES
from smt.runtime.arrays import offsets_of, split_work
from smt.runtime.blas import single_threaded_blas
from smt.runtime.cluster import Resident, parallel_map
from smt.runtime.errors import SmtError, expect_integer
from smt.runtime.files.output import PathLike
from smt.runtime.files.store import Bundle, load_model, save_model, unpacking
from smt.runtime.job import Job
from smt.runtime.memory import keep_freed_blocks
from smt.runtime.progress import track
from smt.system import KIND
from smt.system.adapt.advice import Advice, released
from smt.system.adapt.course import Course, checked_pairs, journal_in
from smt.system.adapt.index import Learnt
from smt.system.adapt.recall import DRAFTS, TEXTS, TRANSLATIONS, ResultKind, with_recall
from smt.system.adapt.retrieval import familiar
from smt.system.adapt.rewards import (
    FAMILIAR,
    LESSONS,
    OTHER,
    Regime,
    credit_shifts,
    lessons_weight,
    shifted,
    with_wording,
)
from smt.system.migration import migrate
from smt.system.noisy_channel import LogProbabilities, channel_terms
from smt.system.oov.model import GUESS_WEIGHTS, OovModel
from smt.system.options.entries import COPIED, RANK, OutputWords
from smt.system.options.forms import WordForms
from smt.system.options.lattice import TranslationOptions
from smt.system.printing import Printer
from smt.system.protect.knowledge import Knowledge
from smt.system.provenance import Origins, Provenance
from smt.system.reader import SourceReader
from smt.system.settings import MAX_BEAM, Settings
from smt.system.source import Protector, Source
from smt.system.translation import Draft, Lesson, Match, Translation
from smt.system.trust.confidence import Confidence, default_confidence
from smt.system.trust.evidence import Examiner
from smt.text.corpus import Corpus
from smt.text.splitter import WORDS, Splitter
from smt.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from smt.system.adapt.batch import Pupil
    from smt.system.fuzzy.repair import Repair
    from smt.system.reranker import Reranker
    from smt.system.search_graph import SearchGraph

Result = TypeVar("Result")

# Bounds the memory that one sentence's search takes, to about 3 GB.
LONGEST_INPUT = 20_000
MAX_HYPOTHESES = 20_000_000
_CHUNK = 20_000  # Characters. A larger chunk costs less for each, and takes more memory.
_REPAIRS_AT_ONCE = 100
_DEFAULTS = Settings()


class _Search(NamedTuple):
    """Some lines, ready to be searched."""

    source: Source
    output: OutputWords
    advice: Advice | None
    problem: Problem
    decoder: Decoder
    beam: Beam


@dataclass(frozen=True, repr=False, eq=False)
class Translator:
    """Made by `smt.train`, or by `Translator.load`."""

    reader: SourceReader
    target: Vocabulary
    splitter: Splitter  # How the target side of the training text was split.
    decoder: Decoder
    beam: int
    direct_weights: dict[str, float]
    oov: OovModel | None = None
    reranker: "Reranker | None" = None
    confidence: Confidence = field(default_factory=default_confidence)
    origins: Origins | None = None  # Of the training text, if the decoder has an index of it.
    course: Course = field(default_factory=Course, compare=False)  # What it has learnt since.
    forms: WordForms | None = None

    def __repr__(self) -> str:
        source, target = (code or "?" for code in self.reader.languages)
        indexed = f", from {len(self.origins.lines):,} sentence pairs" if self.origins else ""
        listed = f"{self.decoder.table.entries.size:,} phrase pairs"
        return f"<Translator {source}-{target}: {listed}{indexed}>"

    @property
    def source_language(self) -> str | None:
        """Its code, if training knew it."""
        return self.reader.languages[0]

    @property
    def target_language(self) -> str | None:
        """Its code, if training knew it."""
        return self.reader.languages[1]

    @property
    def weights(self) -> dict[str, float]:
        """What each of a Translation's features is multiplied by."""
        decoder, reranker = self._advised if self.course.now() else (self.decoder, self.reranker)
        return (reranker or decoder).weights

    def translate(self, sentences: Sequence[str], settings: Settings = _DEFAULTS) -> list[str]:
        """The best translation of each sentence. One call with many is much quicker than many.

        Args:
            sentences: Raw text.
            settings: How to search.
        """
        return self._map(sentences, settings, TEXTS, 1)

    def drafts(self, sentences: Sequence[str], settings: Settings) -> list[Draft]:
        """As `translate`, with what a document's tally counts."""
        return self._map(sentences, settings, DRAFTS, 1)

    def explain(
        self, sentences: Sequence[str], settings: Settings = _DEFAULTS
    ) -> list[list[Translation]]:
        """Each sentence's `settings.nbest` best distinct translations, best first.

        Args:
            sentences, settings: As for `translate`.
        """
        return self._map(sentences, settings, TRANSLATIONS)

    def repair(
        self, sentences: Sequence[str], matches: Sequence[Sequence[Match]], settings: Settings
    ) -> Iterator[list[Translation]]:
        """As `explain`, in the wording of a memory's entries. Each sentence's closest is first."""
        from smt.system.fuzzy.examples import ExampleReader
        from smt.system.fuzzy.repair import Repair

        learnt, reader = self.course.now(), ExampleReader(self.pupil)
        for start in range(0, len(sentences), _REPAIRS_AT_ONCE):
            chunk = slice(start, start + _REPAIRS_AT_ONCE)
            repair = Repair(reader, reader.read(matches[chunk], settings.pretokenized))
            printer = self._searched(sentences[chunk], settings, learnt, OTHER, repair)
            yield from printer.translations()

    def learn(
        self,
        source: str | Iterable[str] | Iterable[tuple[str, str]],
        target: str | Iterable[str] | None = None,
        *,
        approved: bool = False,
        pretokenized: bool = False,
    ) -> list[Lesson]:
        """Learn translations at once, and return those that were new as lessons.

        They are on the disk when it returns, in the folder that the translator was loaded from or
        first saved to. Other threads and processes may go on translating and learning.

        Args:
            source, target: Two sentences; two lists of them; or, alone, (source, target) pairs,
                such as `smt.read_pairs` gives.
            approved: Learn a review file's machine translations that nobody corrected, too.
            pretokenized: Split them at white space only.
        """
        return self.course.learn(checked_pairs(source, target, approved), pretokenized, self.pupil)

    def lessons(self) -> list[Lesson]:
        """All that it has learnt since it was trained, in order."""
        return self.course.lessons()

    def forget(self, *lessons: Lesson | int) -> list[Lesson]:
        """Take lessons back, as if they had never been learnt, and return them.

        Args:
            lessons: Lessons, or their numbers.
        """
        numbers = [each.number if isinstance(each, Lesson) else each for each in lessons]
        for number in numbers:
            expect_integer(number, "a lesson's number", 1)
        return self.course.forget(numbers, self.pupil)

    def log_probabilities(
        self, source: str, target: str, *, pretokenized: bool = False
    ) -> LogProbabilities:
        """The exact terms of Bayes' rule for one pair, under a word-based system.

        Args:
            source, target: The two sentences.
            pretokenized: Split them at white space only.
        """
        if not (self.reranker and (aligner := self.reranker.aligner)):
            raise SmtError("only a word-based system has a channel that sums over alignments")
        x = self.reader.split([source], pretokenized)
        y = (WORDS if pretokenized else self.splitter).split(Corpus.from_lines([target]))
        language = self.decoder.feature(LanguageModels).models[LANGUAGE_MODEL].log_probabilities(y)
        others = channel_terms(aligner, x.in_ids_of(aligner.source), y.in_ids_of(aligner.target))
        return LogProbabilities(*(float(term[0]) for term in (language, *others)))

    def search_graph(self, sentence: str, settings: Settings = _DEFAULTS) -> "SearchGraph":
        """The hypotheses that the search makes. Print them, or draw them with `.svg()`.

        Args:
            sentence, settings: As for `translate`, but one sentence.
        """
        from smt.system.search_graph import SearchGraph

        learnt = self.course.now()
        (regime, _), *_ = self._regimes([sentence], settings, learnt)
        _, output, _, problem, decoder, beam = self._prepared([sentence], settings, learnt, regime)
        work = shifted(decoder, regime).run(problem, beam, 1)[1]
        return SearchGraph.of(work, problem.lattice, output)

    @cached_property
    def options(self) -> TranslationOptions:
        """What reads a text, and gathers all that the search may choose among."""
        table = self.decoder.table
        forward = next(n for n, name in enumerate(table.names) if name in self.direct_weights)
        knowledge = Knowledge(self.reader, self.target, table, forward, self.decoder.index)
        return TranslationOptions(Protector(knowledge), self.decoder, self.oov, self.forms)

    def output_words(self) -> OutputWords:
        """Ids for the words of one job's output."""
        return OutputWords(self.target, self.forms.tagger if self.forms else None)

    @cached_property
    def examiner(self) -> Examiner:
        """What gathers the evidence that confidence rests on."""
        return Examiner(self.decoder, self.target)

    @cached_property
    def pupil(self) -> "Pupil":
        """What reads the pairs that are to be learnt."""
        from smt.system.adapt.batch import Pupil  # Translating needs no aligner.

        return Pupil(self.options.protector, self.splitter)

    @cached_property
    def _advised(self) -> "tuple[Decoder, Reranker | None]":
        """With a weight for the wording of lessons and fuzzy matches."""
        decoder, reranker = with_wording(self.decoder), self.reranker
        if reranker:
            weights = reranker.weights | {LESSONS: lessons_weight(reranker.weights)}
            names = *decoder.weights, *reranker.names
            reranker = replace(reranker, weights={name: weights[name] for name in names})
        return decoder, reranker

    def _regimes(
        self, lines: Sequence[str], settings: Settings, learnt: Learnt
    ) -> Iterator[tuple[Regime, list[int]]]:
        """The numbers of the lines that are searched with the same rewards."""
        kinds = np.zeros(len(lines), np.bool_)
        if learnt:
            _check_characters(lines)
            text = self.reader.split(lines, settings.pretokenized)
            kinds = familiar(text, learnt, self.options.protector.knowledge)
        for regime, wanted in (FAMILIAR, kinds), (OTHER, ~kinds):
            if wanted.any():
                yield regime, np.flatnonzero(wanted).tolist()

    def beam_of(self, width: int) -> Beam:
        """Only a reranker has a use for hypotheses that are much alike."""
        return Beam.of(width, varied=self.reranker is None)

    def _map(
        self, sentences: Sequence[str], settings: Settings, form: ResultKind[Result], nbest: int = 0
    ) -> list[Result]:
        if not isinstance(settings, Settings):
            raise TypeError(f"expected smt.Settings after the list of sentences, not {settings!r}")
        settings = replace(settings, nbest=nbest or settings.nbest)
        job = Job.current(settings.threads)
        chunks = in_chunks(sentences)
        shared = self._resident, self.course.now(), settings, form
        done = parallel_map(Translator._translate_chunk, shared, chunks, job)
        if len(chunks) > 40:
            done = track(done, "Translating", len(chunks))
        keep_freed_blocks()
        with single_threaded_blas():
            return [result for results in done for result in results]

    @cached_property
    def _resident(self) -> "Resident[Translator]":
        """For a cluster's workers, which keep it from one call to the next."""
        return Resident(lambda: self)

    def _translate_chunk(
        self, learnt: Learnt, settings: Settings, form: ResultKind[Result], lines: Sequence[str]
    ) -> list[Result]:
        def search(lines: Sequence[str]) -> list[Result]:
            results: dict[int, Result] = {}
            for regime, numbers in self._regimes(lines, settings, learnt):
                printer = self._searched([lines[n] for n in numbers], settings, learnt, regime)
                results |= zip(numbers, form.printed(printer))
            return [results[number] for number in range(len(lines))]

        if not learnt:
            return search(lines)
        return with_recall(lines, search, form, learnt, self.pupil, settings)

    def _prepared(
        self,
        lines: Sequence[str],
        settings: Settings,
        learnt: Learnt,
        regime: Regime,
        repair: "Repair | None" = None,
    ) -> _Search:
        beam = self.beam_of(1 if settings.search == "greedy" else settings.beam or self.beam)
        _check_characters(lines)
        # Counting spaces refuses a huge line before any work is spent on it.
        _check_length(max(len(line.split()) for line in lines), beam)
        protector, native = self.options.protector, learnt.rewords if learnt else None
        source = protector.read(lines, settings.pretokenized, settings.glossary, native)
        _check_length(source.text.lengths.max(), beam)
        output, advice = self.output_words(), None
        if learnt:
            source = released(source, learnt, protector.knowledge)
            advice = Advice(learnt, regime, source, output, protector.knowledge)
        decoder = self._advised[0] if learnt or repair else self.decoder
        if settings.direct:
            weights = dict.fromkeys(decoder.weights, 0.0) | self.direct_weights
            decoder = replace(decoder, weights=weights)
        problem = self.options.problem(source, output, advice, repair)
        return _Search(source, output, advice, problem, decoder, beam)

    def _searched(
        self,
        lines: Sequence[str],
        settings: Settings,
        learnt: Learnt,
        regime: Regime,
        repair: "Repair | None" = None,
    ) -> Printer:
        search = self._prepared(lines, settings, learnt, regime, repair)
        source, output, advice, problem, decoder, beam = search
        provenance = self._provenance(settings.examples, advice) if settings.examples else None
        reranker = self._advised[1] if learnt or repair else self.reranker
        reranker, wanted = None if settings.direct else reranker, settings.nbest
        if reranker and settings.search == "beam":
            wanted = max(wanted, reranker.candidates)
        used = shifted(decoder, regime)
        found = used.search(problem, beam, wanted)
        credit_shifts(found, decoder.weights, used.weights)
        if reranker:
            found = reranker.rerank(found, source.text, output, settings.nbest)
        return Printer(
            self.options.protector.knowledge,
            source,
            found,
            found.options >= problem.from_table,
            output,
            list((reranker or decoder).weights),
            lambda: self.confidence.of(self.examiner.evidence(source, problem, found, output)),
            partial(provenance.phrases, source.text, problem, found) if provenance else None,
        )

    def _provenance(self, examples: int, advice: Advice | None) -> Provenance:
        if not (self.decoder.index and self.origins):
            raise SmtError(
                "this model cannot name its training sentences: only a phrase-based one that "
                "smt 0.4 or later has trained keeps them"
            )
        vocabularies = self.reader.vocabulary, self.target
        return Provenance(self.decoder.index, self.origins, vocabularies, examples, advice)

    def save(self, path: PathLike) -> None:
        """Store the translator and its lessons. Any lessons that the folder has are kept too.

        Args:
            path: A new folder, or that of a translator to replace.
        """
        store = partial(save_model, path, KIND, self.to_bundle())
        self.course.save(store, journal_in(path, self.reader.languages), lambda: self.pupil)

    @classmethod
    def load(cls, path: PathLike) -> "Translator":
        """Open a stored translator.

        Args:
            path: Its folder.
        """
        with unpacking(path):
            return cls.from_bundle(load_model(path, KIND), path)

    def __reduce__(self) -> tuple[object, ...]:
        return Translator.from_bundle, (self.to_bundle(),), {"course": self.course}

    def to_bundle(self) -> Bundle:
        names = "reader", "target", "splitter", "decoder", "reranker", "origins", "forms"
        own = {name: getattr(self, name) for name in names}
        own |= {"guesser": self.oov, "confidence": self.confidence}
        parts = {name: part.to_bundle() for name, part in own.items() if part is not None}
        return Bundle({"beam": self.beam, "direct_weights": self.direct_weights}, parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle, folder: PathLike | None = None) -> "Translator":
        """With the lessons of the `folder` that it was loaded from."""
        migrate(bundle)
        parts = bundle.parts
        reader = SourceReader.from_bundle(parts["reader"])
        target = Vocabulary.from_bundle(parts["target"])
        decoder = Decoder.from_bundle(parts["decoder"], len(reader.vocabulary), len(target))
        oov = reranker = origins = None
        if "origins" in parts:
            origins = Origins.from_bundle(parts["origins"], decoder.index)
        if "guesser" in parts:
            oov = OovModel.from_bundle(parts["guesser"], reader, target, decoder.table)
        if "reranker" in parts:
            from smt.system.reranker import Reranker  # Most systems need none of its imports.

            reranker = Reranker.from_bundle(parts["reranker"], decoder)
        beam = operator.index(bundle.settings["beam"])
        direct = checked_weights(bundle.settings["direct_weights"].items())
        forms = WordForms.from_bundle(parts["forms"], len(target)) if "forms" in parts else None
        needed = {COPIED, RANK, *direct, *(GUESS_WEIGHTS if oov or forms else ())}
        needed |= {*forms.weights, *SCORES} if forms else set()
        if not 1 <= beam <= MAX_BEAM or not needed <= decoder.weights.keys():
            raise ValueError("the settings do not suit the decoder")
        return cls(
            reader,
            target,
            Splitter.from_bundle(parts["splitter"]),
            decoder,
            beam,
            direct,
            oov,
            reranker,
            Confidence.from_bundle(parts["confidence"]),
            origins,
            Course(path=None if folder is None else journal_in(folder, reader.languages)),
            forms,
        )


def in_chunks(sentences: Sequence[str]) -> list[Sequence[str]]:
    """Runs of sentences that take about equally long."""
    lines = list(sentences)
    if isinstance(sentences, str) or not all(isinstance(line, str) for line in lines):
        raise TypeError("expected a list of sentences, each of them one string")
    costs = offsets_of(np.array([len(line) + 10 for line in lines], np.int64))
    return [lines[start:stop] for start, stop in split_work(costs, _CHUNK)]


def _check_characters(lines: Sequence[str]) -> None:
    try:
        "\n".join(lines).encode()
    except UnicodeEncodeError as error:
        near = error.object[: error.start + 1].rpartition("\n")[2][-40:]
        raise SmtError(
            f"a sentence has a lone surrogate, which is no character, at the end of {near!r}; "
            "decode the text with its own encoding"
        ) from None


def _check_length(words: int, beam: Beam) -> None:
    if words > (most := min(LONGEST_INPUT, MAX_HYPOTHESES // beam.pops)):
        raise SmtError(
            f"a sentence has {words:,} words, and a beam of {beam.width} takes at most {most:,}; "
            "split it into sentences"
        )
