"""From one student's files to their marks. Their code runs only in the sandbox."""

from dataclasses import replace

from betahat.errors import BetahatError
from betahat.grading.assignment import Assignment
from betahat.grading.cells.master import Master
from betahat.grading.cells.rebuilding import Placed, rebuild
from betahat.grading.cells.recognising import is_notebook
from betahat.grading.marking.autograded import autograded_notebook
from betahat.grading.marking.closed_run import closed_run
from betahat.grading.marking.handed_in import sort_out
from betahat.grading.marking.open_run import open_run
from betahat.grading.marking.sheet import blank_mark, marks_of, notes_on
from betahat.grading.marking.trials import Trial
from betahat.grading.marking.verdicts import Examiner
from betahat.grading.mishaps import explained
from betahat.grading.personal import OwnSample, own_sample
from betahat.grading.results import MarkedNotebook, MarkedSubmission, Status, Submission
from betahat.grading.sandbox import Sandbox

__all__ = ["mark_submission", "try_model_answers"]

_ENVIRONMENT = {"NBGRADER_EXECUTION": "autograde", "BETAHAT_SOLUTIONS": "off"}


def mark_submission(
    assignment: Assignment, submission: Submission, sandbox: Sandbox
) -> MarkedSubmission:
    """Mark each notebook that was handed in."""
    handed_in = sort_out(assignment.notebooks, submission.files)
    theirs = {name: content for name, content in submission.files.items() if not is_notebook(name)}
    files = theirs | {
        name: content
        for name, content in assignment.files.items()
        if name not in assignment.editable or name not in theirs
    }
    result = MarkedSubmission(submission.student, [], handed_in.problems)
    for master in assignment.notebooks:
        if master.name in handed_in.in_doubt:
            continue
        if master.name not in handed_in.found:
            result.notebooks.append(_not_handed_in(master))
            continue
        file, cells = handed_in.found[master.name]
        sample = own_sample(master.released, cells, submission.student, submission.aliases)
        try:
            trial = _tried(assignment, master, rebuild(master, cells), sandbox, files, sample)
        except BetahatError as error:
            result.problems.append(f"{file} was not graded: {error}")
            continue
        notes = handed_in.notes.get(master.name, []) + notes_on(trial)
        if sample and sample.problem and _failed_on_own_sample(trial):
            result.problems.append(f"{file}: {sample.problem}")
        result.notebooks.append(MarkedNotebook(master.name, file, marks_of(trial), notes))
        result.autograded[master.name] = autograded_notebook(trial)
    return result


def try_model_answers(assignment: Assignment, sandbox: Sandbox) -> None:
    """Refuse an assignment whose own answers fail in the sandbox, as everybody's would."""
    for master in assignment.notebooks:
        cells = [
            replace(cell, source=source) if cell.is_answer else cell
            for cell, source in zip(master.released, master.full, strict=True)
        ]
        sample = own_sample(master.released, cells, "model", ())
        try:
            trial = _tried(
                assignment, master, rebuild(master, cells), sandbox, assignment.files, sample
            )
            _require_passes(trial)
        except BetahatError as error:
            raise BetahatError(
                f"Nothing was graded, as the master {master.name}.ipynb itself fails: {error}\n"
                "Correct it in source/. In grading, a notebook has no network and no files but "
                "those beside it; --timeout and --memory give it more room."
            ) from error


def _tried(
    assignment: Assignment,
    master: Master,
    cells: list[Placed],
    sandbox: Sandbox,
    files: dict[str, bytes],
    sample: OwnSample | None,
) -> Trial:
    examiner = Examiner(assignment, sample.key if sample else None)
    environment = _ENVIRONMENT | (dict(sample.environment) if sample else {})
    trial = Trial(master, cells, examiner, sandbox, files, environment)
    unsettled = open_run(trial)
    upset = closed_run(trial, unsettled, with_stand_ins=True)
    closed_run(trial, upset, with_stand_ins=False)
    for place, run in trial.runs.items():
        if not cells[place].cell.is_locked:
            break
        # No code of the student's has run yet, so this is no fault of their answers.
        if run.error_name:
            raise BetahatError(f"its cell '{cells[place].cell.grade_id}' failed. {explained(run)}")
    return trial


def _failed_on_own_sample(trial: Trial) -> bool:
    return any(
        attempt.status is Status.WRONG and check.is_personal
        for index, attempt in trial.attempts.items()
        for check in trial.test(index).checks
    )


def _require_passes(trial: Trial) -> None:
    for index, attempt in trial.attempts.items():
        if not attempt.passed:
            earlier = [explained(run) for run in trial.runs.values() if run.error_name]
            causes = "\n".join([attempt.secret or attempt.message, *earlier[:1]])
            raise BetahatError(
                f"its test '{trial.master.released[index].grade_id}' gives\n{causes}"
            )


def _not_handed_in(master: Master) -> MarkedNotebook:
    graded = [index for index, cell in enumerate(master.released) if cell.is_graded or cell.is_task]
    return MarkedNotebook(master.name, None, [blank_mark(master, index) for index in graded])
