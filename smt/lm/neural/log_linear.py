"""A log-linear model: P(w | history) ∝ exp Σ θ[template(history), w].

A template such as `word1+tag2` joins properties of earlier words, counted back from 1. Only pairs
seen in training have a weight. To keep the normaliser cheap, the model picks one of about √|V|
blocks of words, and then a word in it (Goodman).
"""

import logging
import math
import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from smt.lm.classes import induce_classes
from smt.lm.neural.networks import FIRST_WORD, STOP, Network, windows
from smt.lm.ngram.levels import MAX_ORDER
from smt.lm.training_text import TrainingText
from smt.runtime.errors import SmtError
from smt.text.corpus import Corpus
from smt.text.vocabulary import Vocabulary

log = logging.getLogger(__name__)

PROPERTIES = ("word", "suffix", "tag")
SUFFIX_LETTERS = 3
INDUCED_TAGS = 100
LEARNING_RATE = 0.6

_CHOICE_BITS = 12  # A feature's key is a hash of its condition, followed by the choice made.
_MIX = 0x2545F4914F6CDD1D
_PART = re.compile(rf"({'|'.join(PROPERTIES)})([1-9]\d?)")


class LogLinear(Network):
    properties: Tensor  # [property, word]
    places: Tensor  # Each word's block × width + its place there.
    keys: Tensor

    def __init__(self, outcomes: int, templates: Sequence[str], features: int = 0) -> None:
        super().__init__()
        self.templates = [[], *map(_parse, templates)]
        self.context = max((back for parts in self.templates for _, back in parts), default=1)
        self.width = math.isqrt(outcomes - 1) + 1
        self.register_buffer("properties", torch.zeros(len(PROPERTIES), outcomes).long())
        self.register_buffer("places", torch.arange(outcomes))
        self.register_buffer("keys", torch.zeros(features).long())
        self.weights = nn.Parameter(torch.zeros(features))

    def describe_words(self, text: TrainingText, tags: Mapping[str, str] | None) -> None:
        words = text.vocabulary.words
        if tags is None:
            known = Corpus(Vocabulary(map(str, range(len(words) + 1))), text.train)
            tag_ids = induce_classes(known, INDUCED_TAGS)[:-1]
        else:
            names = [tags.get(word) or tags.get(word.lower(), "") for word in words]
            if not any(names):
                raise SmtError("no word of the text has a tag; list each word first, then its tag")
            log.info("%d of %d words have a tag", sum(map(bool, names)), len(names))
            tag_ids = np.unique(names, return_inverse=True)[1].astype(np.int32)
        suffixes = np.unique([word[-SUFFIX_LETTERS:] for word in words], return_inverse=True)[1]
        self.properties[:] = torch.arange(len(self.places))
        self.properties[1:, FIRST_WORD:] = FIRST_WORD + torch.tensor(np.stack([suffixes, tag_ids]))
        # Blocks of words with one tag share what is learnt about that tag.
        self.places = self.properties[-1].argsort(stable=True).argsort()

    def collect_features(self, batches: Iterable[tuple[Tensor, Tensor]]) -> None:
        """Make a weight for each feature in these (histories, next words)."""
        seen = []
        for histories, words in batches:
            stages, choices = self._decisions(words)
            seen.append(self._conditions(histories.repeat(2, 1), stages) + choices[:, None])
        self.keys = torch.unique(torch.cat(seen))
        self.weights = nn.Parameter(torch.zeros(len(self.keys)))

    def check(self) -> None:
        super().check()
        each_place_once = torch.equal(self.places.sort().values, torch.arange(len(self.places)))
        if not each_place_once or (self.keys[1:] <= self.keys[:-1]).any():
            raise ValueError("the words or the features are out of order")

    def first_state(self, sentences: int) -> Tensor:
        return torch.full((sentences, self.context), STOP, device=self.device)

    def forward(self, words: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        return windows(words, state)

    def log_probabilities(self, histories: Tensor, words: Tensor) -> Tensor:
        stages, choices = self._decisions(words)
        scores = self._choices(histories.repeat(2, 1), stages).gather(1, choices[:, None])
        return scores.view(2, -1).sum(0)

    def distribution(self, history: Tensor) -> Tensor:
        stages = torch.arange(-1, self._blocks, device=self.device)
        scores = self._choices(history.expand(len(stages), -1), stages)
        return (scores[0, : self._blocks, None] + scores[1:]).flatten()[self.places]

    def optimizer(self, batch_tokens: int) -> torch.optim.Optimizer:
        # Plain SGD for rare features, with steps that shrink for the frequent ones.
        return torch.optim.Adagrad(
            self.parameters(), LEARNING_RATE, initial_accumulator_value=batch_tokens**-2
        )

    @property
    def _blocks(self) -> int:
        return -(-len(self.places) // self.width)

    def _decisions(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """Every word's choice of a block (stage -1), and then every choice within one."""
        places = self.places[words]
        blocks = places // self.width
        stages = torch.cat([torch.full_like(blocks, -1), blocks])
        return stages, torch.cat([blocks, places % self.width])

    def _conditions(self, histories: Tensor, stages: Tensor) -> Tensor:
        """[row, template]: the least key of the features that apply."""
        conditions = []
        for number, parts in enumerate(self.templates):
            key = (stages * len(self.templates) + number) * _MIX
            for kind, back in parts:
                key = (key ^ key >> 32 ^ self.properties[kind, histories[:, -back]]) * _MIX
            conditions.append(key >> _CHOICE_BITS << _CHOICE_BITS)
        return torch.stack(conditions, 1)

    def _choices(self, histories: Tensor, stages: Tensor) -> Tensor:
        """[row, choice]: ln P of each choice at the row's stage."""
        conditions, uses = torch.unique(self._conditions(histories, stages), return_inverse=True)
        starts = torch.searchsorted(self.keys, conditions)
        sizes = torch.searchsorted(self.keys, conditions + self.width) - starts
        owners = torch.repeat_interleave(sizes)
        features = (starts + sizes - sizes.cumsum(0))[owners]
        features += torch.arange(len(owners), device=self.device)
        cells = owners * self.width + self.keys[features] - conditions[owners]
        rows = self.weights.new_zeros(len(conditions) * self.width)
        rows = rows.index_add(0, cells, self.weights.index_select(0, features))
        logits = nn.functional.embedding_bag(uses, rows.view(-1, self.width), mode="sum")
        options = torch.where(stages < 0, self._blocks, len(self.places) - stages * self.width)
        absent = torch.arange(self.width, device=self.device) >= options[:, None]
        return logits.masked_fill(absent, -math.inf).log_softmax(1)


def _parse(template: str) -> list[tuple[int, int]]:
    parts = []
    for part in template.split("+"):
        match = _PART.fullmatch(part.strip())
        if not match or int(match[2]) > MAX_ORDER:
            raise SmtError(
                f"cannot read the feature {template!r}: join {', '.join(PROPERTIES)} and how far "
                f"back (1 to {MAX_ORDER}) as in word1+tag2"
            )
        parts.append((PROPERTIES.index(match[1]), int(match[2])))
    return parts
