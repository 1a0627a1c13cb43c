"""What a target is: classes or a measurement, and which of its texts are one class or none."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyweka_lpdisc.arrays import Floats, Ints, Values
from pyweka_lpdisc.checks import MAX_CLASSES
from pyweka_lpdisc.errors import InputError, notify, wrong_class
from pyweka_lpdisc.table.columns import as_codes, as_numbers, as_series
from pyweka_lpdisc.table.labels import (
    MISSING,
    MISSING_ANYWHERE,
    MISSING_NUMBERS,
    folded,
    label_key,
    label_text,
)
from pyweka_lpdisc.table.text_numbers import PADDED, loosely
from pyweka_lpdisc.text import listing

_FEW_CLASSES = 20
_MANY_CLASSES = 30
_MOST_NUMBERED_CLASSES = 120
_FOR_AMOUNTS = "For amounts or rates, use objective='squared_error' or objective='poisson'"

# Beside one of these, NA is North America or Namibia.
PLACES = {"EU", "EMEA", "APAC", "LATAM", "AS", "AF", "SA", "OC", "US", "UK", "GB", "ZA"}
_LETTERS_OF_AN_ALPHABET = 10
# A column with more texts than this may well be remarks, and only stand where a class would.
_MOST_CLASSES_WITH_SLIPS = 20
_CURE = "to keep them as they are, use nominal= (in pandas, astype('category'))"


def note_many_classes(what: str, n_classes: int) -> None:
    """For a target of numbers that nobody has declared to be labels."""
    if n_classes > _MANY_CLASSES:
        notify(
            f"{what} holds numbers, which are taken as {n_classes:,} classes. {_FOR_AMOUNTS}; if "
            "they are labels, confirm with nominal= (in pandas, astype('category'))"
        )


def looks_continuous(distinct: Floats, n_rows: int) -> bool:
    """Whether a column with these distinct numbers is a measurement rather than a set of labels."""
    many = len(distinct) > _FEW_CLASSES
    hardly_repeated = 2 * len(distinct) > n_rows
    if (distinct != np.floor(distinct)).any():
        return many or hardly_repeated
    if not many or hardly_repeated:
        return many
    # Many classes are numbered without gaps, as prices and other amounts are not.
    span = np.ptp(distinct) + 1
    if len(distinct) <= _MANY_CLASSES:
        return bool(span > 2 * len(distinct))
    is_numbering = distinct.min() in (0, 1) and span == len(distinct) <= _MOST_NUMBERED_CLASSES
    return not is_numbering


def encode_target(
    y: ArrayLike, n_rows: int, is_numeric: bool, stands_for: Floats | None = None
) -> tuple[Values, Values]:
    """As `encode_classes`, or else the numbers themselves and no classes."""
    if not is_numeric:
        return encode_classes(y, n_rows, stands_for)
    values = as_numbers(y, "the target")
    if len(values) != n_rows:
        raise InputError(f"the target has {len(values)} values for {n_rows} rows")
    if np.isinf(values).any():
        raise InputError("the target contains infinity; make that value missing, or finite")
    if np.isnan(values).all():
        raise InputError("the target has no known value")
    return values, np.array([])


def encode_classes(
    y: ArrayLike, n_rows: int, stands_for: Floats | None = None
) -> tuple[Ints, Values]:
    """Each row's class number (-1 if missing), and the classes.

    A categorical keeps its declared order, as a nominal attribute does in Weka. Others are sorted.
    If `y` holds only the distinct classes of a longer column, each `stands_for` so many rows.
    """
    series = as_series(y, "y")
    if series.name is None:
        what = "the class"
    else:
        what = f"the class {series.name!r}"
    if len(series) != n_rows:
        raise InputError(f"{what} has {len(series)} values for {n_rows} rows")
    if isinstance(series.dtype, pd.CategoricalDtype):
        if "" in list(series.cat.categories):
            series = series.cat.remove_categories([""])
        codes = series.cat.codes.to_numpy()
        classes = series.cat.categories
    else:
        codes, classes = as_codes(series.infer_objects(), what, sort=True)
        if classes.dtype.kind == "O":
            codes, classes = _settled(codes, classes, stands_for, what)
        _require_classes(classes, n_rows if stands_for is None else int(stands_for.sum()), what)
    if len(classes) > MAX_CLASSES:
        raise wrong_class(f"{what} has {len(classes):,} labels and the limit is {MAX_CLASSES:,}")
    if not (codes >= 0).any():
        raise wrong_class(f"{what} has no known value")
    return codes.astype(np.int64, copy=False), classes.to_numpy()


def _settled(
    codes: Ints, classes: pd.Index, stands_for: Floats | None, what: str
) -> tuple[Ints, pd.Index]:
    kept, numbers = settle_classes(
        list(map(label_text, classes)),
        lambda: np.bincount(codes + 1, stands_for)[1:].astype(np.float64),
        lambda notice: notify(f"{what}: {notice}"),
    )
    require_no_slips(list(map(label_text, classes[kept])))
    return np.append(numbers, MISSING)[codes], classes[kept]


def _require_classes(classes: pd.Index, n_rows: int, what: str) -> None:
    """A measurement is no class, even if it comes as text."""
    kind = classes.dtype.kind
    if kind in "mM":
        raise wrong_class(f"{what} holds dates or durations, and not classes")
    numbers = np.array([])
    if kind in "iuf":
        numbers = classes.to_numpy(float)
    elif kind == "O" and _FEW_CLASSES < len(classes) <= MAX_CLASSES:
        numbers = numbers_among(list(map(label_text, classes)))
    if kind == "c" or looks_continuous(numbers, n_rows):
        raise wrong_class(
            f"{what} looks continuous ({len(classes):,} distinct values in {n_rows:,} rows). "
            f"{_FOR_AMOUNTS}. If these are labels, declare the column with nominal= (in "
            "pandas, astype('category'))",
            "otherwise",
        )
    note_many_classes(what, len(numbers))
    if np.isinf(numbers).any():
        raise InputError(f"{what} contains infinity")


def numbers_among(labels: Sequence[str], decimal: str = ".") -> Floats:
    """The numbers that the labels spell, if nearly all of them do. A stray word changes nothing."""
    numbers: Floats = np.array([loosely(label, decimal) for label in labels])
    known: Floats = numbers[~np.isnan(numbers)]
    is_stray = len(known) > _FEW_CLASSES and 10 * len(known) >= 9 * len(labels)
    if is_stray or len(known) == len(labels):
        return known
    return np.array([])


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
    words = [label for label in missing if label.strip() not in MISSING_ANYWHERE]
    if words:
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
    for label in labels if len(labels) <= _MOST_CLASSES_WITH_SLIPS else ():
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
    if PLACES.intersection(labels):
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
