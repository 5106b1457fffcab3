"""A whole translator: raw sentences in, raw sentences out."""

import operator
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from smt.decode.decoder import Beam, Decoder, checked_weights
from smt.decode.lattice import Lattice
from smt.runtime.arrays import offsets_of, split_work
from smt.runtime.blas import single_threaded_blas
from smt.runtime.cluster import Resident, parallel_map
from smt.runtime.errors import SmtError
from smt.runtime.job import Job
from smt.runtime.memory import keep_freed_blocks
from smt.runtime.output import PathLike
from smt.runtime.progress import track
from smt.runtime.store import Bundle, load_model, save_model, unpacking
from smt.system.oov.model import GUESS_WEIGHTS, OovModel
from smt.system.options.entries import COPIED, OutputWords
from smt.system.options.lattice import TranslationOptions
from smt.system.printing import Printer
from smt.system.settings import MAX_BEAM, Settings
from smt.system.source import Source, SourceReader
from smt.system.translation import Translation
from smt.text.corpus import Corpus
from smt.text.splitter import WORDS
from smt.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from smt.system.reranker import Reranker

Result = TypeVar("Result")
Finish = Callable[[Printer], list[Result]]

KIND = "translator"
# Bounds the memory that one sentence's search takes, to about 2 GB.
LONGEST_INPUT = 20_000
MAX_HYPOTHESES = 20_000_000
_CHARACTERS_IN_A_CHUNK = 20_000
_DEFAULTS = Settings()


class LogProbabilities(NamedTuple):
    """Natural logarithms, for a source x and a target y. The last two sum over all alignments."""

    language: float
    """P(y)"""
    channel: float
    """P(x | y)"""
    direct: float
    """P(y | x)"""


