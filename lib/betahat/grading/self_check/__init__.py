"""``betahat check``: a student's own marks, from a real kernel on any system."""
