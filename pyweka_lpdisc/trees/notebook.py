"""How a notebook shows a fitted tree: as its picture, or as its rules if that cannot be drawn."""

from typing import Any

from sklearn.exceptions import NotFittedError
from sklearn.utils import estimator_html_repr

from pyweka_lpdisc.display.figures import new_figure
from pyweka_lpdisc.display.pages import image_html
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.trees.picture import TreePicture
from pyweka_lpdisc.trees.tree_methods import TreeMethods


class ShownAsTree(TreeMethods):
    """It comes before scikit-learn's base class, whose diagram serves for any other model."""

    def _repr_mimebundle_(self, **formats: Any) -> dict[str, str]:
        usual: dict[str, str] = super()._repr_mimebundle_(**formats)  # type: ignore[misc]
        return usual | {"text/html": self._repr_html_()} if "text/html" in usual else usual

    def _repr_html_(self) -> str:
        return self._tree_html() or str(estimator_html_repr(self))

    def _tree_html(self) -> str | None:
        try:
            tree = self._fitted().tree_for_reader
        except (NotFittedError, InputError):
            return None
        try:
            picture = TreePicture(tree, max_depth=None)
        except InputError:  # It has too many leaves, or Matplotlib is not installed.
            return self.rules().to_html(max_rows=60)
        figure = new_figure(picture.size)
        picture.fill(figure)
        return image_html(figure, f"A tree of {len(tree.leaves)} leaves")