@dataclass(frozen=True, repr=False, eq=False)
class Translator:
    """Made by `smt.train`, or by `Translator.load`."""

    reader: SourceReader
    target: Vocabulary
    decoder: Decoder
    beam: int
    direct_weights: dict[str, float]
    guesser: OovModel | None = None
    reranker: "Reranker | None" = None

    @property
    def source_language(self) -> str | None:
        return self.reader.languages[0]

    @property
    def target_language(self) -> str | None:
        return self.reader.languages[1]

    @property
    def weights(self) -> dict[str, float]:
        """What each of a Translation's features is multiplied by."""
        return (self.reranker or self.decoder).weights

    def translate(self, sentences: Sequence[str], settings: Settings = _DEFAULTS) -> list[str]:
        """The best translation of each sentence. One call with many is much quicker than many."""
        return self._map(sentences, replace(settings, nbest=1), Printer.texts)

    def explain(
        self, sentences: Sequence[str], settings: Settings = _DEFAULTS
    ) -> list[list[Translation]]:
        """Each sentence's `settings.nbest` best distinct translations, best first."""
        return self._map(sentences, settings, Printer.translations)

    def log_probabilities(
        self, source: str, target: str, *, pretokenized: bool = False
    ) -> LogProbabilities:
        """The exact terms of Bayes' rule for one pair, under a word-based system."""
        if not (self.reranker and (aligner := self.reranker.aligner)):
            raise SmtError("only a word-based system has a channel that sums over alignments")
        left = self.reader.read([source], pretokenized).corpus.in_ids_of(aligner.source)
        language = next(iter(self.decoder.language.models.values()))
        splitter = WORDS if pretokenized else language.splitter
        tokens = splitter.split(Corpus.from_lines([target]))
        right = tokens.in_ids_of(aligner.target)
        return LogProbabilities(
            float(language.log_probabilities(tokens)[0]),
            float(aligner.log_probabilities(left, right, "reverse")[0]),
            float(aligner.log_probabilities(left, right, "forward")[0]),
        )

    def lattice(self, source: Source, output: OutputWords) -> Lattice:
        """All that the search may choose among. Words that the model lacks join `output`."""
        return TranslationOptions(self.reader, self.decoder, self.guesser).lattice(source, output)

    def beam_of(self, width: int) -> Beam:
        """A joint model keeps like hypotheses from recombining. Only a reranker can use them."""
        return Beam.of(width, varied=self.decoder.joint is not None and self.reranker is None)

    def _map(
        self, sentences: Sequence[str], settings: Settings, finish: Finish[Result]
    ) -> list[Result]:
        chunks = in_chunks(sentences)
        # Stretches that are rich in unknown words are mostly Python's work, so they are spread out.
        order = sorted(range(len(chunks)), key=lambda number: number * 0.618 % 1)
        done = parallel_map(
            Translator._translate_chunk,
            (self._resident, settings, finish),
            [chunks[number] for number in order],
            Job.current(settings.threads),
        )
        if len(chunks) > 20:
            done = track(done, "Translating", len(chunks))
        keep_freed_blocks()
        with single_threaded_blas():
            results = dict(zip(order, list(done)))
        return [result for number in range(len(chunks)) for result in results[number]]

    @cached_property
    def _resident(self) -> "Resident[Translator]":
        """For a cluster's workers, which keep it from one call to the next."""
        return Resident(lambda: self)

    def _translate_chunk(
        self, settings: Settings, finish: Finish[Result], lines: Sequence[str]
    ) -> list[Result]:
        beam = self.beam_of(1 if settings.search == "greedy" else settings.beam or self.beam)
        decoder, reranker = self.decoder, self.reranker
        if settings.direct:
            weights = dict.fromkeys(decoder.weights, 0.0) | self.direct_weights
            decoder, reranker = replace(decoder, weights=weights), None
        wanted = settings.nbest
        if reranker and settings.search == "beam":
            wanted = max(wanted, reranker.candidates)

        # Counting spaces refuses a huge line before any work is spent on it.
        _check_length(max(len(line.split()) for line in lines), beam)
        source = self.reader.read(lines, settings.pretokenized, settings.glossary)
        _check_length(source.text.lengths.max(), beam)
        output = OutputWords(self.target)
        found = decoder.search(self.lattice(source, output), beam, wanted)
        if reranker:
            found = reranker.rerank(found, source.text, output, settings.nbest)
        return finish(Printer(self.reader, source, found, output, list(self.weights)))

    def save(self, path: PathLike) -> None:
        save_model(path, KIND, self.to_bundle())

    @classmethod
    def load(cls, path: PathLike) -> "Translator":
        with unpacking(path):
            return cls.from_bundle(load_model(path, KIND))

    def __reduce__(self) -> tuple[object, ...]:
        return Translator.from_bundle, (self.to_bundle(),)

    def to_bundle(self) -> Bundle:
        names = "reader", "target", "decoder", "guesser", "reranker"
        parts = {
            name: part.to_bundle() for name in names if (part := getattr(self, name)) is not None
        }
        settings = {"beam": self.beam, "direct_weights": self.direct_weights}
        return Bundle(settings, parts=parts)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> "Translator":
        parts = bundle.parts
        reader = SourceReader.from_bundle(parts["reader"])
        target = Vocabulary.from_bundle(parts["target"])
        decoder = Decoder.from_bundle(parts["decoder"], len(reader.vocabulary), len(target))
        guesser = reranker = None
        if "guesser" in parts:
            guesser = OovModel.from_bundle(
                parts["guesser"], reader.vocabulary, target, decoder.table
            )
        if "reranker" in parts:
            from smt.system.reranker import Reranker  # Most systems need none of its imports.

            reranker = Reranker.from_bundle(parts["reranker"], decoder)
        beam = operator.index(bundle.settings["beam"])
        direct = checked_weights(bundle.settings["direct_weights"].items())
        needed = {COPIED, *direct, *(GUESS_WEIGHTS if guesser else ())}
        if not 1 <= beam <= MAX_BEAM or not needed <= decoder.weights.keys():
            raise ValueError("the settings do not suit the decoder")
        return cls(reader, target, decoder, beam, direct, guesser, reranker)


def in_chunks(sentences: Sequence[str]) -> list[Sequence[str]]:
    """Runs of sentences that take about equally long, with their accents composed."""
    if isinstance(sentences, str):
        raise TypeError("expected a list of sentences, not one string")
    lines = [unicodedata.normalize("NFC", sentence) for sentence in sentences]
    costs = offsets_of(np.array([len(line) + 10 for line in lines], np.int64))
    return [lines[start:stop] for start, stop in split_work(costs, _CHARACTERS_IN_A_CHUNK)]


def _check_length(words: int, beam: Beam) -> None:
    if words > (most := min(LONGEST_INPUT, MAX_HYPOTHESES // beam.pops)):
        raise SmtError(
            f"a sentence has {words:,} words, and a beam of {beam.width} takes at most {most:,}; "
            "split it into sentences"
        )
