"""Which of a class column's texts are classes: one may be spelled twice, or stand for no class."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.data.labels import MISSING, MISSING_ANYWHERE, MISSING_NUMBERS, folded, label_key
from pyweka_lpdisc.data.text_numbers import PADDED
from pyweka_lpdisc.errors import InputError, listing

# Beside one of these, NA is North America or Namibia.
_PLACES = {"EU", "EMEA", "APAC", "LATAM", "AS", "AF", "SA", "OC", "US", "UK", "GB", "ZA"}
_LETTERS_OF_AN_ALPHABET = 10
# A column with more texts than this may well be remarks, and only stand where a class would.
_FEW_CLASSES = 20
_CURE = "to keep them as they are, use nominal= (in pandas, astype('category'))"


def settle_classes(
    labels: Sequence[str],
    count_rows: Callable[[], Floats],
    say: Callable[[str], None],
    are_declared: bool = False,
) -> tuple[list[int], Ints]:
    """The places of the labels that stay, and each label's number among those, or `MISSING`.

    Of several spellings, the commonest stays. Where a file declares its classes, NA is one of them.
    """
    missing = [] if are_declared else _missing(labels)
    if words := [label for label in missing if label.strip() not in MISSING_ANYWHERE]:
        say(f"{listing(words)} is read as missing; if such texts are classes, {_CURE}")
    spellings: dict[Hashable, list[int]] = {}
    for at, label in enumerate(labels):
        if label not in missing:
            spellings.setdefault(_key(label, are_declared), []).append(at)
    twins = [places for places in spellings.values() if len(places) > 1]
    stands_for = {at: at for places in spellings.values() for at in places}
    twin_texts = [[labels[at] for at in places] for places in twins]
    if twins and not _spelling_matters(twin_texts, len(spellings), are_declared):
        rows = count_rows()
        for places in twins:
            commonest = max(places, key=lambda at: (rows[at], labels[at]))
            stands_for |= dict.fromkeys(places, commonest)
        say(f"{'; '.join(map(listing, twin_texts[:5]))} are read as one class each; {_CURE}")
    kept = sorted(set(stands_for.values()))
    number = {at: new for new, at in enumerate(kept)}
    numbers = [number[stands_for[at]] if at in stands_for else MISSING for at in range(len(labels))]
    return kept, np.array(numbers, dtype=np.int64)


def require_no_slips(labels: Sequence[str]) -> None:
    """Classes such as good and good. are not merged, because later rows would not be matched so."""
    seen: dict[str, str] = {}
    for label in labels if len(labels) <= _FEW_CLASSES else ():
        bare = folded(unicodedata.normalize("NFKC", label)).strip().removesuffix(".")
        first = seen.setdefault(bare, label)
        if folded(first).strip() != folded(label).strip():
            raise InputError(
                f"the classes {listing([first, label])} look like one that is spelled in two ways; "
                f"correct one or, {_CURE}"
            )


def _key(label: str, is_declared: bool) -> Hashable:
    """Codes such as 01 and 1 stay apart. So do declared classes, but for letter case."""
    if is_declared or PADDED.fullmatch(label.strip()):
        return (folded(label),)
    return label_key(label)


def _missing(labels: Sequence[str]) -> list[str]:
    texts = {*MISSING_ANYWHERE, *MISSING_NUMBERS}
    if _PLACES.intersection(labels):
        texts.remove("NA")
    return [label for label in labels if label.strip() in texts]


def _spelling_matters(twins: list[list[str]], n_classes: int, are_declared: bool) -> bool:
    """As in an alphabet, in genotypes such as AA and Aa, or in vowels such as hid and hId."""
    n_letters = sum(len(texts[0].strip()) == 1 for texts in twins)
    if n_letters >= (1 if are_declared else _LETTERS_OF_AN_ALPHABET):
        return True
    if n_classes == 1 and len(twins[0][0].strip()) <= 2:
        return True
    has_inner_capital = re.compile(r"[a-z]+[A-Z]").match
    return sum(any(map(has_inner_capital, texts)) for texts in twins) > 1
