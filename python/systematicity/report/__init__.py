"""The HTML page of a study or a survey, and the files beside it."""

from ._write import FILE_NAMES, check_folder, write_report

__all__ = ["FILE_NAMES", "check_folder", "write_report"]
