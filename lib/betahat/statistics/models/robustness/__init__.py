"""Fits that resist outliers: M-estimates, LAD and LMS."""
