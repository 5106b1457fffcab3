"""Commands pass their options on by name, which the type checker cannot follow."""

from unittest.mock import patch

import click
import pytest

from smt.cli.commands import align, compare, fast_align, lm, project, translation
from smt.cli.main import app


class Reached(Exception):
    pass


@pytest.mark.parametrize(
    ("command", "api", "off"),
    [
        (align.align, "smt.align.corpus.files.align_files", ""),
        (project.project, "smt.labels.files.project_files", ""),
        (translation.train, "smt.training.train", "memory scheduler"),
        (lm.train, "smt.lm.training.train", "memory scheduler"),
        (compare.compare, "smt.evaluate.alignment.compare.compare_links", "as_csv train"),
        (compare.show, "smt.evaluate.alignment.compare.compare_links", ""),
        (compare.convert, "smt.evaluate.alignment.convert.convert_links", ""),
        (fast_align.fast_align, "smt.compat.fast_align.fast_align", ""),
    ],
)
def test_the_api_takes_every_option_passed_to_it(command, api, off, tmp_path):
    values = {each.name: "1" for each in command.params if each.expose_value}
    values |= {name: tmp_path / name for name in ("output", "html", "by_pair") if name in values}
    values |= {"threads": 1} if "threads" in values else {}
    values |= {"more": ()} if "more" in values else {}
    with patch(api, autospec=True, side_effect=Reached), pytest.raises(Reached):
        command.callback(**values | dict.fromkeys(off.split()))


def commands(command, path=()):
    if not hasattr(command, "commands"):
        yield path, command
    for name, each in getattr(command, "commands", {}).items():
        yield from commands(each, (*path, name))


@pytest.mark.parametrize(("path", "command"), list(commands(app)))
def test_no_repeated_option_drops_a_value(smt, path, command):
    for option in command.params:
        assert not option.secondary_opts  # Of --x and --no-x, the last would win.
        if option.param_type_name != "option" or option.is_flag:
            continue
        one, two = option.type.choices[:2] if isinstance(option.type, click.Choice) else "12"
        twice = [option.opts[0], *[one] * option.nargs, option.opts[-1], *[two] * option.nargs]
        if not option.callback:
            context = command.make_context(path[-1], twice, resilient_parsing=True)
            assert list(map(str, context.params[option.name])) == ["1", "2"]
        else:
            status, _, message = smt(*path, *twice)
            assert status == 2
            assert f"{option.opts[-1]} can be given only once" in message


def test_an_option_may_repeat_its_value(smt, tmp_path):
    (links := tmp_path / "links").write_text("0-1\n")
    assert smt("atools", "-i", links, "-c", "invert", "--command=invert")[:2] == (0, "1-0\n")


def test_compare_does_not_pass_over_an_encoder(smt, tmp_path):
    (links := tmp_path / "links").write_text("0-1\n")
    assert smt("compare", links, "--gold", links, "--encoder", tmp_path).status == 2


def test_an_interruption_exits_as_shells_expect(smt):
    with patch("smt.text.corpora.catalogue.list_corpora", side_effect=KeyboardInterrupt):
        assert smt("corpora", "list").status == 130


SOUND = {
    "align": "a.sv a.en",
    "fast-align": "-i a.txt -d -v -p table",
    "show": "links --text a.sv a.en",
    "translate": "model a.sv --json --tm a.txt",
    "lm train": "a.en -o new",
    "lm predict": "lm",
    "lm sample": "lm",
}


@pytest.mark.parametrize("name", SOUND)
def test_any_value_for_a_number_works_or_is_refused(smt, systems, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = {"a.sv": "en hund", "a.en": "a dog", "a.txt": "en hund ||| a dog", "links": "0-0"}
    for file, text in texts.items():
        (tmp_path / file).write_text(f"{text}\n")
    systems["phrase"].save("model")
    smt("lm", "train", "a.en", "-o", "lm")
    sound = [*name.split(), *SOUND[name].split()]
    assert smt(*sound).status == 0
    for option in dict(commands(app))[tuple(name.split())].params:
        if option.metavar in ("N", "X", "K", "PERCENT", "LINE", "SIZE", "N,N..."):
            for value in ("", "-1", "0", "0.5", "nan", "inf", "1e-320", "\N{SUPERSCRIPT TWO}"):
                status, out, message = smt(*sound, option.opts[-1], value)
                assert status in (0, 2), (option.opts, value, message)
                assert "nan" not in out.lower().split(), (option.opts, value)
