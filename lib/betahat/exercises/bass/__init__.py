"""The exercises of chapter 12, the Bass diffusion model."""

from betahat.exercises.bass import curve, fitting, forecasts, hazard, peak, starting_values

EXERCISES = [
    *hazard.EXERCISES,
    *curve.EXERCISES,
    *peak.EXERCISES,
    *starting_values.EXERCISES,
    *fitting.EXERCISES,
    *forecasts.EXERCISES,
]
