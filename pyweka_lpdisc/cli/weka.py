"""Commands for working inside Weka."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Argument

from pyweka_lpdisc.cli.options import Reading, Target


def gui(
    reading: Reading,
    source: Annotated[Path | None, Argument(metavar="[FILE]", help="A table to open.")] = None,
) -> int:
    """Open Weka's Explorer, with our filter and our tree in its lists."""
    from pyweka_lpdisc.bridge.explorer import explorer_command, run_explorer
    from pyweka_lpdisc.formats.files import relation_name
    from pyweka_lpdisc.jobs.discretizing import copy_for_weka

    command = explorer_command()
    with TemporaryDirectory() as folder:
        if source is not None:  # Weka's own CSV loader misreads much that ours does not
            command.append(str(Path(folder, f"{relation_name(source)}.arff")))
            copy_for_weka(source, command[-1], reading.options())
        return run_explorer(command)


def weka_package(target: Target) -> None:
    """Write the zip that an installed Weka's package manager takes."""
    from pyweka_lpdisc.bridge.package import write_package

    write_package(target)


def classpath() -> None:
    """Print the class path that plain Java needs to run our classes."""
    from pyweka_lpdisc.bridge.classpath import jars

    print(os.pathsep.join(jars()))
