"""The commands of docs/instructors.md, run in a shell in the order in which they stand."""

import os
import re
import subprocess
import sysconfig
from pathlib import Path
from zipfile import ZipFile

from class_work import Work

from betahat.grading.class_folder import open_class_folder

GUIDE = Path(__file__).parents[1] / "docs/instructors.md"
GRADEBOOK = """\
Student,ID,SIS Login ID,01_slr (7001)
    Points Possible,,,43.00
"Okafor, Ada",4101,aokafor,{}
"Lindqvist, Bo",4102,blindqvist,{}
"""


def download_from_canvas(root):
    """Ada is right throughout. Bo's `sxy`, worth 2 points, is not, and he leaves out a notebook."""
    folder = open_class_folder(root)
    with ZipFile(root / "submissions.zip", "w") as download:
        for name in ("1_line", "2_uncertainty", "3_prediction"):
            work = Work(folder, "01_slr", name)
            download.writestr(f"okaforada_4101_88001_{work.file}", work.saved())
        work = Work(folder, "01_slr", "1_line")
        work["slr-sxy"].source = work["slr-sxy"].source.replace("np.sum", "np.mean")
        download.writestr("lindqvistbo_4102_88002_homework-1.ipynb", work.saved())
    (root / "lms.csv").write_text(GRADEBOOK.format("", ""))


def test_the_week_goes_from_an_empty_folder_to_marks_in_the_lms(tmp_path):
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    first, *week = re.findall(r"```sh\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)

    def run(commands, folder):
        environment = {**os.environ, "PATH": path}
        subprocess.run(["sh", "-ec", commands], cwd=folder, env=environment, check=True)

    run(first, tmp_path)
    root = tmp_path / "regression"
    download_from_canvas(root)
    for commands in week:
        run(commands, root)
    # Ada's written answer, worth 4, has yet to be marked. The first notebook is worth 14.
    assert (root / "marks.csv").read_text() == GRADEBOOK.format(39, 12)
    for page in ("feedback/4102/01_slr/1_line.html", "reports/01_slr.html"):
        assert "divided by n" in (root / page).read_text(encoding="utf-8")
