"""How a notebook shows a fitted tree: as its picture, or as its rules if that cannot be drawn."""

from typing import Any

from sklearn.exceptions import NotFittedError

from pyweka_lpdisc.display.figures import new_figure
from pyweka_lpdisc.display.pages import image_html
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.trees.picture import TreePicture
from pyweka_lpdisc.trees.tree_methods import TreeMethods


class ShownAsTree(TreeMethods):
    """It comes before scikit-learn's base class, whose diagram serves for any other model."""

    def _repr_mimebundle_(self, **formats: Any) -> dict[str, str]:
        usual: dict[str, str] = super()._repr_mimebundle_(**formats)  # type: ignore[misc]
        html = self._tree_html()
        return usual | {"text/html": html} if html else usual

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
