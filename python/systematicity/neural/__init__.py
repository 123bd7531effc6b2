"""Phone-level language models. Only this package imports torch, and only when it trains."""

import lazy_loader

# PyTorch loads only with the names that need it.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
