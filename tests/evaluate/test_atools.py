import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from smt.compat.atools import ONE_INPUT, TWO_INPUTS


@pytest.mark.skipif(not shutil.which("atools"), reason="needs fast_align's atools on PATH")
@pytest.mark.parametrize("command", ONE_INPUT + TWO_INPUTS)
def test_prints_what_atools_prints(smt, study, command):
    copies = 1 if command == "display" else 600
    Path("a").write_text(("\nx ||| y ||| 1-0 0-1 0-1\n" + Path("poor").read_text()) * copies)
    Path("b").write_text(("0-0\n\n" + Path("good").read_text()) * copies)
    flags = ["-c", command, "-i", "a", *(["-j", "b"] if command in TWO_INPUTS else [])]
    assert smt("atools", *flags).out == subprocess.check_output(["atools", *flags], text=True)


def test_answers_alternating_lines_as_they_come():
    command = [sys.executable, "-m", "smt", "atools", "-i", "-", "-j", "-", "-c", "union"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as tool:
        for lines, answer in (b"1-1\n0-0\n", b"0-0 1-1\n"), (b"\n\n", b"\n"):
            tool.stdin.write(lines)
            assert tool.stdout.readline() == answer
    assert tool.returncode == 0


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-c grow -i good -j poor", "unknown command"),
        ("-c union -i good", "takes two files"),
        ("-c invert -i good -j poor", "takes one file"),
        ("-c union -i good -j short", "good has 40 lines but short has 1"),
        ("-c union -i good -j poor -o good", "one of the inputs"),
    ],
)
def test_mistakes(smt, study, flags, message):
    Path("short").write_text("0-0\n")
    outcome = smt("atools", *flags.split())
    assert outcome.status == 2 and message in outcome.err
