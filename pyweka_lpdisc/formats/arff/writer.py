"""Write ARFF. Numbers keep every digit and any text survives."""

from collections.abc import Iterable, Iterator
from itertools import chain

from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.data.header import Attribute, Header
from pyweka_lpdisc.data.labels import number_text
from pyweka_lpdisc.formats.arff.syntax import quote
from pyweka_lpdisc.formats.cells import text_rows
from pyweka_lpdisc.formats.files import FilePath
from pyweka_lpdisc.formats.outputs import write_text


def write_arff(
    path: FilePath, header: Header, chunks: Iterable[Dataset], comments: Iterable[str] = ()
) -> None:
    preamble = [f"% {comment}\n" for comment in comments] + [header_text(header)]
    write_text(path, chain(preamble, chain.from_iterable(map(_data_text, chunks))))


def header_text(header: Header) -> str:
    declarations = [f"@attribute {quote(each.name)} {_type(each)}\n" for each in header.attributes]
    return f"@relation {quote(header.relation)}\n\n{''.join(declarations)}\n@data\n"


def _type(attribute: Attribute) -> str:
    if attribute.kind == "nominal":
        return "{" + ",".join(map(quote, attribute.labels)) + "}"
    if "date" in (attribute.kind, attribute.unit):
        return f"date {quote(attribute.date_format)}"
    return attribute.kind


def _data_text(data: Dataset) -> Iterator[str]:
    for span, rows in text_rows(data, quote, missing="?"):
        lines = list(map(",".join, rows))
        if data.weights is not None:
            for row, weight in enumerate(data.weights[span].tolist()):
                if weight != 1:
                    lines[row] += f",{{{number_text(weight)}}}"
        yield "\n".join(lines) + "\n"
