"""Provably optimal intervals for classification, and J48 trees that use them in Weka.

`__init__.pyi` lists the public names. The modules behind them may change.
"""

# This comes first, since in a fork every import before it may collect garbage, and so call Java.
from pyweka_lpdisc.weka import forks as _forks  # noqa: F401

# isort: split
import lazy_loader

__version__ = "0.5.0"

# scikit-learn alone takes a second to import, and most commands never need it.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
