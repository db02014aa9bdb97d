"""Grading a whole class: what changed, marking it in parallel, and storing the results."""
