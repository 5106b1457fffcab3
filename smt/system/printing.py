"""Turn the search's candidates into text, and into translations that explain themselves."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from smt.decode.candidates import Candidates
from smt.runtime.arrays import owners_of
from smt.system.options.entries import OutputWords
from smt.system.source import Source, SourceReader
from smt.system.translation import Span, Translation
from smt.text.detokenizer import Detokenizer
from smt.text.truecase import restore_case


@dataclass(frozen=True)
class Printer:
    """For the candidates that were `found` for one `source`."""

    reader: SourceReader
    source: Source
    found: Candidates
    output: OutputWords
    features: Sequence[str]

    def texts(self) -> list[str]:
        return ["".join(pieces) for pieces in self._pieces()]

    def translations(self) -> list[list[Translation]]:
        """Each sentence's. Of those that print alike, the best stands for all."""
        found, printed = self.found, self._pieces()
        values, scores = found.features.tolist(), found.scores.tolist()
        links = found.word_links()
        pairs = list(zip(links.source.tolist(), links.target.tolist()))
        ends = links.offsets.tolist()
        lists = []
        for line, (first, stop), unknown in zip(
            self.source.lines, pairwise(found.offsets.tolist()), self._unknown()
        ):
            spans = self.reader.spans(line, self.source.pretokenized)
            by_text: dict[str, Translation] = {}
            for each in range(first, stop):
                if (text := "".join(printed[each])) not in by_text:
                    features = dict(zip(self.features, values[each]))
                    linked = pairs[ends[each] : ends[each + 1]]
                    by_text[text] = Translation(
                        text, scores[each], features, spans, _spans(printed[each]), linked, unknown
                    )
            lists.append(list(by_text.values()))
        return lists

    def _unknown(self) -> list[list[int]]:
        """For each sentence, the tokens that training never saw."""
        words, offsets = self.source.text
        tokens = np.flatnonzero(words >= len(self.reader.vocabulary))
        owners = owners_of(offsets, tokens)
        unknown: list[list[int]] = [[] for _ in self.source.lines]
        for owner, place in zip(owners.tolist(), (tokens - offsets[owners]).tolist()):
            unknown[owner].append(place)
        return unknown

    def _pieces(self) -> list[list[str]]:
        """Each candidate's tokens as they are printed, with any space before each."""
        source, targets = self.source, self.found.targets
        words = self.output.spellings(targets.words)
        detokenizer = Detokenizer(self.reader.languages[1])
        printed = []
        for owner, (start, stop) in zip(
            self.found.owners.tolist(), pairwise(targets.offsets.tolist())
        ):
            tokens = words[start:stop]
            if self.source.pretokenized:
                printed.append(tokens[:1] + [" " + token for token in tokens[1:]])
                continue
            verbatim = self._verbatim(owner, start, tokens)
            cased = restore_case(
                tokens, source.tokens[owner], source.casing.capitals[owner], verbatim
            )
            printed.append(detokenizer.spaced(cased, source.lines[owner], verbatim))
        return printed

    def _verbatim(self, sentence: int, first: int, tokens: list[str]) -> set[int]:
        """The tokens of glossary terms that hold marks or digits, such as "C++" or "(beta)"."""
        if not self.source.terms:
            return set()
        terms = {term.start for term in self.source.terms[sentence]}
        phrases = self.found.phrase_starts[first : first + len(tokens)].tolist()
        return {n for n, token in enumerate(tokens) if phrases[n] in terms and not token.isalpha()}


def _spans(pieces: list[str]) -> list[Span]:
    ends = accumulate(map(len, pieces))
    return [(end - len(piece) + (piece[0] == " "), end) for piece, end in zip(pieces, ends)]
