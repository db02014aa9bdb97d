"""From a download to ``submitted/``."""

from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from betahat.errors import BetahatError, listing
from betahat.grading.cells.recognising import is_notebook
from betahat.grading.class_folder import ClassFolder
from betahat.grading.class_folder.hand_ins import TIMESTAMP
from betahat.grading.class_folder.lock import alone_in
from betahat.grading.class_folder.state import read_state, save_state
from betahat.grading.lms.archive import File, open_download
from betahat.grading.lms.attempts import Attempt, Attempts, attempts_folder
from betahat.grading.lms.downloads import Download, Upload, read_lms_download
from betahat.grading.lms.matching import match
from betahat.grading.lms.notebooks import Masters, unpacked
from betahat.grading.lms.people import Person, label
from betahat.grading.lms.plain import read_plain_download
from betahat.grading.lms.roster import read_roster
from betahat.grading.lms.students import enrol, identify, known_students
from betahat.grading.lms.times import local_time, utc_time, zone_called
from betahat.grading.outcome import Outcome
from betahat.grading.text import counted

_SAMPLE = 5


@dataclass(frozen=True)
class _Settings:
    timezone: str | None = None


def collect_download(
    folder: ClassFolder, chapter: str, path: Path, *, roster: Path | None, timezone: str | None
) -> Outcome:
    """Put a download's work in the class folder. A ``timezone`` is kept for later downloads."""
    for own in (folder.submitted("student", chapter), attempts_folder(folder) / "student"):
        if own.resolve().is_relative_to(path.resolve()):
            raise BetahatError(f"{path} holds this class's own files. Name the download instead.")
    settings = folder.own_folder / "collect.json"
    timezone = timezone or (read_state(settings, _Settings) or _Settings()).timezone
    run = _Run(
        folder, Masters(folder, chapter), zone_called(timezone) if timezone else None, Outcome()
    )
    listed = read_roster(roster) if roster else None
    with open_download(path) as files, ExitStack() as held:
        with folder.gradebook() as gradebook:
            known = known_students(folder, chapter, gradebook)
            everyone = [*known.values(), *(listed.people.values() if listed else [])]
            download = _sorted_out(path, files, run, everyone)
            # Only now, so that a refused download leaves no trace.
            held.enter_context(alone_in(folder))
            found = identify(download.people, known_students(folder, chapter, gradebook), listed)
            enrol(folder, chapter, gradebook, found.people)
        if run.zone:
            save_state(settings, _Settings(run.zone.key))
        for key, student in sorted(found.ids.items(), key=lambda pair: pair[1]):
            who = label(student, found.people[student])
            run.keep(student, who, list(download.uploads[key].values()))
            if doubt := found.doubts.get(student):
                run.outcome.problem("Collected under the download's own id:", f"{who} {doubt}")
    for stray in sorted(download.unmatched):
        run.outcome.problem("Not collected, since the name does not say whose it is:", stray)
    handed_in = set(folder.students(chapter)) - set(found.people)
    if listed:
        earlier = match({each: known[each] for each in handed_in}, listed.people, names=False)
        for row in sorted(set(found.absent) - set(earlier.sure.values())):
            run.outcome.note("Handed in nothing:", listed.describe(row))
    run.outcome.summary = run.summary(download)
    return run.outcome


def _sorted_out(path: Path, files: list[File], run: "_Run", everyone: list[Person]) -> Download:
    chapter = run.masters.chapter
    chapters = set(run.folder.chapters())
    ids = {value.casefold() for person in everyone for value in person.ids.values()}
    download = read_lms_download(files, chapter, ids)
    download = download or read_plain_download(files, run.masters, chapters)
    if not download.people:
        only = f", only {listing(download.unmatched)}" if download.unmatched else ""
        raise BetahatError(
            f"{path} has no student's work for {chapter}{only}. Give an LMS's download, a folder "
            "for each student, or files named STUDENT.ipynb."
        )
    uploads = [upload for each in download.uploads.values() for upload in each.values()]
    notebooks = [f for upload in uploads for f in unpacked(upload.files) if is_notebook(f.path)]
    if not any(map(run.masters.by_content, notebooks)):
        for other in sorted(chapters - {chapter}):
            if any(map(Masters(run.folder, other).by_content, notebooks[:_SAMPLE])):
                raise BetahatError(
                    f"{path} has notebooks of {other}, and none of {chapter}. Nothing was "
                    "collected. Check the chapter and the download."
                )
    return download


@dataclass
class _Run:
    folder: ClassFolder
    masters: Masters
    zone: ZoneInfo | None
    outcome: Outcome
    new: int = 0

    def keep(self, student: str, who: str, uploads: list[Upload]) -> None:
        kept = Attempts(self.folder, student, self.masters.chapter)
        earlier = list(kept.ledger.attempts)
        here = [self._keep_one(kept, who, upload) for upload in uploads]
        chosen = kept.latest(self.masters)
        for path in kept.submit(chosen):
            self.outcome.problem("New work replaced a file of yours, which is now:", str(path))
        last = kept.ledger.attempts[-1]
        if last not in here:
            self.outcome.note("The later attempt that was collected before still counts:", who)
        elif earlier and last not in earlier and not earlier[-1].is_before(last):
            self.outcome.note("Changed. With no times to go by, this download is the latest:", who)
        self._tell(who, chosen, last)

    def summary(self, download: Download) -> list[str]:
        chapter = self.masters.chapter
        lines = [
            f"{chapter}: {counted(len(download.people), 'student')} from {download.source}, "
            f"with {counted(self.new, 'new attempt')}.",
            f"The latest work is in {self.folder.submitted('STUDENT', chapter)}, and every "
            f"attempt in {attempts_folder(self.folder)}.",
        ]
        times = [time for each in download.uploads.values() for time in each if time]
        if any(map(local_time, times)):
            zone = self.zone or f"this computer's time zone ({datetime.now().astimezone():%Z})"
            lines.append(f"Times were read in {zone}. To change that, collect with --timezone.")
        elif not times:
            lines.append("The download has no times, so no late penalty comes from it.")
        return lines

    def _keep_one(self, kept: Attempts, who: str, upload: Upload) -> Attempt:
        time = utc_time(upload.time, self.zone)
        if upload.time and not time:
            heading = f"The time cannot be read. Check the latest attempt, and write {TIMESTAMP}:"
            self.outcome.problem(heading, f"{who}: {upload.time}")
        if upload.late:
            heading = "Marked late, with no time, so any penalty is for you or the LMS to apply:"
            self.outcome.note(heading, who)
        if (attempt := kept.find(upload)) is None:
            self.new += 1
            return kept.add(upload, time, self.masters)
        if self.zone:
            kept.set_time(attempt, time)
        return attempt

    def _tell(self, who: str, chosen: dict[str, Attempt], last: Attempt) -> None:
        notebooks = list(filter(is_notebook, chosen))
        if not notebooks:
            files = ", ".join(sorted(chosen.keys() - {TIMESTAMP})) or "an empty zip"
            self.outcome.problem("Handed in no notebook:", f"{who}: {files}")
        elif zips := [path for path in chosen if path.lower().endswith(".zip")]:
            self.outcome.problem("A damaged or locked zip was kept as it is:", f"{who}: {zips[0]}")
        if carried := [path for path in notebooks if chosen[path] is not last]:
            tell = self.outcome.problem if last.unknown_notebooks else self.outcome.note
            heading = "Taken from an earlier attempt, since the latest has no sound copy:"
            tell(heading, f"{who}: {', '.join(carried)}")
