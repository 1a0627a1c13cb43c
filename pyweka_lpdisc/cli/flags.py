"""The declared options as flags, in groups that commands share."""

import inspect
import json
import re
import runpy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

import typer

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import (
    ALL_OTHERS,
    OPTIONS,
    Option,
    Settings,
    flags_of,
    help_of,
    named_columns,
)

T = TypeVar("T", bound=type)

_ABOUT_BINS = "Options for the intervals"
_METAVARS = {float: "N", int: "N", list: "N,...", dict: "FILE", bool: "[nearest]"}
_NAMED_BIN = re.compile(r"([^:]*[^:\d]|\D[^:]*):(.+)")
_TIME = re.compile(r"\d{4}-|-?\d+ days?")
_SWITCH_WORDS = {"true": True, "false": False, "nearest": "nearest"}


def with_switch_words(arguments: list[str]) -> list[str]:
    """Return the arguments with a word after each switch that takes one.

    Some switches may be followed by a word, such as false. Typer needs one always.
    """
    switches = [
        flags_of(name, declared)[0] for name, declared in OPTIONS.items() if declared.takes_word
    ]
    negations = {flag.replace("--", "--no-", 1): f"{flag}=false" for flag in switches}
    spelled = []
    for word, after in zip(arguments, [*arguments[1:], ""], strict=False):
        is_bare = word in switches and after.rpartition("=")[2] not in _SWITCH_WORDS
        spelled.append(f"{word}=true" if is_bare else negations.get(word, word))
    return spelled


def with_flags(options: Mapping[str, Option], heading: str | None = None) -> Callable[[T], T]:
    """Give a class a field for each option, which stays None or False unless its flag is given.

    The help lists them under the `heading`.
    """

    def add_fields(group: T) -> T:
        for name, declared in options.items():
            annotation, placeholder = _typed_as(name, declared)
            # Without a placeholder, Typer itself shows the choices.
            help = help_of(declared) if placeholder else declared.help
            if declared.default and annotation is not bool:
                help += f" Default: {declared.default}."
            absent = False if annotation is bool else None
            flags = flags_of(name, declared)
            flag = typer.Option(
                absent,
                *flags,
                metavar=placeholder,
                help=help,
                rich_help_panel=heading,
                callback=function_or_text if declared.takes_function else None,
            )
            group.__annotations__[name] = annotation
            setattr(group, name, flag)
        return group

    return add_fields


def _typed_as(name: str, declared: Option) -> tuple[object, str | None]:
    """Return the type that Typer parses, and what stands for the value in the help."""
    placeholder = declared.placeholder or _METAVARS.get(declared.kind, "WORD")
    if declared.has_two_flags:
        return bool | None, None
    if declared.columns and name != "n_intervals":
        return list[str] | None, f"[NAME=]{placeholder}"
    if declared.takes_word:
        return Literal["true", "false"] | None, "[false]"
    if declared.choices and not declared.takes_function:
        return Literal[tuple(declared.choices)] | None, None
    if declared.kind is bool:
        return bool, None
    if declared.kind is list:
        return list[str] | None, placeholder
    if declared.kind is dict:  # It is the name of a JSON file.
        return str | None, placeholder
    return declared.kind | None, placeholder


def given_options(group: object, options: Mapping[str, Option]) -> dict[str, Any]:
    """Return the options whose flags were given, with their values as Python takes them."""
    values = {}
    for name, declared in options.items():
        typed = getattr(group, name, None)
        is_unset_switch = typed is False and not declared.has_two_flags
        if typed is not None and typed != [] and not is_unset_switch:
            values[name] = _value(name, declared, typed)
    return values


def _value(name: str, declared: Option, typed: Any) -> object:
    if declared.kind is dict:
        return _json_file(typed)
    if name == "n_intervals":  # It is one for all, or one each with commas between them.
        words = [word.strip() for word in typed.split(",")]
        sizes = [int(word) if word.isdecimal() and len(word) < 18 else word for word in words]
        return sizes if len(sizes) > 1 else sizes[0]
    if name == "costs":
        return {label: cost for entry in typed for label, cost in _costs(entry).items()}
    if name == "first_splits":
        return dict(_first_split(part) for entry in typed for part in entry.split(","))
    if name == "missing":
        return [mark for entry in typed for mark in _marks(entry)]
    if declared.columns:
        return _by_column(name, declared.kind, typed)
    if declared.kind is not bool or declared.has_two_flags:
        return typed
    if declared.takes_word:
        return _SWITCH_WORDS[typed]
    return not declared.default


def _marks(entry: str) -> list[str]:
    """Return the marks of missing values in one entry. In months=-9,-8 the name holds for both."""
    if entry.count("=") != 1:
        return entry.split(",")
    name, _, marks = entry.partition("=")
    return [f"{name}={mark}" for mark in marks.split(",")]


def _first_split(entry: str) -> tuple[str, str | list[str] | None]:
    """Return the name and the cut of such as sex, age=65 or region=north|east."""
    name, _, cut = (part.strip() for part in entry.partition("="))
    return name, cut.split("|") if "|" in cut else cut or None


def _costs(entry: str) -> dict[str, Any]:
    """Return the costs in an entry such as yes=10 or a=2,b=5, or in the file that it names."""
    if "=" in entry:
        # A label may hold a comma, so only one between a number and a later pair divides them.
        pairs = (part.rpartition("=") for part in re.split(r"(?<=\d),(?=.*=)", entry))
        return {label.strip(): _number_or_text(cost) for label, _, cost in pairs}
    stored = _json_file(entry) if Path(entry).exists() else None
    if not isinstance(stored, dict):
        raise InputError(f"costs= takes CLASS=number, or a JSON file of costs, not {entry!r}")
    return stored


