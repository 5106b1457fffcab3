"""What the lessons add to the search for some sentences: options, and rewards for their wording."""

from collections.abc import Callable
from itertools import compress

import numpy as np

from smt.decode.decoder import Decoder
from smt.decode.features.language_model import LanguageModels
from smt.decode.features.reordering import USUAL
from smt.decode.features.wording import ORDERS, WordingFeature, Wordings
from smt.phrases.linked import literal
from smt.phrases.table import AFTER, MAX_SOURCE_WORDS, Matches, Options, Phrases
from smt.runtime.arrays import Array, Bools, Int32s, Int64s, offsets_of, ranges
from smt.runtime.jit.kernel import kernel
from smt.system.adapt.compounds import Joint, guess_compounds
from smt.system.adapt.index import Learnt, or_zero
from smt.system.adapt.phrases import pairings_for
from smt.system.adapt.retrieval import Query, examples_for, keyness
from smt.system.adapt.rewards import CLUES, Regime, is_chance
from smt.system.options.entries import Option, OutputWords, SpanOptions
from smt.system.protect.knowledge import Knowledge
from smt.system.source import Source
from smt.system.translation import Example
from smt.text.raw.truecase import Style
from smt.text.sentences import Sentences

_DOUBT = 0.5  # The weight of the occurrences that were not seen.
_LEAST_SHARE = 0.06  # Of its span's weight, that an option must have.
_MOST_SURPRISE = 14.0  # -ln P(word), for one that the model lacks.
_NONE = -1


def released(source: Source, learnt: Learnt, knowledge: Knowledge) -> Source:
    """Learnt words are not unknown; nor names or copies, if the lessons translate them.

    People, addresses and anything with digits stay protected.
    """
    written, language = source.written.corpus, knowledge.source
    inside = np.flatnonzero(source.span_of >= 0)
    reworded = inside[learnt.rewords(written.spellings(inside))]
    kept = np.ones(len(source.protected), np.bool_)
    for number in set(source.span_of[reworded].tolist()):
        span = source.protected[number]
        words = written.spellings(np.arange(span.start, span.end))
        is_person = words[0] in language.names or words[0] in language.rarer_names
        is_free = span.kind in ("name", "copy") and not (is_person or any(map(literal, words)))
        kept[number] = not (is_free and (learnt.ids_of(words) >= 0).all())
    numbers = np.append(np.where(kept, np.cumsum(kept) - 1, _NONE), _NONE)
    spans = list(compress(source.protected, kept))
    unknown = source.unknown.copy()
    unknown[unknown] = learnt.occurrences(written.spellings(np.flatnonzero(unknown))) == 0
    return source._replace(protected=spans, span_of=numbers[source.span_of], unknown=unknown)


