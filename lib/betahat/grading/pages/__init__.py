"""The pages that people read: feedback for a student, and the report on a class."""
