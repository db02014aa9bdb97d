"""Confined Python sessions for students' code.

The modules here run in the grader and trust nothing that a session sends. Those in ``inside``
run in the warm process and in the children that it forks, one for each session.
"""

from betahat.grading.sandbox.messages import CellRun
from betahat.grading.sandbox.sandbox import Sandbox
from betahat.grading.sandbox.session import Session

__all__ = ["CellRun", "Sandbox", "Session"]
