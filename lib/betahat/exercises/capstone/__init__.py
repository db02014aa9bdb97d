"""The milestones of chapter 15, the capstone."""

from betahat.exercises.capstone import defence, estimate, sandwich

EXERCISES = [*estimate.EXERCISES, *sandwich.EXERCISES, *defence.EXERCISES]
