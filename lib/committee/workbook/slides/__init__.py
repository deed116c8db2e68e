"""Slides made from the executed chapters: ``python -m committee.workbook.slides FOLDER [CHAPTER...]``."""
