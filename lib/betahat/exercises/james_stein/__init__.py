"""The exercises of chapter 13, James–Stein shrinkage."""

from betahat.exercises.james_stein import estimator, promise, risk, season

EXERCISES = [*risk.EXERCISES, *estimator.EXERCISES, *season.EXERCISES, *promise.EXERCISES]
