"""MkDocs hook: make the two reference pages from the docstrings and the commands' help."""

import contextlib
import inspect
import io
import re
from typing import Any

from mkdocs.structure.files import File

import pyweka_lpdisc
from pyweka_lpdisc.cli import main
from pyweka_lpdisc.cli.catalogue import COMMANDS


def on_files(files: Any, config: Any) -> Any:
    for name, content in (("python", _python_page()), ("commands", _commands_page())):
        files.append(File.generated(config, f"reference/{name}.md", content=content))
    return files


def _python_page() -> str:
    parts = ["# Python\n\nEach of these is imported from `pyweka_lpdisc`."]
    for name in pyweka_lpdisc.__all__:
        value = getattr(pyweka_lpdisc, name)
        parts.append(_entry("##", name, value))
        for member, attribute in inspect.getmembers(value) if isinstance(value, type) else ():
            function = attribute.fget if isinstance(attribute, property) else attribute
            is_ours = str(getattr(function, "__module__", "")).startswith("pyweka_lpdisc")
            is_offered = not member.startswith("_") and name != "Dataset"
            if is_ours and is_offered and inspect.isroutine(function) and function.__doc__:
                parts.append(_entry("###", f"{name}.{member}", attribute))
    return "\n\n".join(parts)


def _entry(level: str, name: str, value: Any) -> str:
    text, call = _as_markdown(inspect.getdoc(value) or ""), ""
    if inspect.isroutine(value) or hasattr(value, "fit"):
        bare = [
            parameter.replace(annotation=parameter.empty)
            for parameter in inspect.signature(value).parameters.values()
            if parameter.name != "self"
        ]
        call = f"`{name.rpartition('.')[2]}{inspect.Signature(bare)}`\n\n"
    return f"{level} {name}\n\n{call}{text}"


def _as_markdown(docstring: str) -> str:
    parts = re.split(r"^(\w+)\n-+\n", docstring, flags=re.M)
    text = parts[0]
    for title, body in zip(parts[1::2], parts[2::2], strict=True):
        if title in ("Parameters", "Attributes", "Returns"):
            entries, gap, rest = body.partition("\n\n")
            body = re.sub(r"^(\S.*)((?:\n +.*)*)", _as_item, entries, flags=re.M) + gap + rest
        text += f"**{title}**\n\n{body}"
    return re.sub(r"^>>> .*(?:\n.+)*", r"```pycon\n\g<0>\n```", text, flags=re.M)


def _as_item(entry: re.Match[str]) -> str:
    """Return an item of a list, from "name : type" and the indented text below it."""
    name, _, kind = entry[1].partition(" : ")
    item = f"- `{name}` ({kind})" if kind else f"- `{name}`"
    text = " ".join(entry[2].split())
    return f"{item}: {text}" if text else item


def _commands_page() -> str:
    parts = [f"# Commands\n\n```text\n{_help()}```"]
    for command in COMMANDS:
        parts.append(f"## lpdisc {command.name}\n\n```text\n{_help(command.name)}```")
    return "\n\n".join(parts)


def _help(*command: str) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        main([*command, "--help"])
    return printed.getvalue()