class Advice:
    """For one source."""

    def __init__(
        self,
        learnt: Learnt,
        regime: Regime,
        source: Source,
        output: OutputWords,
        knowledge: Knowledge,
    ):
        self._learnt, self._regime = learnt, regime
        self._source, self._output, self._knowledge = source, output, knowledge
        language = knowledge.reader.languages[0] if regime.guesses else None
        query = Query.of(source.written.corpus, source.first, learnt, language)
        taught = or_zero(learnt.counts, query.words) * ~query.inflected
        key = keyness(source.text.words, taught, learnt, knowledge) >= regime.keyness
        self._query = query._replace(wanted=query.wanted | key)
        pairs, self._offsets = examples_for(self._query, learnt, regime)
        found, self._similarities = pairings_for(self._query, learnt, pairs, self._offsets)
        corrects = found["latest"] & (learnt.emphasis[found["pair"]] > 0.5)
        self._pairings = found.compress(
            corrects | (found["weight"] >= _LEAST_SHARE * found["total"])
        )
        self._examples = Sentences(learnt.target.words, learnt.target.offsets).take(pairs)
        used = np.zeros(len(learnt.counts), np.bool_)
        used[self._examples.words] = True
        self._ids = np.zeros(len(used), np.int32)
        self._ids[used] = output.ids(learnt.spelt(np.flatnonzero(used)))

    def options(
        self, listed: Options, decoder: Decoder, admit: Callable[[Options], Bools]
    ) -> tuple[Options, WordingFeature]:
        """Those that the model's `listed` ones lack; and the rewards for those two in turn.

        A listed option that the lessons give too is made at least as probable as they say.
        """
        options = self._options(decoder.table.names)
        keep = admit(options)
        options, pairings = options.keeping(keep), self._pairings.compress(keep)
        rows = _rows_among(listed, options.phrases, pairings)
        is_new, scores = rows == _NONE, listed.phrases.features
        chances = np.flatnonzero([*map(is_chance, decoder.table.names)])
        cells = np.ix_(rows[~is_new], chances)
        before = np.full(options.phrases.features.shape, np.nan, np.float32)
        before[~is_new] = scores[rows[~is_new]]
        scores[cells] = np.maximum(scores[cells], options.phrases.features[~is_new][:, chances])
        rows[is_new] = listed.phrases.size + np.arange(np.count_nonzero(is_new))

        clues = self._clues(pairings, options.phrases, before, decoder)
        rewards, values = self._regime.rewards, self._regime.values
        own = np.zeros((len(rows), len(values)), np.float32)
        for name, reward in zip(CLUES, rewards):  # BLAS's sums would depend on the other sentences.
            own += clues[name].astype(np.float32)[:, None] * reward
        earned = np.zeros((rows.max(initial=_NONE) + 1, len(values)), np.float32)
        self._pairs = np.full(len(earned), _NONE)  # [option]: the latest pair that gives it.
        earned[rows], self._pairs[rows] = own, pairings["pair"]
        targets = Sentences(self._ids[self._examples.words], self._examples.offsets)
        by_order = rewards[len(CLUES) :].reshape(ORDERS, 3, -1)
        examples = Wordings(self._offsets, targets, self._similarities, by_order, earned)
        return options.keeping(is_new), WordingFeature(examples, values)

    def lessons_behind(self, option: int) -> list[Example]:
        """The latest that gives this one of the lattice's options, if any does."""
        pairs = self._pairs[option : option + 1].tolist()
        return [self._learnt.example(pair) for pair in pairs if pair != _NONE]

    def compounds(self, wanted: Bools, joints: list[Joint], scores: list[str]) -> list[SpanOptions]:
        """Guesses at the `wanted` tokens, from their parts."""
        corpus, target = self._source.corpus, self._knowledge.target
        if not self._regime.guesses:
            return []
        tokens = np.flatnonzero(wanted & corpus.letters.all(str.isalpha))
        spelt = [word.lower() for word in corpus.spellings(tokens)]
        guesses = guess_compounds(set(spelt), joints, self._learnt, self._knowledge)
        chances, spans = [*filter(is_chance, scores)], []
        for token, word in zip(tokens.tolist(), spelt):
            options = []
            for words, rank in guesses.get(word, ()):
                if self._query.capitals[token]:
                    words = tuple(Style.TITLE_CASE.applied(each, target) for each in words)
                features = dict.fromkeys(chances, -1 - rank / 2) | {"compound": 1}
                options.append(Option(words, features))
            spans += [SpanOptions(token, 1, options)] if options else []
        return spans

    def _options(self, scores: tuple[str, ...]) -> Options:
        pairings, target = self._pairings, self._learnt.target
        lengths = pairings["target_length"].astype(np.int64)
        tokens = ranges(pairings["target_at"], lengths)
        shifts = (target.low[tokens] - pairings["shift"].repeat(lengths)).clip(0, 7)
        masks = (1 << pairings["length"].astype(np.int64)) - 1
        links = (target.links[tokens].astype(np.int64) << shifts) & masks.repeat(lengths)
        features = np.outer(_chances(pairings), [*map(is_chance, scores)]).astype(np.float32)
        # An orientation that was seen once, mixed with the usual ones.
        seen = np.log((np.eye(AFTER) + 2 * np.array(USUAL)) / 3).astype(np.float32)
        reordering = np.hstack([seen[pairings["before"]], seen[pairings["after"]]])
        loose = ~pairings["cased"].repeat(lengths) & (links > 0)
        origins = pairings["start"].repeat(lengths) + shifts * loose
        words = self._recased(self._ids[target.words[tokens]], origins, loose)
        phrases = Phrases(words, offsets_of(lengths), links.astype(np.uint32), features, reordering)
        firsts = np.flatnonzero(np.diff(_spans(pairings["start"], pairings["length"]), prepend=-1))
        starts, sizes = (pairings[name][firsts].astype(np.int64) for name in ("start", "length"))
        return Options(Matches(starts, sizes, np.diff(firsts, append=len(pairings))), phrases)

    def _recased(self, words: Int32s, tokens: Int64s, loose: Bools) -> Int32s:
        """The `loose` words get the capitals of the source `tokens` that they translate."""
        source, knowledge = self._source, self._knowledge
        places = np.flatnonzero(loose & ~source.first[tokens])
        keys = words[places].astype(np.int64) * 2 + self._query.capitals[tokens[places]]
        distinct, each = np.unique(keys, return_inverse=True)
        given = self._output.spellings((distinct // 2).astype(np.int32))
        plain = knowledge.in_target_list([*map(str.lower, given)]).tolist()
        spelt = []
        for word, capital, is_plain in zip(given, (distinct % 2).tolist(), plain):
            if capital:
                spelt.append(Style.TITLE_CASE.applied(word, knowledge.target))
            else:
                spelt.append(word.lower() if is_plain and word.istitle() and word[1:] else word)
        words[places] = self._output.ids(spelt)[each]
        return words

    def _clues(
        self, pairings: Array, phrases: Phrases, before: Array, decoder: Decoder
    ) -> dict[str, Array]:
        """The values of the CLUES. `before` has the model's own scores, or NaN."""
        forward = before[:, self._knowledge.forward]
        chances = [*map(is_chance, decoder.table.names)]
        query, text = self._query, self._source.text
        length, owners = pairings["length"].astype(np.int64), phrases.targets.owners
        tokens, holders = ranges(pairings["start"], length), np.arange(len(length)).repeat(length)

        def summed(values: Array) -> Array:
            return np.bincount(owners, values, phrases.size)

        new = phrases.words >= len(self._output.known)
        scores = decoder.feature(LanguageModels).word_scores(phrases.targets)[0]
        surprises = np.where(new, _MOST_SURPRISE, -scores.clip(-_MOST_SURPRISE, 0))
        rarest = np.maximum.reduceat(surprises, phrases.offsets[:-1])
        rarity = np.bincount(holders, query.rarities[tokens], phrases.size)
        share = pairings["weight"] / (pairings["total"] + _DOUBT)
        best = np.zeros(text.size, np.float32)
        np.maximum.at(best, np.arange(text.size).repeat(np.diff(self._offsets)), self._similarities)
        top = best[text.owners[pairings["start"]]]
        letters = self._source.corpus.letters
        content = letters.all(str.isalpha) & ~letters.among(self._knowledge.source.function_words)
        minor = np.bincount(holders, content[tokens], phrases.size) == 0
        is_word, emphasis = (length == 1) & ~minor, self._learnt.emphasis[pairings["pair"]]
        correction = np.fmin(-forward - 1, 4).clip(0) / 4 * (rarest / 4 - 1).clip(0, 1) * is_word
        emphatic = correction * emphasis * self._learnt.freshness[pairings["pair"]]
        first = query.words[pairings["start"]]
        in_bulk = 1 - self._learnt.emphasised[first] / self._learnt.counts[first]
        raised = np.nan_to_num((phrases.features - before)[:, chances].clip(0))
        # Each is scaled to be about 1, which suits the fitting.
        return {
            "option": np.ones(phrases.size),
            "chance": _chances(pairings),
            "share": share * length,
            "majority": pairings["weight"] / pairings["total"],
            "occurrences": np.log(pairings["count"]) * share,
            "source_words": length,
            "target_words": phrases.targets.lengths,
            "rarity": rarity / 6,
            "surprise": summed(surprises * (phrases.links > 0)) / 5 * share,
            "keyness": (rarest - rarity).clip(0, 4) * (length == 1) * share / 2,
            "similarity": pairings["similarity"] * length,
            "top_similarity": top * share * length,
            "relative": pairings["similarity"] / top * length,
            "neighbours": pairings["neighbours"],
            "latest": pairings["latest"] * share,
            "other_case": ~pairings["cased"],
            "inflected": np.bincount(holders, query.inflected[tokens], phrases.size),
            "unlinked": summed(phrases.links == 0),
            "unlisted": np.isnan(forward),
            "new_words": summed(new),
            "raised": raised.sum(axis=1) / 4,
            "minor": minor,
            "correction": correction,
            "emphatic": emphatic * share,
            "emphatic_latest": emphatic * pairings["latest"],
            "emphatic_alone": emphatic * (phrases.targets.lengths == 1),
            "overruling": is_word * emphasis * pairings["latest"] * in_bulk,
            "emphatic_new": emphatic * (summed(new) > 0),
        }


def _chances(pairings: Array) -> Array:
    chances: Array = np.log(pairings["weight"] / (pairings["total"] + np.float32(_DOUBT)))
    return chances


def _spans(starts: Array, lengths: Array) -> Int64s:
    return starts.astype(np.int64) * (MAX_SOURCE_WORDS + 1) + lengths


def _rows_among(listed: Options, phrases: Phrases, pairings: Array) -> Int64s:
    """For each pairing, the listed option with the same span and words, or _NONE."""
    spans = _spans(listed.matches.starts, listed.matches.lengths)
    order, offsets = np.argsort(spans, kind="stable"), offsets_of(listed.matches.counts)
    wanted, spans = _spans(pairings["start"], pairings["length"]), np.append(spans[order], _NONE)
    places = np.searchsorted(spans[:-1], wanted)
    matches = np.where(spans[places] == wanted, np.append(order, _NONE)[places], _NONE)
    rows = np.full(len(pairings), _NONE)
    _find_rows(listed.phrases.targets, offsets, matches, phrases.targets, rows)
    return rows


@kernel
def _find_rows(
    listed: Sentences, offsets: Int64s, matches: Int32s, phrases: Sentences, rows: Int64s
) -> None:
    for phrase, match in enumerate(matches):
        words = phrases.words[phrases.offsets[phrase] : phrases.offsets[phrase + 1]]
        for row in range(offsets[match], offsets[match + 1]):  # For _NONE, it is empty.
            first, same = listed.offsets[row], 0
            if listed.offsets[row + 1] - first == len(words):
                while same < len(words) and listed.words[first + same] == words[same]:
                    same += 1
                if same == len(words):
                    rows[phrase] = row
