"""The lexicon, its filters and its readers."""