def function_or_text(entry: str | None) -> Any:
    """Return the function that an entry such as mine.py:gini names. Any other entry stays."""
    file, _, name = (entry or "").rpartition(":")
    if not file.lower().endswith(".py"):
        return entry
    try:
        names = runpy.run_path(file)
    except OSError:
        raise
    except Exception as error:  # A user's own code may raise anything.
        raise InputError(f"{file} failed as it was read: {error!r}") from None
    if name not in names:
        raise InputError(f"{file} has no function {name!r}")
    return names[name]


def _json_file(path: str) -> object:
    try:
        return json.loads(Path(path).read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON ({error})") from None


def _by_column(option: str, kind: type, entries: list[str]) -> object:
    """Return an option's value by column, from entries such as "0.5" and "income=1000"."""
    by_column: dict[str, Any] = {}
    for entry in entries:
        name, _, text = (part.strip() for part in entry.rpartition("="))
        name = name or ALL_OTHERS
        named_bin = _NAMED_BIN.fullmatch(text)
        if kind in (str, bool):
            by_column[name] = _SWITCH_WORDS.get(text, text) if kind is bool else text
        elif option == "special_values":
            words = (named_bin[2] if named_bin else text).split(",") if text else []
            values = list(map(_number_or_text, words))
            by_column.setdefault(name, {}).setdefault(named_bin and named_bin[1], []).extend(values)
        else:
            values = list(map(_number_or_text, text.split(",")))
            if any(isinstance(value, str) and not _TIME.match(value) for value in values):
                raise InputError(f"{option}= takes a number or NAME=number, not {entry!r}")
            if kind is float and (len(values) > 1 or name in by_column):
                raise InputError(
                    f"{option}= takes one number for an attribute, with a point for decimals"
                )
            by_column[name] = values[0] if kind is float else by_column.get(name, []) + values
    if option == "special_values":
        return {name: _special_bins(bins) for name, bins in by_column.items()}
    if kind is bool and list(by_column) == [ALL_OTHERS]:
        return by_column[ALL_OTHERS]
    return by_column


def _special_bins(bins: dict[str | None, list[float | str]]) -> object:
    """Return the special values by the name of their bin. Values without a name get a bin each."""
    alone = bins.pop(None, [])
    if bins:
        return bins | {f"Special {value}".removesuffix(".0"): [value] for value in alone}
    return alone


def _number_or_text(word: str) -> float | str:
    try:
        return float(word)
    except ValueError:
        return word.strip()


@dataclass
@with_flags(OPTIONS, _ABOUT_BINS)
class CoreBinFlags:
    """The flags for bins, but for --group, which in a comparison is about the folds."""

    group_labels_of: list[str] | None = typer.Option(
        None, metavar="NAME", help="Group the labels of this column.", rich_help_panel=_ABOUT_BINS
    )

    def grouped_columns(self) -> list[str]:
        return self.group_labels_of or []

    def given(self, for_learner: bool = False) -> dict[str, Any]:
        """Return the options that only the bins take, or else those that a learner takes too."""
        wanted = {
            name: declared
            for name, declared in OPTIONS.items()
            if declared.for_learner == for_learner
        }
        if self.grouped_columns() and not for_learner:
            grouped = {"group_labels": self.grouped_columns()}
        else:
            grouped = {}
        return grouped | given_options(self, wanted)

    def named(self) -> frozenset[str]:
        return named_columns(self.given())

    def settings(self, jobs: int | None = None) -> Settings:
        return Settings(**self.given(), **self.given(for_learner=True), n_jobs=jobs)


@dataclass
class BinFlags(CoreBinFlags):
    group: list[str] | None = typer.Option(
        None, metavar="NAME", help="Short for --group-labels-of.", rich_help_panel=_ABOUT_BINS
    )

    def grouped_columns(self) -> list[str]:
        return [*super().grouped_columns(), *(self.group or ())]

    def require_no_group_with(self, folds: int | None) -> None:
        """Refuse --group beside --folds.

        Someone who means a patient's rows would otherwise get folds that split them.
        """
        if self.group and folds is not None:
            raise InputError(
                "beside --folds, --group could mean two things; to group a column's labels use "
                "--group-labels-of, and to keep its rows in one fold use lpdisc compare --group"
            )


def flatten_groups(command: Callable[..., Any]) -> Callable[..., Any]:
    """Return the same command with the flat signature that Typer reads."""
    groups = {}
    flat: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        group = parameter.annotation
        if isinstance(group, type) and is_dataclass(group):
            groups[parameter.name] = group
            # Two groups may have a field of one name, so each is known by its flag alone.
            for member in inspect.signature(group).parameters.values():
                member.default.param_decls = member.default.param_decls or [
                    "--" + member.name.replace("_", "-")
                ]
                flat.append(member.replace(name=f"{parameter.name}_{member.name}"))
        else:
            flat.append(parameter)

    def call(**options: Any) -> Any:
        for name, group in groups.items():
            options[name] = group(
                **{member.name: options.pop(f"{name}_{member.name}") for member in fields(group)}
            )
        return command(**options)

    call.__name__ = command.__name__
    call.__doc__ = command.__doc__
    signature = inspect.Signature([flag.replace(kind=flag.KEYWORD_ONLY) for flag in flat])
    vars(call)["__signature__"] = signature
    call.__annotations__ = {flag.name: flag.annotation for flag in flat}
    return call
