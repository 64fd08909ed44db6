"""Questions with fresh numbers: at the start of a lesson, on the practice page and in exams."""
