"""Cross-validation of least squares."""
