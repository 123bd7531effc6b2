"""Shows users' text as text, in a terminal, a page or a figure."""

import re

#: Controls, what XML forbids, and the overrides that reorder the text around them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """With each control character written as an escape, such as \\x1b."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def visible_json(text: str) -> str:
    """The same for a line of JSON, which then still reads as the same data."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
