"""Where a translation's phrases were learnt: the lessons and training pairs behind each."""

from dataclasses import dataclass
from itertools import chain, groupby, islice
from pathlib import PurePath
from typing import TYPE_CHECKING

import numpy as np

from smt.decode.candidates import Candidates
from smt.decode.decoder import Problem
from smt.phrases.index import PhraseIndex
from smt.runtime.arrays import Bools, Int32s, Int64s, counts_in, offsets_of, owners_of
from smt.runtime.files.store import Bundle
from smt.system.adapt.advice import Advice
from smt.system.translation import Example, Phrase, Span
from smt.text.sentences import Sentences, checked_offsets
from smt.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from smt.text.corpora.left_out import Parts


@dataclass(frozen=True)
class Origins:
    """Each training pair's file and line."""

    files: list[str]  # Without their folders, which are no business of whoever gets the model.
    offsets: Int64s  # Where each file's pairs start.
    lines: Int32s  # From 1.

    @classmethod
    def of(cls, parts: "Parts", kept: Bools) -> "Origins":
        files = [" and ".join(PurePath(n).name for n in part.name.split(" and ")) for part in parts]
        lines = [np.arange(part.length) if part.lines is None else part.lines for part in parts]
        counts = counts_in(offsets_of(np.array([part.length for part in parts])), kept)
        return cls(files, offsets_of(counts), np.concatenate(lines)[kept].astype(np.int32) + 1)

    def to_bundle(self) -> Bundle:
        return Bundle({"files": self.files}, {"offsets": self.offsets, "lines": self.lines})

    @classmethod
    def from_bundle(cls, bundle: Bundle, index: PhraseIndex | None) -> "Origins":
        files, lines = list(map(str, bundle.settings["files"])), bundle.array("lines", np.int32)
        offsets = checked_offsets(bundle, len(lines))
        if (
            not index
            or len(offsets) != len(files) + 1
            or len(index.source.offsets) != len(lines) + 1
        ):
            raise ValueError("the files and lines are not those of the training text")
        return cls(files, offsets, lines)


@dataclass(frozen=True)
class Provenance:
    index: PhraseIndex
    origins: Origins
    vocabularies: tuple[Vocabulary, Vocabulary]
    examples: int  # The most that are named for a phrase.
    advice: Advice | None

    def phrases(
        self,
        text: Sentences,
        problem: Problem,
        found: Candidates,
        candidate: int,
        source_spans: list[Span],
        target_spans: list[Span],
    ) -> list[Phrase]:
        """Those of a candidate that was `found` for a sentence of this text."""
        lattice, phrases, done = problem.lattice, [], 0
        origin = text.offsets[owners_of(found.offsets, np.array(candidate))]
        options = found.options[slice(*found.targets.offsets[candidate : candidate + 2])]
        for option, words in groupby(options.tolist()):
            start, size = lattice.starts[option], len(list(words))
            stop = start + problem.lengths[option]
            pair = text.words[start:stop], lattice.options.targets.sentence(option)
            seen = self.index.sentences_with(*pair) if option < problem.from_table else ()
            source = source_spans[start - origin][0], source_spans[stop - origin - 1][1]
            target = target_spans[done][0], target_spans[done + size - 1][1]
            taught = self.advice.lessons_behind(option) if self.advice else []
            examples = islice(chain(taught, map(self._example, seen)), self.examples)
            phrases.append(Phrase(source, target, [*examples]))
            done += size
        return phrases

    def _example(self, sentence: int) -> Example:
        source, target = (
            " ".join(vocabulary.decode(Sentences(side.words, side.offsets).sentence(sentence)))
            for vocabulary, side in zip(self.vocabularies, (self.index.source, self.index.target))
        )
        file = self.origins.files[owners_of(self.origins.offsets, np.array(sentence))]
        return Example(file, int(self.origins.lines[sentence]), source, target)
