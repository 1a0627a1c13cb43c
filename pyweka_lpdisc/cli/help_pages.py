"""The layout of `--help`: commands by their use, and a command's usual options first."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from typer.core import TyperCommand, TyperGroup

_USUAL = "Usual options"
_OTHER = "Other options"


@dataclass(frozen=True)
class Command:
    function: Callable[..., Any]
    example: str
    """What follows the command's name."""
    usual_flags: str = ""
    """With spaces between them, in the order in which the help shows them."""

    @property
    def name(self) -> str:
        return self.function.__name__.replace("_", "-")

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.function) or "").partition("\n")[0]


# Typer's context and formatter are Any here, since their classes move between its versions.
def overview_class(commands_by_use: Mapping[str, Sequence[Command]]) -> type[TyperGroup]:
    every_name = [command.name for commands in commands_by_use.values() for command in commands]
    width = max(map(len, every_name))

    class Overview(TyperGroup):
        def format_commands(self, ctx: Any, formatter: Any) -> None:
            for use, commands in commands_by_use.items():
                with formatter.section(use):
                    formatter.write_dl([(one.name.ljust(width), one.summary) for one in commands])

    return Overview


def page_class(command: Command) -> type[TyperCommand]:
    class HelpPage(TyperCommand):
        def format_options(self, ctx: Any, formatter: Any) -> None:
            with formatter.section("Example"):
                # It is written without wrapping, so that it can be copied.
                formatter.write(f"  lpdisc {command.name} {command.example}\n")
            for heading, parameters in _sections(self.get_params(ctx), command).items():
                if parameters:
                    with formatter.section(heading):
                        formatter.write_dl([one.get_help_record(ctx) for one in parameters])

    return HelpPage


def _sections(parameters: Sequence[Any], command: Command) -> dict[str, list[Any]]:
    by_flag = {flag: parameter for parameter in parameters for flag in parameter.opts}
    usual = [by_flag[flag] for flag in command.usual_flags.split()]
    sections: dict[str, list[Any]] = {"Arguments": [], _USUAL: usual}
    others = []
    for parameter in parameters:
        heading = getattr(parameter, "rich_help_panel", None)
        if parameter.param_type_name == "argument":
            sections["Arguments"].append(parameter)
        elif parameter in usual:
            continue
        elif heading:
            sections.setdefault(heading, []).append(parameter)
        else:
            others.append(parameter)
    return sections | {_OTHER: others}
