"""Readers of word lists. Each gives a `Table` of text."""
