"""One module for each question asked of a lexicon."""
