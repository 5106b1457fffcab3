"""The manual's new feature, added to a copy of the package as the manual says."""

import json
import os
import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import smt
from tests.docs.pages import ROOT, examples

PAGE = ROOT / "docs/architecture.md"
SCRIPT = """
import json, smt
from smt.system.demo import sample
lines, settings = ["nej nej nej tack", "vi har en hund"], smt.Settings(pretokenized=True)
new = smt.train(sample("train.sv")[:300], sample("train.en")[:300])
new.save("new")
found = [smt.Translator.load(name).explain(lines, settings) for name in ("old", "new")]
print(json.dumps([[[best.text, best.features] for (best,) in each] for each in found]))
"""


def test_a_stateful_feature_is_one_file_and_one_line(systems, tmp_path):
    features = shutil.copytree(Path(smt.__file__).parent, tmp_path / "smt") / "decode/features"
    (features / "stutter.py").write_text(next(examples(PAGE)).code, "utf-8")
    line = re.search(r'add the line `(".*",)`', PAGE.read_text("utf-8"))[1]
    registry = (features / "registry.py").read_text("utf-8")
    (features / "registry.py").write_text(
        registry.replace("= [\n", f"= [\n    {line}\n", 1), "utf-8"
    )
    systems["phrase"].save(tmp_path / "old")
    variables = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=tmp_path, env=variables, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    old, new = json.loads(done.stdout)
    # The same two lines, since the NNJM's matrix product rounds by the size of the batch.
    lines = ["nej nej nej tack", "vi har en hund"]
    before = systems["phrase"].explain(lines, smt.Settings(pretokenized=True))
    assert old == [[best.text, best.features] for (best,) in before]
    repeats = [sum(a == b for a, b in pairwise(text.split())) for text, _ in new]
    assert [values["stutter"] for _, values in new] == repeats
    assert repeats[0] > 0
