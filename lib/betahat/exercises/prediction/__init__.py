"""The exercises of chapter 07, judging predictions."""

from betahat.exercises.prediction import cross_validation, leakage, measures, validation

EXERCISES = [
    *measures.EXERCISES,
    *validation.EXERCISES,
    *cross_validation.EXERCISES,
    *leakage.EXERCISES,
]
