"""Pairing sentences with an encoder."""

import json
import random
from itertools import islice
from string import ascii_lowercase

import numpy as np
import pytest

import smt as api
from experiments.pairing import groups_of, strict_f1, write
from smt.align import Encoder
from smt.align.sentences.lattice import Groups
from smt.align.sentences.meaning import Encodable, Meaning
from smt.formats.lines import read_lines
from smt.runtime.job import SERIAL
from tests.align.test_encoder import MINILM, transformers

chance = random.Random(0)
# Two made-up languages. Word n of one translates word n of the other.
WORDS = [["".join(chance.choices(ascii_lowercase, k=6)) for _ in range(900)] for _ in range(2)]
MEANT = [range(30 * n, 30 * n + 6 + n // 3 % 3 * 10) for n in range(30)]
LINES = [[" ".join(words[n] for n in each) + "." for each in MEANT] for words in WORDS]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A random network, in which a word and its translation have one embedding."""
    import torch

    torch.manual_seed(0)
    path = tmp_path_factory.mktemp("encoder")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *WORDS[0], *WORDS[1]]
    sizes = {"hidden_size": 48, "num_hidden_layers": 1, "intermediate_size": 8}
    network = transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **sizes))
    rows = network.embeddings.word_embeddings.weight.data.mul_(10)
    rows[-900:] = rows[-1800:-900]
    network.save_pretrained(path)
    transformers.BertTokenizer({piece: n for n, piece in enumerate(pieces)}).save_pretrained(path)
    return path


def documents(folder, sides):
    return [write(folder / name, lines) for name, lines in zip(("a.txt", "b.txt"), sides)]


def test_it_finds_which_sentence_is_missing_where_lengths_cannot(smt, folder, tmp_path):
    files = documents(tmp_path, [LINES[0], LINES[1][:13] + LINES[1][14:]])
    gold = {((n,), (n - (n > 13),) * (n != 13)) for n in range(30)}

    def found(*options):
        lines = smt("pair", *files, "--lines", "--json", *options).out.splitlines()
        return groups_of([each for each in map(json.loads, lines) if each["confidence"] > 0.9])

    assert found("--encoder", folder) == gold != found()


def test_a_group_scores_best_whole_and_alike_in_any_company(folder):
    texts = [LINES[0], [f"{LINES[1][0]} {LINES[1][1]}", *LINES[1][2:], ""]]
    given = Encodable(Encoder(folder), [*map(api.Corpus.from_lines, texts)])
    starts = np.array([(n + 1, n) for n in range(1, 29)])
    meaning = Meaning.learn(given, Groups(starts, starts + 1), SERIAL)
    groups = Groups(
        np.array([(0, 0), (0, 0), (9, 0), (0, 29)]), np.array([(2, 1), (1, 1), (10, 1), (1, 30)])
    )
    whole, half, unrelated, empty = meaning.evidence(groups)
    assert whole > half > unrelated and empty == 0
    assert meaning.evidence(groups.where([1])) == pytest.approx([half], rel=0.02)
    assert Meaning.learn(given, groups.where([3]), SERIAL) is None


def test_one_sentence_is_enough_and_blank_lines_do_no_harm(folder, tmp_path):
    for sides in [each[:1] for each in LINES], [["", *each[:9], "", ""] for each in LINES]:
        found = api.pair(*documents(tmp_path, sides), lines=True, encoder=folder)
        assert found.pairs() == [pair for pair in zip(*sides) if all(pair)]


def test_training_pairs_documents_with_it(folder, tmp_path, monkeypatch):
    learn, used, encoder = Meaning.learn, [], Encoder(folder)
    monkeypatch.setattr(Meaning, "learn", lambda *got: used.append(got[0].encoder) or learn(*got))
    pages = [
        write(tmp_path / name, [f"<p>{line}</p>" for line in lines])
        for name, lines in zip(("a.html", "b.html"), LINES)
    ]
    model = api.train(*pages, encoder=encoder)
    assert used == [encoder] and WORDS[1][MEANT[0][0]] in model.target.words


def test_a_real_encoder_helps_a_short_pair(data, tmp_path):
    sides = [[*islice(read_lines(data / f"align/hu-en/dev.{s}"), 60)] for s in ("src", "en")]
    kept = [[n for n in range(60) if n % 14 != lost] for lost in (3, 8)]
    files = documents(tmp_path, [[side[n] for n in own] for side, own in zip(sides, kept)])
    gold = {tuple((own.index(n),) if n in own else () for own in kept) for n in range(60)}

    def f1(encoder):
        groups = api.pair(*files, lines=True, encoder=encoder).groups
        return strict_f1([{(tuple(g.source_lines), tuple(g.target_lines)) for g in groups}], [gold])

    assert f1(MINILM) > max(0.9, f1(None))
