"""Which texts in a file's class column are one class, and which are no class."""

import re
import unicodedata
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.table.labels import (
    MISSING,
    MISSING_ANYWHERE,
    MISSING_NUMBERS,
    folded,
    label_key,
)
from pyweka_lpdisc.table.text_numbers import PADDED
from pyweka_lpdisc.text import listing

_ABBREVIATION = re.compile(r"(?!YES|TRUE|FALSE)[A-Z]{2,5}")
_MOST_CLASSES_WITH_SLIPS = 20
_CURE = "to keep them as they are, use nominal="


def may_abbreviate(labels: Collection[str]) -> bool:
    """Return whether NA stands among abbreviations such as EU and APAC, and so may be one too."""
    others = set(labels).difference(MISSING_NUMBERS)
    return "NA" in labels and bool(others) and all(map(_ABBREVIATION.fullmatch, others))


def settle_classes(
    labels: Sequence[str],
    count_rows: Callable[[], Floats],
    say: Callable[[str], None],
    are_declared: bool,
) -> tuple[list[int], Ints]:
    """Return the places of the labels that stay, and each label's number among those.

    Of several spellings, the commonest stays. A text such as NA gets `MISSING`, unless the file
    declares its classes.
    """
    missing = [] if are_declared else _missing(labels)
    words = [label for label in missing if label.strip() not in MISSING_ANYWHERE]
    if words:
        say(f"{listing(words)} is read as missing; if such texts are classes, {_CURE}")
    spellings: dict[Hashable, list[int]] = {}
    for at, label in enumerate(labels):
        if label not in missing:
            spellings.setdefault(_key(label, are_declared), []).append(at)
    twins = [places for places in spellings.values() if len(places) > 1]
    stands_for = {at: at for places in spellings.values() for at in places}
    if twins:
        rows = count_rows()
        for places in twins:
            commonest = max(places, key=lambda at: (rows[at], labels[at]))
            stands_for |= dict.fromkeys(places, commonest)
        merged = (listing(labels[at] for at in places) for places in twins[:5])
        say(f"{'; '.join(merged)} are read as one class each; {_CURE}")
    kept = sorted(set(stands_for.values()))
    number = {at: new for new, at in enumerate(kept)}
    numbers = [number[stands_for[at]] if at in stands_for else MISSING for at in range(len(labels))]
    return kept, np.array(numbers, dtype=np.int64)


def require_no_doubt(labels: Sequence[str]) -> None:
    """Refuse settled classes that may still be a slip: a beside A, a full stop, or NA beside EU."""
    if may_abbreviate(labels):
        raise InputError(
            f"among the classes {listing(labels)}, 'NA' may be a class or a missing one; say "
            "which with nominal= or with missing="
        )
    # Case is meant if it is all that tells the classes apart, or if there are very many.
    if len(set(map(folded, labels))) == 1 or len(labels) > _MOST_CLASSES_WITH_SLIPS:
        return
    if twins := look_alikes(label for label in labels if not _has_inner_capital(label)):
        raise InputError(
            f"the classes {listing(twins)} may be one that is spelled in two ways; correct one "
            f"or, {_CURE}"
        )


def look_alikes(labels: Iterable[str]) -> tuple[str, ...]:
    """Return two labels that differ only in case, Unicode form or a final full stop, or none."""
    seen: dict[str, str] = {}
    for label in labels:
        first = seen.setdefault(unicodedata.normalize("NFKC", label).lower().rstrip("."), label)
        if first != label:
            return first, label
    return ()


def _missing(labels: Sequence[str]) -> list[str]:
    texts = {*MISSING_ANYWHERE, *MISSING_NUMBERS}
    if may_abbreviate(labels):
        texts.remove("NA")
    return [label for label in labels if label.strip() in texts]


def _key(label: str, is_declared: bool) -> Hashable:
    """Return what the spellings of one class share. Only a word has several: not a, Aa or 01."""
    text = label.strip()
    is_one_letter = text.isalpha() and len(set(text.lower())) == 1
    if is_one_letter or _has_inner_capital(text) or PADDED.fullmatch(text):
        return (unicodedata.normalize("NFD", label),)
    return (folded(label),) if is_declared else label_key(text)


def _has_inner_capital(text: str) -> bool:
    """Return whether a small letter comes right before a capital, as in hId. That is no slip."""
    return bool(re.search("[a-z][A-Z]", text))
