"""The course's data sets, and the reader for a student's own spreadsheet."""
