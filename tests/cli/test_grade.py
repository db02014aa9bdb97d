from pathlib import Path

from betahat.cli.grade import _outcome
from betahat.grading.batch.summary import Summary


def test_from_a_new_class_to_marks_and_a_list_of_problems(betahat, tmp_path):
    root = tmp_path / "class"
    betahat("init", root, "--chapters", "01_sums")
    blank = (root / "release/01_sums/sums.ipynb").read_bytes()
    for student, work in [("ada", blank), ("[red]bob\x1b[2J", b"{")]:
        (root / "submitted" / student / "01_sums").mkdir(parents=True)
        (root / "submitted" / student / "01_sums/sums.ipynb").write_bytes(work)
    result = betahat("grade", "01_sums", "--course", root)
    assert result.exit_code == 1
    assert "2 handed in. 1 graded, 0 unchanged." in result.output
    assert "  [red]bob [2J: sums.ipynb is damaged" in result.output
    assert (root / "feedback/ada/01_sums/sums.html").exists()


def test_notes_and_unmarked_answers_need_no_attention():
    quiet = Summary(1, to_mark=3, notes={"ada": ["a note"]})
    assert not _outcome("week", quiet, Path()).problems
    flagged = _outcome("week", Summary(1, to_mark_again={"ada": ["why"]}), Path())
    assert list(flagged.problems.values()) == [["ada: why"]]


def test_a_timeout_must_be_positive(betahat):
    result = betahat("grade", "01_sums", "--timeout", "0")
    assert result.exit_code == 1
    assert "--timeout is 0" in result.output


def test_a_folder_whose_name_cannot_be_decoded_is_named(betahat, tmp_path):
    betahat("init", tmp_path / "class", "--chapters", "01_sums")
    (tmp_path / "class/submitted/zo\udceb/01_sums").mkdir(parents=True)
    result = betahat("grade", "01_sums", "--course", tmp_path / "class")
    assert result.exit_code == 1
    assert "submitted/zo  is not in this system's encoding" in result.stderr
