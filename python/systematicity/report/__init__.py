"""The HTML page of a study or a survey, and the files beside it."""

from ._write import check_folder, write_report

__all__ = ["check_folder", "write_report"]
