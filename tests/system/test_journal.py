"""Lessons on the disk: none is lost to a kill, another learner, or a save."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import Mock

import pytest

from smt import SmtError, Translator
from smt.system.adapt.course import Course
from tests.fuzzing import fuzz_file
from tests.system.test_learning import HOUND, PRINTER, TEST, afresh

JOURNAL = "lessons.sv.en.journal"
LEARNER = """
import sys, smt
model = smt.Translator.load(sys.argv[1])
for n in range(10**6):
    model.learn(f"Rad {n} från {sys.argv[2]}.", f"Line {n} from {sys.argv[2]}.")
    print(n, flush=True)
"""


@pytest.fixture
def folder(systems, tmp_path):
    model = afresh(systems["phrase"])
    model.learn(*HOUND)
    model.save(tmp_path / "model")
    model.learn(PRINTER)
    return tmp_path / "model"


def stored(folder):
    return [lesson[1:] for lesson in Translator.load(folder).lessons()]


def test_a_running_translator_follows_its_folder(folder):
    running, teacher = Translator.load(folder), Translator.load(folder)
    (lesson,) = teacher.learn(HOUND[0], "I have a pooch.")
    assert running.translate([HOUND[0]]) == ["I have a pooch."]
    teacher.forget(lesson)
    assert running.translate([HOUND[0]]) == [HOUND[1]]


def test_forgetting_leaves_no_trace(folder, systems):
    taught, never = Translator.load(folder), afresh(systems["phrase"])
    taught.learn(TEST[::2])
    taught.forget(1)
    never.learn(PRINTER), never.learn(TEST[::2])
    lines = [source for source, _ in TEST[1::2]]
    assert taught.explain(lines) == never.explain(lines)
    assert b"hound" not in (folder / JOURNAL).read_bytes()


def test_a_torn_batch_is_left_out_whole_and_learning_goes_on(folder, caplog):
    Translator.load(folder).learn("Hej!", "Hi!")
    whole = (file := folder / JOURNAL).read_bytes()
    last = whole.rindex(b"\xfflesson")
    for size in range(last, len(whole)):
        for torn in whole[:size], whole[:size].ljust(len(whole), b"\0"):
            file.write_bytes(torn)
            assert torn == whole or len(Course(path=file).lessons()) == 3
    file.write_bytes(whole[:-5])
    caplog.clear()
    model = Translator.load(folder)
    assert "is left out" in caplog.text
    model.learn("Tack!", "Ta!")
    assert stored(folder) == [HOUND, *PRINTER, ("Tack!", "Ta!")]
    assert "did not finish writing" in caplog.text


def test_damage_is_named(folder, tmp_path):
    def use(path):
        assert [each[1:] for each in Course(path=path).lessons()] in (
            [],
            [HOUND],
            [HOUND, *PRINTER],
        )

    fuzz_file(use, file := folder / JOURNAL, tmp_path)
    file.write_bytes(file.read_bytes().replace(b"hound", b"found"))
    with pytest.raises(SmtError, match=f"{JOURNAL} is damaged"):
        Translator.load(folder)


def test_a_newer_releases_batch_is_not_taken_for_a_torn_one(folder):
    model, file = Translator.load(folder), folder / JOURNAL
    file.write_bytes(newer := file.read_bytes() + b"\xfflesson2 and what it holds")
    with pytest.raises(SmtError, match="a newer smt"):
        model.learn("Hej!", "Hi!")
    assert file.read_bytes() == newer


def test_a_journal_that_is_moved_away_and_back_is_followed(folder):
    model, away = Translator.load(folder), (folder / JOURNAL).rename(folder / "away")
    assert not model.lessons()
    away.rename(folder / JOURNAL)
    assert len(model.lessons()) == 3


def test_learning_goes_on_after_ctrl_c(folder, monkeypatch):
    model = Translator.load(folder)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("smt.system.adapt.index._chain", Mock(side_effect=KeyboardInterrupt))
        model.learn("Starta plottern.", "Start the plotter.")
    model.learn("Hej!", "Hi!")
    assert model.lessons() == Translator.load(folder).lessons()
    assert model.translate(["Starta plottern.", "Hej!"]) == ["Start the plotter.", "Hi!"]


def test_learners_that_are_killed_lose_nothing_that_they_reported(folder):
    command, reader = [sys.executable, "-c", LEARNER, folder], Translator.load(folder)
    reader.learn("Hej!", "Hi!")  # The kernels are compiled once, here.
    learners = {name: subprocess.Popen([*command, name], stdout=subprocess.PIPE) for name in "AB"}
    try:
        for learner in [*learners.values()] * 20:
            assert learner.stdout.readline()
            assert reader.translate([HOUND[0], "Rad 0 från A."]) == [HOUND[1], "Line 0 from A."]
    finally:
        for learner in learners.values():
            learner.kill()
    reader.learn("Tack!", "Ta!")
    lessons = Translator.load(folder).lessons()
    assert [each.number for each in lessons] == [*range(1, len(lessons) + 1)]
    for name, learner in learners.items():
        with learner:
            reported = 20 + len(learner.stdout.readlines())
        assert sum(each.target.endswith(f"from {name}.") for each in lessons) - reported in (0, 1)


def test_threads_learn_and_translate_together(folder):
    model = Translator.load(folder)

    def work(pair):
        model.learn(*pair)
        return model.translate([pair[0], "Tom har en hund."])[0]

    pairs = [*dict(TEST[:40]).items()]
    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(work, pairs)] == [target for _, target in pairs]
    assert sorted(stored(folder)[3:]) == sorted(pairs)


def test_copies_have_the_lessons_and_go_their_own_ways(folder, tmp_path):
    model = Translator.load(folder)
    model.save(tmp_path / "saved")
    shutil.copytree(folder, tmp_path / "linked", copy_function=os.link)
    model.learn("Hej!", "Hi!")
    assert stored(tmp_path / "saved") == stored(tmp_path / "linked") == stored(folder)[:-1]


def test_saving_over_a_model_keeps_its_lessons(folder, systems, caplog):
    retrained = afresh(systems["word"])
    retrained.learn("Hej!", "Hi!")
    retrained.save(folder)
    assert stored(folder) == [HOUND, *PRINTER, ("Hej!", "Hi!")]
    assert "Kept 3 of the lessons" in caplog.text
    assert "printer" in Translator.load(folder).translate(["Skrivaren är här."])[0]

    other = afresh(systems["word"])
    replace(other, reader=replace(other.reader, languages=("da", "en"))).save(folder)
    assert "is for other languages" in caplog.text and (folder / JOURNAL).exists()


@pytest.mark.skipif(sys.platform == "win32", reason="a loaded model's files cannot be deleted")
def test_a_model_whose_folder_is_gone_still_saves_its_lessons(folder):
    model = Translator.load(folder)
    shutil.rmtree(folder)
    with pytest.raises(SmtError, match="read-only, or gone"):
        model.learn("Hej!", "Hi!")
    model.save(folder)
    assert stored(folder) == [HOUND, *PRINTER]
