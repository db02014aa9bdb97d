"""The course as static pages: the notebooks run, the manual and the API, set by Sphinx."""
