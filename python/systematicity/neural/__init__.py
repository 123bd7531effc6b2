"""Phone-level language models. Only this package imports torch, and only when it trains."""
