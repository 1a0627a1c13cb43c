"""Names and labels of a later file that differ from those of training only in letter case.

An accent that is stored apart from its letter, as macOS may do, is no difference either.
"""

import unicodedata
from collections.abc import Callable, Collection, Iterable

from pyweka_lpdisc.errors import InputError, listing
from pyweka_lpdisc.table.header import Attribute

Notify = Callable[[str], None]
_MATCHED = "matched ignoring letter case and Unicode form"


def matching_names(notify: Notify, path: object, trained: list[str], given: list[str]) -> list[str]:
    """The file's names, respelled. A name that the file has exactly takes no other."""
    found = _matches(set(trained).difference(given), set(given).difference(trained))
    if len(set(found.values())) < len(found):
        raise InputError(
            f"the columns {listing(sorted(found))} differ only in letter case; rename one"
        )
    if found:
        notify(f"{path}: {listing(sorted(found))} is {_MATCHED}")
    return [found.get(name, name) for name in given]


def matching_labels(
    notify: Notify, path: object, attribute: Attribute, given: Collection[str]
) -> dict[str, str]:
    """From each text that is a label only in another case, to that label."""
    found = _matches(attribute.labels, set(given).difference(attribute.labels))
    if found:
        notify(f"{path}, column {attribute.name!r}: labels are {_MATCHED}")
    return found


def _matches(known: Iterable[str], new: Collection[str]) -> dict[str, str]:
    by_folded: dict[str, list[str]] = {}
    for text in known if new else ():
        by_folded.setdefault(_folded(text), []).append(text)
    found = {text: by_folded.get(_folded(text), []) for text in new}
    return {text: candidates[0] for text, candidates in found.items() if len(candidates) == 1}


def _folded(text: str) -> str:
    return unicodedata.normalize("NFD", text).casefold()
