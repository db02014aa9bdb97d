"""Choosing predictors: stepwise search, best subsets and tree importance."""
