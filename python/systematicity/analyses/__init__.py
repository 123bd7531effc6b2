"""One module or folder for each question asked of a lexicon."""

import lazy_loader

# Names load on first use, so that one analysis does not import the others.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
