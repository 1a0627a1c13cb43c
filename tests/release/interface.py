"""The public interface as plain data. `python -m tests.release.interface` prints it as JSON."""

import contextlib
import inspect
import io
import json
import re

import pyweka_lpdisc
from pyweka_lpdisc.cli import main
from tests.support import java

JAVA_CLASSES = [
    "weka.classifiers.trees.CriterionJ48",
    "weka.filters.supervised.attribute.LPDiscretize",
    "weka.filters.unsupervised.attribute.ApplyCuts",
]


def parameters(function):
    return [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in inspect.signature(function).parameters.values()
    ]


def python_interface():
    found = {}
    for name in pyweka_lpdisc.__all__:
        value = getattr(pyweka_lpdisc, name)
        is_error = isinstance(value, type) and issubclass(value, Exception)
        found[name] = [] if is_error else parameters(value)
        for member, function in inspect.getmembers(value, inspect.isroutine):
            ours = (getattr(function, "__module__", None) or "").startswith("pyweka_lpdisc")
            if ours and not member.startswith("_"):
                found[f"{name}.{member}"] = parameters(function)
    return found


def help_text(*command):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert main([*command, "--help"]) == 0
    return printed.getvalue()


def command_interface():
    """For each command its flags, and the words that a flag of choices takes."""
    found = {}
    for command in re.findall(r"^  (\S+)", help_text().partition("Commands:")[2], re.M):
        words = []
        for usage in re.findall(r"^  (-.*?)(?:  |$)", help_text(command), re.M):
            flags = re.findall(r"(?<!\S)--?[A-Za-z][\w-]*", usage)
            choices = re.search(r"[\[<](\w+(?:\|\w+)+)[\]>]", usage)
            words += (
                flags + [f"{flags[-1]}={c}" for c in choices[1].split("|")] if choices else flags
            )
        found[command] = sorted(words)
    return found


def java_interface():
    """For each class its options with their number of arguments, and its own public methods."""
    found = {}
    for name in JAVA_CLASSES:
        options = java("java.util.Collections").list(java(name)().listOptions())
        methods = (each for each in java(name).class_.getMethods() if name in str(each.toString()))
        found[name] = sorted(
            [f"-{each.name()} {each.numArguments()}" for each in options]
            + [
                re.sub(r" throws .*", "", each.toString()).replace(f"{name}.", "")
                for each in methods
            ]
        )
    return found


if __name__ == "__main__":
    parts = {
        "python": python_interface(),
        "commands": command_interface(),
        "java": java_interface(),
    }
    lines = (
        f' "{part}": {{\n'
        + ",\n".join(f'  "{k}": {json.dumps(v)}' for k, v in each.items())
        + "\n }"
        for part, each in parts.items()
    )
    print("{\n" + ",\n".join(lines) + "\n}")
