"""A table is the same however its work is cut up, and wherever its arrays live."""

import functools
import random

import numpy as np
import pytest

from smt.phrases import index, linked, suffixes
from smt.runtime import checkpoint, disk, workspace
from smt.runtime.errors import SmtError
from smt.text.sentences import Sentences
from tests.phrases.test_table import table_of


def linked_pairs(count):
    draw = random.Random(0)
    pairs = []
    for _ in range(count):
        source = draw.choices("aaabcdefg", k=draw.randint(1, 8))
        target = [word.upper() if draw.random() < 0.8 else "X" for word in source]
        pairs.append((source, target, [(i, i) for i in range(len(source)) if draw.random() < 0.8]))
    return pairs


def test_small_parts_on_disk_give_the_same_table(monkeypatch):
    pairs = linked_pairs(100)
    whole = table_of(pairs)
    monkeypatch.setattr(disk, "is_large", bool)
    monkeypatch.setattr(linked, "CHUNK_TOKENS", 30)
    monkeypatch.setattr(suffixes, "TOKENS_IN_A_PART", 10)
    np.testing.assert_equal(table_of(pairs), whole)


def test_a_corpus_too_large_for_the_memory_is_refused(monkeypatch):
    monkeypatch.setattr("smt.runtime.memory._INTERPRETER", workspace.LEAST_MEMORY - 1000)
    with workspace.workspace(memory=workspace.LEAST_MEMORY) as job:
        index.check_index_fits([Sentences.of([[0] * 30])], job)
        with pytest.raises(SmtError, match="phrase table needs about 513M"):
            index.check_index_fits([Sentences.of([[0] * 300])], job)


def test_an_interrupted_table_resumes_at_the_part_that_was_next(monkeypatch, tmp_path):
    monkeypatch.setattr(checkpoint, "GRACE_SECONDS", 0)
    monkeypatch.setattr(suffixes, "TOKENS_IN_A_PART", 40)
    pairs, calls, score_part = linked_pairs(100), [], index.score_part

    @functools.wraps(score_part)
    def interrupted_once(*arguments):
        calls.append(None)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return score_part(*arguments)

    whole = table_of(pairs)
    monkeypatch.setattr(index, "score_part", interrupted_once)
    with pytest.raises(KeyboardInterrupt), workspace.workspace(tmp_path / "model", threads=1):
        table_of(pairs)
    with workspace.workspace(tmp_path / "model", threads=1):
        np.testing.assert_equal(table_of(pairs), whole)
    resumed = len(calls) - 4
    table_of(pairs)
    assert len(calls) - 4 - resumed == resumed + 3
