"""The HTML page of a study, a survey or a search for associations, and the files beside it."""

from ._write import FILE_NAMES, Reported, check_folder, write_report

__all__ = ["FILE_NAMES", "Reported", "check_folder", "write_report"]
