"""The HTML page of a study or a survey, and the files beside it."""
