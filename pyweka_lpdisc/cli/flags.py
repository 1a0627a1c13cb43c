"""Messages from the layers below name an option as Python does. Here it becomes a flag."""

import re

from pyweka_lpdisc.errors import QUOTED_TEXT

_IRREGULAR = {
    "class_column": "--class",
    "n_intervals": "--intervals",
    "n_jobs": "--jobs",
    "header": "--no-header",
}
_WITH_UNDERSCORES = (
    "n_jobs|n_intervals|max_intervals|min_interval_size|forced_cuts|max_branches|min_num_obj"
    "|confidence_factor|num_folds"
)
_OPTION = re.compile(
    rf"{QUOTED_TEXT}|(?<![^\s(])(?:([a-z_]+)=(?:True|False|'([^']*)'|(?![^\s,;.)]|\.\S))|({_WITH_UNDERSCORES})\b)"
)


def spelled_as_flags(message: str) -> str:
    """
    >>> spelled_as_flags("'a nominal=' needs unseen='missing', nominal= or max_intervals")
    "'a nominal=' needs --unseen missing, --nominal or --max-intervals"
    """
    return _OPTION.sub(_flag, message)


def _flag(found: re.Match[str]) -> str:
    if not (name := found[1] or found[3]):  # a user's own text stays as it is
        return found[0]
    flag = _IRREGULAR.get(name, f"--{name.replace('_', '-')}")
    return f"{flag} {found[2]}" if found[2] else flag
