"""The open run. It holds no secret until its last cell has run, so its outputs can be shown."""

from dataclasses import replace

from betahat.grading.marking.attempts import Attempt
from betahat.grading.marking.trials import Trial
from betahat.grading.sandbox import Session


def open_run(trial: Trial) -> set[int]:
    """Fill in the trial's runs and attempts. Returns the tests that need a closed run."""
    with trial.session(keep_outputs=True) as session:
        for place, placed in trial.steps():
            if placed.cell.is_test:
                assert placed.origin is not None
                trial.attempts[placed.origin] = _public_part(trial, session, placed.origin)
            else:
                trial.runs[place] = trial.run_cell(session, placed)
        # Nothing more is shown from here on, so hidden inputs can go in.
        return {index for index in trial.attempts if not _is_settled(trial, session, index)}


def _public_part(trial: Trial, session: Session, index: int) -> Attempt:
    test = trial.test(index)
    attempt = trial.run_plain(session, index, test.visible)
    for check in test.checks:
        if not attempt.passed:
            break
        checked = trial.run_check(session, index, check, hidden=False)
        attempt = replace(checked, earned=min(checked.earned, attempt.earned))
    return attempt


def _is_settled(trial: Trial, session: Session, index: int) -> bool:
    """A failure here is not final, since a later cell may have reused the answer's name."""
    test = trial.test(index)
    if test.has_hidden_code:
        return False
    return not trial.attempts[index].passed or all(
        trial.run_check(session, index, check, hidden=True).passed for check in test.hidden_checks
    )
