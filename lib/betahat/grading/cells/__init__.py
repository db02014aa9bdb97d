"""Which of a student's cells is which of the master's, and what each needs. Nothing is run."""
