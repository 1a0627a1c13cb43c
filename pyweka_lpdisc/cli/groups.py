"""Let commands share options: a dataclass parameter stands for an option per field."""

import inspect
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any


def flatten_groups(command: Callable[..., Any]) -> Callable[..., Any]:
    """The same command with the flat signature that Typer reads."""
    groups = {}
    flat: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        group = parameter.annotation
        if isinstance(group, type) and is_dataclass(group):
            groups[parameter.name] = group
            # Two groups may have a field of one name, so each is known by its flag alone.
            for each in inspect.signature(group).parameters.values():
                each.default.param_decls = each.default.param_decls or [
                    "--" + each.name.replace("_", "-")
                ]
                flat.append(each.replace(name=f"{parameter.name}_{each.name}"))
        else:
            flat.append(parameter)

    def call(**options: Any) -> Any:
        for name, group in groups.items():
            options[name] = group(
                **{each.name: options.pop(f"{name}_{each.name}") for each in fields(group)}
            )
        return command(**options)

    call.__name__, call.__doc__ = command.__name__, command.__doc__
    signature = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in flat])
    vars(call)["__signature__"] = signature
    call.__annotations__ = {each.name: each.annotation for each in flat}
    return call
