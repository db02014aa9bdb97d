"""Grading, beside stock nbgrader. Run: python -m benchmarks.grading --help"""
