"""Put a few lines to an exercise's check, among the names that its notebook has by then."""

from functools import cache

import betahat as bh
from benchmarks.trust.beginners import define
from benchmarks.trust.model_answers import model_answers
from betahat.exercises import find
from betahat.notebooks.chapters import installed_course


@cache
def solved(topic):
    """By name, each exercise with its model answer and the notebook's names at that point."""
    (chapter,) = (each for each in installed_course().chapters() if each[3:] == topic)
    return {x.name: (x, source, dict(names)) for x, source, names in model_answers(chapter)}


def notebook_at(name):
    return solved(name.partition(".")[0])[name][2]


def check(name, *lines, before=""):
    exercise = find(name)
    source = "\n    ".join([f"{before}\ndef {exercise.label}({exercise.arguments}):", *lines])
    return bh.evaluate(name, define(source.strip(), notebook_at(name))[exercise.label])
