"""What every reader is asked, and what it answers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from pyweka_lpdisc.checks import require_choice, require_count
from pyweka_lpdisc.data.dataset import Dataset, concatenate
from pyweka_lpdisc.data.frames import require_columns
from pyweka_lpdisc.data.header import Attribute, Header
from pyweka_lpdisc.data.labels import folded
from pyweka_lpdisc.errors import InputError, about, listing, notify
from pyweka_lpdisc.formats.files import FilePath
from pyweka_lpdisc.formats.options import ReadOptions, Roles
from pyweka_lpdisc.options import UNSEEN


@dataclass(frozen=True)
class Request:
    path: FilePath
    options: ReadOptions
    chunk_rows: int | None = None
    """With this, each pass reads the file again, so that its rows are never all in memory."""
    trained: Header | None = None
    """With this, columns are matched to it by name and labels by text. The class may be absent."""
    unseen: str = "error"
    idle: tuple[str, ...] = ()
    """Columns that training had, but that its result does not use."""
    to_learn_from: bool = True
    numeric_target: bool = False
    """Whether the class column is to be read like any other, even if it has few values."""
    named: frozenset[str] = frozenset()
    """Columns that the options of the fit name, which are used even if they are identifiers."""
    notify: Callable[[str], None] = field(default_factory=lambda: cache(notify))
    """Says a thing once, however many passes there are."""

    def __post_init__(self) -> None:
        require_choice("unseen", self.unseen, UNSEEN)
        if self.chunk_rows is not None:
            require_count("the rows in a chunk", self.chunk_rows, 1)

    def notify_of_file(self, message: str) -> None:
        self.notify(f"{self.path}, {message}")

    def roles(self, names: list[str], unnamed: Iterable[str] = ()) -> tuple[list[str], Roles]:
        """The file's names as training spelled them, and what becomes of each."""
        trained = self.trained
        with about(self.path):
            if trained:
                names = self._respelled(trained.names, names)
            roles = self.options.roles(names, trained.class_name if trained else None)
            if trained:
                options = self.options
                if options.class_column is not None or options.nominal or options.use:
                    self.notify(
                        "class_column=, nominal= and use= do not apply: training settled it"
                    )
                require_unused(roles.kept, [each.name for each in trained.features])
                require_columns(roles.attributes, trained)
                idle = {*map(folded, (*self.idle, *trained.left_out))}
                unnamed = [*unnamed, *(name for name in names if folded(name) in idle)]
                if extra := sorted(set(roles.attributes).difference(trained.names, unnamed)):
                    notify(
                        f"{self.path}: columns that training did not have are left out: "
                        f"{listing(extra)}"
                    )
            elif len(roles.attributes) < 2 and self.to_learn_from:
                raise InputError(
                    f"it needs an attribute beside the class, but has only "
                    f"{listing(roles.attributes)}; if the separator was missed, name it with "
                    "delimiter="
                )
        return names, replace(roles, numeric_target=self.numeric_target)

    def _respelled(self, trained: list[str], given: list[str]) -> list[str]:
        """Names that differ from those of training only in letter case get its spelling."""
        absent: dict[str, list[str]] = {}
        for name in set(trained).difference(given):
            absent.setdefault(folded(name), []).append(name)
        new = sorted(set(given).difference(trained))
        found = {n: absent[folded(n)][0] for n in new if len(absent.get(folded(n), ())) == 1}
        if len(set(found.values())) < len(found):
            raise InputError(f"the columns {listing(found)} differ only in letter case; rename one")
        if found:
            self.notify(
                f"{self.path}: {listing(found)} is matched ignoring letter case and Unicode form"
            )
        return [found.get(name, name) for name in given]

    def header(self, relation: str, attributes: Iterable[Attribute], roles: Roles) -> Header:
        """That of training if there is one, and in either case with the file's missing marks."""
        if self.trained:
            return replace(self.trained, missing=(*self.trained.missing, *roles.marks))
        return Header(relation, tuple(attributes), roles.class_name, roles.marks)


@dataclass(frozen=True)
class Source:
    header: Header
    chunks: Callable[[], Iterator[Dataset]]
    """Starts a new pass over the rows."""
    kept: tuple[Attribute, ...] = ()
    """Columns that are only carried through. The chunks have them, and the header does not."""
    roles: Roles | None = None
    index: tuple[str, ...] = ()
    """The columns that the file itself calls its index."""
    declares_classes: bool = False
    """Whether the file shows that a class such as NA is meant as one."""

    def whole(self) -> Dataset:
        return concatenate(list(self.chunks()))

    def with_kept(self, output: Header) -> Header:
        require_unused([each.name for each in self.kept], output.names)
        return replace(output, attributes=(*self.kept, *output.attributes))


def require_unused(kept: Iterable[str], used: Iterable[str]) -> None:
    if both := sorted(set(kept).intersection(used)):
        raise InputError(
            f"{listing(both)} cannot be kept, because training or the output uses that name; "
            "keep a copy under another name"
        )
