"""What every command does with its arguments: plain help pages, and no value dropped."""

from copy import copy
from typing import Any

import typer
from typer.core import TyperCommand

from smt.runtime.errors import SmtError


class Command(TyperCommand):
    """Its help names each argument as the docs do, without Typer's braces and Python types."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Typer would keep only the last value of an option that takes one."""
        if any(each.name == "text" and each.nargs == 2 for each in self.params):
            args = _with_two_texts(args)
        collecting = copy(self)
        collecting.params = [copy(each) for each in self.params]
        options = collecting._parameters(ctx, "option")
        single = [each for each in options if not (each.multiple or each.is_flag)]
        for option in single:
            option.multiple = True
        given = collecting.make_parser(ctx).parse_args(list(args))[0]
        for option in single:
            if len(values := dict.fromkeys(given.get(option.name, ()))) > 1:
                shown = " and ".join(map(repr, values))
                raise SmtError(f"{'/'.join(option.opts)} can be given only once, but got {shown}")
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *map(_in_usage, self._parameters(ctx, "argument"))]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for kind in ("argument", "option"):
            if rows := [_row(each, ctx) for each in self._parameters(ctx, kind)]:
                with formatter.section(f"{kind.title()}s"):
                    formatter.write_dl(rows)

    def _parameters(self, ctx: Any, kind: str) -> list[Any]:
        return [each for each in self.get_params(ctx) if each.param_type_name == kind]


def use_own_commands(app: typer.Typer) -> None:
    for command in app.registered_commands:
        command.cls = Command
        # In the list of commands, a long summary should wrap, not end in dots.
        command.short_help = (command.callback.__doc__ or "").partition("\n")[0]
    for group in app.registered_groups:
        assert group.typer_instance
        use_own_commands(group.typer_instance)


def _with_two_texts(args: list[str]) -> list[str]:
    """Typer's options take a fixed number of values, so a bilingual `--text` is named twice."""
    if "--text" not in args[:-1]:
        return args
    from smt.formats.lines import is_regular
    from smt.text.corpora.bilingual import is_bilingual

    at = args.index("--text") + 1
    first, following = [*args, "--"][at : at + 2]
    is_last = following.startswith("-") and following != "-"
    is_alone = is_bilingual(first) if is_regular(first) else is_last
    return [*args[:at], first, *args[at:]] if is_alone and following != first else args


def _in_usage(argument: Any) -> str:
    shown: str = argument.metavar
    return shown if argument.required or shown.startswith("[") else f"[{shown}]"


def _row(parameter: Any, ctx: Any) -> tuple[str, str]:
    """A name and its help. Bounds are left out: the message for a bad value gives them."""
    if parameter.param_type_name == "argument":
        return parameter.metavar.replace("[", "").replace("]", ""), parameter.help
    name, _ = parameter.get_help_record(ctx)
    if parameter.required:
        return name, f"{parameter.help}  [required]"
    if parameter.default is None or parameter.is_flag:
        return name, parameter.help
    return name, f"{parameter.help}  [default: {parameter.default}]"
