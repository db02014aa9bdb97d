"""Work in from a learning management system (LMS), and marks back out to it."""
