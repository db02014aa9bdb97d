"""The models: each checks its input, then calls the formulas and the numerics.

A topic with several files has a folder, named as its formulas are; ``ols`` is least squares.
Beside the folders are the one-file models, and what several topics share.
"""
