"""Show a fitted estimator's tree: in Matplotlib's axes, or in a notebook."""

from typing import TYPE_CHECKING, Any

from sklearn.exceptions import NotFittedError
from sklearn.utils import estimator_html_repr

from pyweka_lpdisc.display.figures import given_or_new
from pyweka_lpdisc.display.pages import image_html
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.trees.picture import TreePicture
from pyweka_lpdisc.trees.tree_methods import TreeMethods

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_tree(
    tree: TreeMethods,
    *,
    max_depth: int | None = None,
    node_ids: bool = False,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw a tree from left to right, with a bar in each node for the shares of the classes.

    A leaf shows its class, the probability that `predict_proba` gives, and its training rows. With
    two classes that is the probability of the event, and the leaf's colour shows it too. Text
    shrinks to fit axes that are too small.

    Parameters
    ----------
    tree : J48Classifier, DistilledJ48 or SizeSearch
        It must be fitted.
    max_depth : int, optional
        Draw only so many levels of splits. A box at the edge says how many leaves it hides.
    node_ids : bool, default=False
        Show each node's number, as `pruned` and `candidates` take it, and each leaf's own.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        Those that were drawn in.
    """
    if not isinstance(tree, TreeMethods):
        raise InputError(f"plot_tree takes a fitted J48Classifier, not {type(tree).__name__}")
    picture = TreePicture(tree._fitted().tree_for_reader, max_depth, node_ids)
    if ax is None:
        ax = given_or_new(None, picture.size)
        ax.set_position((0, 0, 1, 1))
    return picture.draw(ax)


class ShownAsTree(TreeMethods):
    """A notebook shows the picture, or the rules if that cannot be drawn.

    It comes before scikit-learn's base class, whose diagram serves for any other model.
    """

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
        return image_html(picture.figure(), f"A tree of {len(tree.leaves)} leaves")
