"""What every reader is asked, and what it answers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pyweka_lpdisc.choices import UNSEEN
from pyweka_lpdisc.errors import about, require_choice, require_count
from pyweka_lpdisc.formats.files import FilePath
from pyweka_lpdisc.formats.options import ReadOptions, Roles
from pyweka_lpdisc.table.dataset import Dataset, concatenate
from pyweka_lpdisc.table.frames import require_columns
from pyweka_lpdisc.table.header import Header


@dataclass(frozen=True)
class Request:
    path: FilePath
    options: ReadOptions
    chunk_rows: int | None = None
    """With this, each pass reads the file again, so that its rows are never all in memory."""
    trained: Header | None = None
    """With this, columns are matched to it by name and labels by text. The class may be absent."""
    unseen: str = "error"

    def __post_init__(self) -> None:
        require_choice("unseen", self.unseen, UNSEEN)
        if self.chunk_rows is not None:
            require_count("the rows in a chunk", self.chunk_rows, 1)

    def roles(self, names: list[str]) -> Roles:
        with about(self.path):
            roles = self.options.roles(names, self.trained.class_name if self.trained else None)
            if self.trained:
                require_columns(roles.attributes, self.trained)
        return roles


@dataclass(frozen=True)
class Source:
    header: Header
    chunks: Callable[[], Iterator[Dataset]]
    """Starts a new pass over the rows."""

    def whole(self) -> Dataset:
        return concatenate(list(self.chunks()))
