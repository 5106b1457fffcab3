"""Commands pass their options on by name, which the type checker cannot follow."""

import inspect
from unittest.mock import patch

import pytest

from smt.cli.commands import align, compare, fast_align, lm, translation


class Reached(Exception):
    pass


@pytest.mark.parametrize(
    ("command", "api", "off"),
    [
        (align.align, "smt.align.files.align_files", ""),
        (translation.train, "smt.system.training.pipeline.train", "memory scheduler"),
        (lm.train, "smt.lm.training.train", "memory scheduler"),
        (compare.compare, "smt.evaluate.alignment.compare.compare_links", "as_csv train corpus"),
        (compare.show, "smt.evaluate.alignment.compare.compare_links", ""),
        (compare.convert, "smt.evaluate.alignment.convert.convert_links", ""),
        (fast_align.fast_align, "smt.compat.fast_align.fast_align", ""),
    ],
)
def test_the_api_takes_every_option_passed_to_it(command, api, off, tmp_path):
    values = dict.fromkeys(inspect.signature(command).parameters, "1")
    values |= {name: tmp_path / name for name in ("output", "html", "by_pair") if name in values}
    values |= {"threads": 1} if "threads" in values else {}
    with patch(api, autospec=True, side_effect=Reached), pytest.raises(Reached):
        command(**values | dict.fromkeys(off.split()))
