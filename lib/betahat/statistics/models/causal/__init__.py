"""Instruments, difference in differences, and matching."""
