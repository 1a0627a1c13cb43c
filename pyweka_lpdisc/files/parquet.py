"""Parquet, through pyarrow. Columns keep the types that the file gives them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any
from uuid import UUID

import numpy as np
import pandas as pd

from pyweka_lpdisc.checks import MAX_CLASSES, require_cells
from pyweka_lpdisc.errors import InputError, about, require_extra
from pyweka_lpdisc.files.cell_text import with_weight_column
from pyweka_lpdisc.files.paths import FilePath, open_binary, relation_name
from pyweka_lpdisc.files.safe_writing import replacing
from pyweka_lpdisc.files.source import Request, Roles, Source
from pyweka_lpdisc.files.typed_columns import nominal, note_text_options, rows_under
from pyweka_lpdisc.table.classes import looks_continuous, note_many_classes, numbers_among
from pyweka_lpdisc.table.columns import as_series
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.dates import ISO_FORMAT
from pyweka_lpdisc.table.header import (
    Attribute,
    Header,
    is_marked,
    marked_as_discretized,
    require_distinct,
)
from pyweka_lpdisc.table.labels import EXACT_INTEGERS, MISSING_ANYWHERE
from pyweka_lpdisc.table.text_numbers import CODE, PADDED, holds_numbers
from pyweka_lpdisc.table.training import numbers_in_text

if TYPE_CHECKING:
    import pyarrow as pa

Batches = Callable[..., Iterator["pa.RecordBatch"]]

_UNNAMED_INDEX = ("__index_level_", "__null_dask_index__")


_MARK_KEY = b"lpdisc.supervised_cuts"
"""Parquet has no relation whose name could hold the mark."""


def _pyarrow() -> tuple[ModuleType, ModuleType]:
    require_extra("pyarrow", "parquet", "Parquet")
    # Without this import, periods are read as integers.
    import_module("pandas.core.arrays.arrow.extension_types")
    return import_module("pyarrow"), import_module("pyarrow.parquet")


def open_parquet(request: Request) -> Source:
    note_text_options(request)
    with _reading(request.path) as (schema, n_rows, _), about(request.path):
        # pandas saves its index last, where it would be taken for the class.
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        in_file = [name for name in schema.names if not name.startswith(_UNNAMED_INDEX)]
        in_file.sort(key=lambda name: name not in index)
        require_distinct(in_file, "column name")
        if not n_rows:
            raise InputError("it has no data rows")
        require_cells(min(n_rows, request.chunk_rows or 2**63), len(in_file))
    names, roles = request.roles(in_file)
    used = {*roles.attributes, *roles.kept, roles.weights}
    wanted = {old: new for old, new in zip(in_file, names, strict=True) if new in used}

    def read() -> Iterator["pa.Table"]:
        with _reading(request.path) as (_, _, batches):
            for batch in batches(batch_size=request.chunk_rows or 1_000_000, columns=list(wanted)):
                pairs = zip(map(wanted.get, batch.schema.names), batch.columns, strict=True)
                columns = {name: c if name in roles.kept else _as_text(c) for name, c in pairs}
                yield _pyarrow()[0].table(columns)

    held = [] if request.chunk_rows else list(read())
    header = request.header(relation_name(request.path), map(Attribute, roles.attributes), roles)
    if not request.trained:
        if _MARK_KEY in (schema.metadata or {}):
            header = marked_as_discretized(header)
        with about(request.path):
            header = header.replacing(_survey(held or read(), roles, header))
    types = {new: schema.field(old).type for old, new in wanted.items()}
    if request.to_learn_from and not request.trained:
        header = header.replacing(
            Attribute(attribute.name, unit="duration")
            for attribute in header.features
            if str(types[attribute.name]).startswith("duration")
            and attribute.name not in roles.nominal
        )
    dates = (attribute for attribute in header.features if attribute.kind == "date")
    header = header.replacing(
        replace(attribute, zone=getattr(types[attribute.name], "tz", None)) for attribute in dates
    )

    def chunks() -> Iterator[Dataset]:
        for table in held or read():
            learned = (name for name in table.column_names if name not in roles.kept)
            frame = pd.DataFrame({name: as_series(table[name], name) for name in learned})
            rows = rows_under(header, frame, roles, request)
            kept = {
                name: np.fromiter(_as_text(table[name]).to_pylist(), object) for name in roles.kept
            }
            yield replace(rows, columns=rows.columns | kept)

    kept = tuple(Attribute(name, "string", stored_type=types[name]) for name in roles.kept)
    is_declared = str(types.get(roles.class_name)).startswith("dictionary")
    named_index = tuple(name for name in roles.attributes if name in index)
    return Source(header, chunks, kept, roles, index=named_index, declares_classes=is_declared)


@contextmanager
def _reading(path: FilePath) -> Iterator[tuple["pa.Schema", int, Batches]]:
    """Open the file, and give its schema, its number of rows, and a function for its batches."""
    arrow, parquet = _pyarrow()
    with nullcontext() if Path(path).is_dir() else open_binary(path) as stream:
        try:
            if stream:
                file = parquet.ParquetFile(stream)
                yield file.schema_arrow, file.metadata.num_rows, file.iter_batches
            else:
                yield _folder(Path(path))
        except (arrow.ArrowException, OSError) as error:
            raise InputError(f"{path} is damaged, or is not Parquet ({error})") from None


def _folder(path: Path) -> tuple["pa.Schema", int, Batches]:
    """Return the parts as one table, in which part 2 comes before part 10."""
    arrow = _pyarrow()[0]
    open_dataset = import_module("pyarrow.dataset").dataset
    files = open_dataset(str(path), format="parquet").files
    if not files:
        raise InputError(f"{path} is a folder without Parquet files; name a file in it")
    files.sort(key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name))
    opening = partial(open_dataset, files, partitioning="hive", partition_base_dir=str(path))
    whole = opening()
    stored = arrow.unify_schemas([part.physical_schema for part in whole.get_fragments()])
    # Columns that only the folders name come first, so that the last stays the last.
    named = [column for column in whole.schema if column.name not in stored.names]
    whole = opening(schema=arrow.schema([*named, *stored], stored.metadata))

    def batches(**options: object) -> Iterator["pa.RecordBatch"]:
        return filter(len, whole.to_batches(use_threads=False, **options))

    return whole.schema, whole.count_rows(), batches


def _as_text(column: "pa.Array") -> "pa.Array":
    """Return UUIDs and periods as they print. Any other column stays as it is."""
    kinds = ("extension<arrow.uuid", "extension<pandas.period", "fixed_size_binary[16]")
    if not str(column.type).startswith(kinds):
        return column
    values = as_series(column, "a column")
    return _pyarrow()[0].array(
        [None if pd.isna(value) else str(value) for value in values], "string"
    )


def _survey(tables: Iterable["pa.Table"], roles: Roles, header: Header) -> Iterator[Attribute]:
    """Yield the attributes that are not plain doubles. Labels keep any declared order."""
    types = _pyarrow()[0].types
    n_rows = 0
    labels: dict[str, dict[Any, None]] = {}
    texts: dict[str, Counter[str]] = {}
    dates = set()
    ordered = set()
    float_sizes = {}
    for table in tables:
        n_rows += len(table)
        for name in roles.attributes:
            column = table[name]
            is_class = name == roles.class_name and not roles.numeric_target
            kind = _kind(name, column, types, name in roles.nominal)
            if kind == "numeric" and types.is_floating(column.type) and not is_class:
                float_sizes[name] = column.type.bit_width // 8
            elif kind == "date":
                dates.add(name)
            elif kind == "nominal" or (is_class and len(labels.get(name, ())) <= MAX_CLASSES):
                declared = types.is_dictionary(column.type)
                if declared and column.type.ordered:
                    ordered.add(name)
                if declared:
                    values = column.combine_chunks().dictionary
                else:
                    values = column.unique()
                labels.setdefault(name, {}).update(
                    dict.fromkeys(as_series(values.drop_null(), name).dropna())
                )
                is_text = "string" in str(column.type) and not declared
                if is_text and name not in roles.nominal:
                    counts = column.drop_null().value_counts().to_pylist()
                    tally = texts.setdefault(name, Counter())
                    tally.update({entry["values"].strip(): entry["counts"] for entry in counts})
    for name, distinct in labels.items():
        values = [value for value in distinct if value != ""]
        if name in texts:
            values = [value for value in values if value.strip() not in MISSING_ANYWHERE]
            has_codes = roles.keeps_codes and any(map(CODE.fullmatch, texts[name]))
            is_class = name == roles.class_of_labels
            if values and not has_codes and _holds_amounts(texts[name], is_class):
                yield numbers_in_text(name, values)
                continue
        if name not in ordered and values and not any(isinstance(value, str) for value in values):
            values.sort()
            if name not in roles.nominal and name == roles.class_name:
                if len(values) > MAX_CLASSES or looks_continuous(np.array(values, float), n_rows):
                    continue
                note_many_classes(f"the class {name!r}", len(values))
        yield replace(nominal(name, values, header.marks(name)), is_ordered=name in ordered)
    yield from (Attribute(name, float_size=size) for name, size in float_sizes.items())
    yield from (Attribute(name, "date", date_format=f"{ISO_FORMAT}.SSS") for name in dates)


def _holds_amounts(texts: Counter[str], is_class: bool) -> bool:
    """Return whether these texts hold numbers.

    The rule is that of a CSV file, except that a code such as 007 was stored as text to keep its
    zeros.
    """
    if any(map(PADDED.fullmatch, texts)):
        return False
    if is_class:
        return looks_continuous(numbers_among(list(texts)), texts.total())
    return holds_numbers(texts)


def _kind(
    name: str, column: "pa.ChunkedArray", types: ModuleType, is_declared_nominal: bool
) -> str:
    kind = column.type
    if types.is_nested(kind) or "binary" in str(kind):
        raise InputError(f"column {name!r} is of type {kind}; leave it out with ignore=")
    if is_declared_nominal:
        return "nominal"
    if types.is_timestamp(kind) or types.is_date(kind):
        return "date"
    if types.is_integer(kind) and (np.abs(column.to_numpy().astype(float)) > EXACT_INTEGERS).any():
        raise InputError(
            f"column {name!r} has more digits than a number in Weka can hold; keep it as labels "
            "with nominal=, or leave it out with ignore="
        )
    is_number = types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind)
    if is_number or types.is_null(kind):
        return "numeric"
    return "nominal"


def write_parquet(
    path: FilePath, header: Header, chunks: Iterable[Dataset], comments: Sequence[str] = ()
) -> None:
    arrow, parquet = _pyarrow()
    with replacing(path) as stream, ExitStack() as closing:
        writer = None
        for data in with_weight_column(chunks):
            frame = data.as_frame(data.header.attributes, parse_dates=True)
            for attribute in data.header.attributes:
                if attribute.zone:
                    times = frame[attribute.name].dt.tz_localize("UTC")
                    frame[attribute.name] = times.dt.tz_convert(attribute.zone)
            typed = {
                attribute.name: attribute.stored_type
                for attribute in data.header.attributes
                if attribute.stored_type
            }
            table = arrow.Table.from_pandas(frame.drop(columns=list(typed)), preserve_index=False)
            for name, kind in typed.items():
                column = _stored(arrow, data.columns[name].tolist(), kind)
                table = table.add_column(data.header.names.index(name), name, column)
            # A column that is empty so far is taken as text.
            schema = arrow.schema(
                stored.with_type(arrow.string()) if arrow.types.is_null(stored.type) else stored
                for stored in table.schema
            )
            if is_marked(header):
                schema = schema.with_metadata({_MARK_KEY: b"true"})
            writer = writer or closing.enter_context(parquet.ParquetWriter(stream, schema))
            writer.write_table(table.cast(writer.schema))


def _stored(arrow: ModuleType, values: list[Any], kind: "pa.DataType") -> "pa.Array":
    """Return a kept column in the type that it came in."""
    if "pandas.period" in str(kind):
        return arrow.array(pd.PeriodIndex(values, dtype=kind.to_pandas_dtype()).array)
    if "uuid" in str(kind) or str(kind) == "fixed_size_binary[16]":
        return arrow.array([text and UUID(text).bytes for text in values], kind)
    return arrow.array(values, kind)
