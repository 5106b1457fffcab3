"""Options that put the table's words in forms that training did not pair with this source.

    another form   "algae" gives "alger", so also "algerna"
    a compound     "winter schedule" gives "vinter" and "schema", so also "vinterschema"
    one word for a word and the small one before it: "the algae" gives "algerna"

Each takes the scores of the pairs that it is made from, and odds that depend on their words' tags.
`training/forms.py` learns those from the links.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from smt.phrases.table import Matches, Options, Phrases, best_in_groups
from smt.runtime.arrays import Array, Bools, Float32s, Int32s, Int64s, offsets_of, ranges
from smt.runtime.files.store import Bundle
from smt.system.options.entries import NEW_WORDS, OptionColumns
from smt.text.languages.tagger import Edit, Tagger, checked_edits
from smt.text.languages.word_list import word_list
from smt.text.sentences import Sentences
from smt.text.shapes import SHAPES

OTHER_FORM, FORM_ODDS = "other form", "form odds"
JOINED, JOINED_ODDS, JOINED_LISTED = "joined", "joining odds", "joined and listed"
ABSORBED, ABSORBED_ODDS = "absorbed", "absorbing odds"
_WEIGHTS = {
    OTHER_FORM: -2.0,
    FORM_ODDS: 4.0,
    JOINED: -2.0,
    JOINED_ODDS: 4.0,
    JOINED_LISTED: 6.0,
    ABSORBED: -2.0,
    ABSORBED_ODDS: 3.0,
}

ENDING = 3  # Letters that tell the joint of a modifier that was never seen as one.
_SENSES, _MODIFIERS = 3, 2  # A token's best words that are used.
_WELL_KNOWN = -0.5  # ln of the mass of a word's entries. Above it, the table has its forms.
# The odds that a compound needs, in the word list or not.
_LEAST_LISTED, _LEAST_UNLISTED = -4.0, -1.2


class _Words(NamedTuple):
    """Options of one word each."""

    starts: Int64s
    lengths: Int64s
    words: Int32s
    features: Float32s

    def take(self, rows: Array) -> "_Words":
        return _Words._make(each[rows] for each in self)

    def plus(self, other: "_Words") -> "_Words":
        return _Words._make(np.concatenate([self[n], other[n]]) for n in range(len(self)))


@dataclass(frozen=True)
class WordForms:
    tagger: Tagger
    tags: Array  # [target word]
    edits: list[Edit]
    changes: Int32s  # [tag, rank]: the edit that gives another form, or -1.
    change_odds: Float32s  # [tag, rank]: ln P(that form | one of this tag fits the source word too)
    modifier_odds: Float32s  # [target word]: ln P(it joins the next word)
    head_odds: Float32s  # [tag]: what to add to that, for a next word of this tag.
    joints: dict[str, Edit]  # By a modifier, or by "-" and its ENDING.
    small_words: Int32s  # Of the source, sorted.
    absorbing_odds: Float32s  # [small word, tag]: ln P(a word of this tag stands for it too)

    @classmethod
    def none(cls, tagger: Tagger, tags: Array) -> "WordForms":
        """It offers nothing, and only tags new words."""
        changes, odds = np.zeros((SHAPES, 0), np.int32), np.zeros((SHAPES, 0), np.float32)
        joining = np.zeros(len(tags), np.float32), np.zeros(SHAPES, np.float32)
        absorbing = np.zeros(0, np.int32), np.zeros((0, SHAPES), np.float32)
        return cls(tagger, tags, [], changes, odds, *joining, {}, *absorbing)

    @property
    def weights(self) -> dict[str, float]:
        """Where tuning starts. There are none if it offers nothing."""
        return _WEIGHTS if len(self.small_words) else {}

    def options(
        self, text: Sentences, found: Options, free: Bools, usable: Bools, columns: OptionColumns
    ) -> Options:
        """Only `free` tokens are covered, and only the `usable` target words are changed."""
        (starts, lengths, counts), phrases = found
        starts, forward = np.repeat(starts, counts), columns.names.index("phrase forward")
        single, scores = np.repeat(lengths == 1, counts), phrases.features[:, forward]
        mass = np.bincount(starts[single], np.exp(scores[single]), len(free))
        rows = np.flatnonzero(single & (phrases.targets.lengths == 1) & free[starts])
        rows = rows[usable[phrases.words[phrases.offsets[rows]]]]
        features = np.zeros((len(rows), len(columns.names)), np.float32)
        features[:, : phrases.features.shape[1]] = phrases.features[rows]
        words = phrases.words[phrases.offsets[rows]]
        every = _Words(starts[rows], np.ones_like(rows), words, features)
        best = every.take(best_in_groups(every.starts, scores[rows], _SENSES))

        forms = self._other_forms(best.take(mass[best.starts] < np.exp(_WELL_KNOWN)), columns)
        forms = forms.take(_unlisted(forms, every))
        heads = best.plus(forms)
        modifiers = best.take(best_in_groups(best.starts, best.features[:, forward], _MODIFIERS))
        compounds = self._compounds(text, modifiers, heads, columns)
        absorbing = self._absorbing(text, free, heads.plus(compounds), columns)
        starts, lengths, words, features = forms.plus(compounds).plus(absorbing)
        features[:, columns.names.index(NEW_WORDS)] = words >= len(self.tags)
        links, ones = ((1 << lengths) - 1).astype(np.uint32), np.ones_like(starts)
        return Options(
            Matches(starts, lengths, ones),
            Phrases(words, offsets_of(ones), links, features, features[:, :0]),
        )

    def _tags_of(self, words: Int32s) -> Array:
        known = len(self.tags)
        return np.where(words < known, self.tags.take(words, mode="clip"), (words - known) % SHAPES)

    def _other_forms(self, given: _Words, columns: OptionColumns) -> _Words:
        distinct, each = np.unique(given.words, return_inverse=True)
        changes, spelt = self.changes[self.tags[distinct]], columns.output.spellings(distinct)
        owners, ranks = np.nonzero(changes >= 0)
        edits = map(self.edits.__getitem__, changes[owners, ranks].tolist())
        made = [_edited(spelt[owner], edit) for owner, edit in zip(owners.tolist(), edits)]
        real = np.flatnonzero(word_list(self.tagger.language).known(made))
        ids = np.full(changes.shape, -1, np.int32)
        ids[owners[real], ranks[real]] = columns.output.ids([made[n] for n in real.tolist()])
        rows, ranks = np.nonzero(ids[each] >= 0)
        forms = given.take(rows)
        odds = self.change_odds[self.tags[forms.words], ranks]
        _add(forms, columns, {OTHER_FORM: 1, FORM_ODDS: odds})
        return forms._replace(words=ids[each[rows], ranks])

    def _compounds(
        self, text: Sentences, modifiers: _Words, heads: _Words, columns: OptionColumns
    ) -> _Words:
        heads = heads.take(np.flatnonzero(text.places[heads.starts] * bool(self.joints)))
        first = np.searchsorted(modifiers.starts, heads.starts - 1)
        counts = np.searchsorted(modifiers.starts, heads.starts) - first
        left, right = ranges(first, counts), np.repeat(np.arange(len(counts)), counts)
        odds = self.modifier_odds[modifiers.words[left]]
        odds += self.head_odds[self._tags_of(heads.words[right])]
        likely = np.flatnonzero(odds > _LEAST_LISTED)
        modifiers, heads = modifiers.take(left[likely]), heads.take(right[likely])
        odds = odds[likely]

        spell = columns.output.spellings
        distinct, each = np.unique(modifiers.words, return_inverse=True)
        inside = [*map(self._inside, spell(distinct))]
        made = [inside[n] + head for n, head in zip(each.tolist(), spell(heads.words))]
        listed = word_list(self.tagger.language).known(made)
        kept = np.flatnonzero(listed | (odds > _LEAST_UNLISTED))
        words = columns.output.ids([made[n] for n in kept.tolist()])
        features = modifiers.features[kept] + heads.features[kept]
        compounds = _Words(modifiers.starts[kept], np.full(len(kept), 2), words, features)
        _add(compounds, columns, {JOINED: 1, JOINED_ODDS: odds[kept], JOINED_LISTED: listed[kept]})
        return compounds

    def _inside(self, word: str) -> str:
        """Its form as a compound's first part."""
        base = base_of(word, word_list(self.tagger.language).lemma(word))
        joint = self.joints.get(base) or self.joints.get("-" + base[-ENDING:], ("", ""))
        return _edited(base, joint) or base

    def _absorbing(
        self, text: Sentences, free: Bools, given: _Words, columns: OptionColumns
    ) -> _Words:
        small = np.isin(text.words, self.small_words) & free
        given = given.take(np.flatnonzero(text.after(small)[given.starts]))
        rows = np.searchsorted(self.small_words, text.words[given.starts - 1])
        odds = self.absorbing_odds[rows, self._tags_of(given.words)]
        given = given.take(kept := np.flatnonzero(np.isfinite(odds)))
        _add(given, columns, {ABSORBED: 1, ABSORBED_ODDS: odds[kept]})
        return given._replace(starts=given.starts - 1, lengths=given.lengths + 1)

    def to_bundle(self) -> Bundle:
        names = "tags", "changes", "change_odds", "modifier_odds", "head_odds", "small_words"
        return Bundle(
            {"edits": self.edits, "joints": self.joints},
            {name: getattr(self, name) for name in (*names, "absorbing_odds")},
            {"tagger": self.tagger.to_bundle()},
        )

    @classmethod
    def from_bundle(cls, bundle: Bundle, target_words: int) -> "WordForms":
        edits, joints = checked_edits(bundle.settings["edits"]), dict(bundle.settings["joints"])
        changes = bundle.array("changes", np.int32, SHAPES, None, within=range(-1, len(edits)))
        small_words = bundle.array("small_words", np.int32)
        if (np.diff(small_words) <= 0).any():
            raise ValueError("the small words are out of order")
        return cls(
            Tagger.from_bundle(bundle.parts["tagger"]),
            bundle.array("tags", np.int16, target_words, within=range(SHAPES)),
            edits,
            changes,
            bundle.array("change_odds", np.float32, *changes.shape),
            bundle.array("modifier_odds", np.float32, target_words),
            bundle.array("head_odds", np.float32, SHAPES),
            dict(zip(joints, checked_edits([*joints.values()]))),
            small_words,
            bundle.array("absorbing_odds", np.float32, len(small_words), SHAPES),
        )


def base_of(word: str, lemma: str | None) -> str:
    """The list gives a word only one lemma: "hamn" has the verb "hamna" as its own."""
    return lemma if lemma and len(lemma) <= len(word) else word


def _edited(word: str, edit: Edit) -> str:
    """Empty if the word lacks the ending."""
    return word.removesuffix(edit[0]) + edit[1] if word.endswith(edit[0]) else ""


def _add(options: _Words, columns: OptionColumns, values: dict[str, Array | int]) -> None:
    for name, value in values.items():
        options.features[:, columns.names.index(name)] = value


def _unlisted(made: _Words, listed: _Words) -> Int64s:
    """The first of each option that is not listed already."""
    both = listed.plus(made)
    firsts = np.unique(both.starts << 32 | both.words, return_index=True)[1] - len(listed.words)
    return firsts[firsts >= 0]
