"""Open Weka's Explorer, with a table that we have read."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.files.arff import write_arff
from pyweka_lpdisc.files.paths import FilePath
from pyweka_lpdisc.files.source import Request
from pyweka_lpdisc.options import ReadOptions
from pyweka_lpdisc.reading import open_source
from pyweka_lpdisc.weka.desktop import explorer_command, run_explorer


def open_explorer(path: FilePath | None = None, **options: Any) -> int:
    """Open Weka's Explorer with our filter and our tree in its lists, and wait until it closes.

    Parameters
    ----------
    path : str or path, optional
        A table to open, in any format that `read_dataset` reads.
    **options
        The keywords of `read_dataset`.

    Returns
    -------
    int
        Java's exit status.
    """
    reading = ReadOptions(**options)
    reading.require_no_keep("open_explorer")
    if path is None and options:
        raise InputError("the options for reading a table need a table to open")
    command = explorer_command()
    if path is None:
        return run_explorer(command)
    # Weka's own CSV loader misreads much that ours does not. The Explorer expects the class last.
    data = open_source(Request(path, reading, to_learn_from=False)).whole()
    header = replace(data.header, attributes=(*data.header.features, data.header.class_attribute))
    with TemporaryDirectory() as folder:
        copy = Path(folder, "table.arff")
        write_arff(copy, header, [replace(data, header=header)])
        return run_explorer(command, copy)
