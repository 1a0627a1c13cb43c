"""Parquet, through pyarrow. Columns keep the types that the file gives them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np

from pyweka_lpdisc.errors import InputError, about, listing, notify, require_extra
from pyweka_lpdisc.formats.cells import with_weight_column
from pyweka_lpdisc.formats.csv.numbers import EXACT_INTEGERS
from pyweka_lpdisc.formats.files import FilePath, open_binary, relation_name
from pyweka_lpdisc.formats.options import Roles
from pyweka_lpdisc.formats.outputs import replacing
from pyweka_lpdisc.formats.source import Request, Source
from pyweka_lpdisc.formats.typed import nominal, note_text_options, rows_under
from pyweka_lpdisc.limits import MAX_CLASSES, require_cells
from pyweka_lpdisc.partition.inputs import looks_continuous
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.dates import ISO_FORMAT
from pyweka_lpdisc.table.header import Attribute, Header, require_distinct


def _pyarrow() -> tuple[Any, Any]:
    require_extra("pyarrow", "parquet", "Parquet")
    return import_module("pyarrow"), import_module("pyarrow.parquet")


def open_parquet(request: Request) -> Source:
    note_text_options(request)
    with _reading(request.path) as file, about(request.path):
        # pandas saves its index last, where it would be taken for the class.
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        in_file = [
            name for name in file.schema_arrow.names if not name.startswith("__index_level_")
        ]
        in_file.sort(key=lambda name: name not in index)
        require_distinct(in_file, "column name")
        if not file.metadata.num_rows:
            raise InputError("it has no data rows")
        require_cells(min(file.metadata.num_rows, request.chunk_rows or 2**63), len(in_file))
    names, roles = request.roles(in_file)
    if not request.trained and (
        named := [name for name in roles.attributes if name in index and name != roles.class_name]
    ):
        notify(
            f"{request.path}: the index {listing(named)} is an attribute; leave it out with ignore="
        )
    used = {*roles.attributes, *roles.kept, roles.weights}
    wanted = {old: new for old, new in zip(in_file, names, strict=True) if new in used}

    def read() -> Iterator[Any]:
        with _reading(request.path) as file:
            for batch in file.iter_batches(request.chunk_rows or 1_000_000, columns=list(wanted)):
                yield _pyarrow()[0].table(
                    batch.columns, [wanted[name] for name in batch.schema.names]
                )

    held = [] if request.chunk_rows else list(read())
    header = request.header(relation_name(request.path), map(Attribute, roles.attributes), roles)
    if not request.trained:
        with about(request.path):
            header = header.replacing(_survey(held or read(), roles, header))

    def chunks() -> Iterator[Dataset]:
        for table in held or read():
            frame = table.drop_columns(list(roles.kept)).to_pandas(date_as_object=False)
            rows = rows_under(header, frame, roles, request)
            kept = {name: np.fromiter(table[name].to_pylist(), object) for name in roles.kept}
            yield replace(rows, columns=rows.columns | kept)

    return Source(header, chunks, tuple(Attribute(name, "string") for name in roles.kept))


@contextmanager
def _reading(path: FilePath) -> Iterator[Any]:
    arrow, parquet = _pyarrow()
    with open_binary(path) as stream:
        try:
            yield parquet.ParquetFile(stream)
        except (arrow.ArrowException, OSError) as error:
            raise InputError(f"{path} is damaged, or is not Parquet ({error})") from None


def _survey(tables: Iterable[Any], roles: Roles, header: Header) -> Iterator[Attribute]:
    """The attributes that are not numeric. Labels keep any declared order."""
    types, n_rows = _pyarrow()[0].types, 0
    labels: dict[str, dict[Any, None]] = {}
    dates = set()
    for table in tables:
        n_rows += len(table)
        for name in roles.attributes:
            column, is_class = table[name], name == roles.class_name
            kind = _kind(name, column, types, name in roles.nominal)
            if kind == "date":
                dates.add(name)
            elif kind == "nominal" or (is_class and len(labels.get(name, ())) <= MAX_CLASSES):
                declared = types.is_dictionary(column.type)
                values = column.combine_chunks().dictionary if declared else column.unique()
                labels.setdefault(name, {}).update(
                    dict.fromkeys(values.drop_null().to_pandas().dropna())
                )
    for name, found in labels.items():
        values = list(found)
        if values and not any(isinstance(value, str) for value in values):
            values.sort()
            if (
                name not in roles.nominal
                and name == roles.class_name
                and (len(values) > MAX_CLASSES or looks_continuous(np.array(values, float), n_rows))
            ):
                continue
        yield nominal(name, values, header.marks(name))
    yield from (Attribute(name, "date", date_format=f"{ISO_FORMAT}.SSS") for name in dates)


def _kind(name: str, column: Any, types: Any, is_declared_nominal: bool) -> str:
    kind = column.type
    if types.is_nested(kind) or "binary" in str(kind) or types.is_duration(kind):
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
    return "numeric" if is_number or types.is_null(kind) else "nominal"


def write_parquet(
    path: FilePath, header: Header, chunks: Iterable[Dataset], comments: Sequence[str] = ()
) -> None:
    arrow, parquet = _pyarrow()
    with replacing(path) as stream, ExitStack() as closing:
        writer = None
        for data in with_weight_column(path, chunks):
            table = arrow.Table.from_pandas(
                data.as_frame(data.header.attributes, parse_dates=True), preserve_index=False
            )
            # A column that is empty so far is taken as text.
            schema = arrow.schema(
                each.with_type(arrow.string()) if arrow.types.is_null(each.type) else each
                for each in table.schema
            )
            writer = writer or closing.enter_context(parquet.ParquetWriter(stream, schema))
            writer.write_table(table.cast(writer.schema))
