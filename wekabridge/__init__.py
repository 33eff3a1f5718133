"""Classifiers for rare events, written in Python, that work inside Weka.

The public names are listed in `__init__.pyi`, where editors find them. Each loads when it is first
used, so importing this starts neither Java nor scikit-learn.
"""

import lazy_loader

from wekabridge.support.version import __version__ as __version__

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
