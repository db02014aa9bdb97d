import re

from betahat import exercises
from betahat.grading.pages.outline import outline_of
from betahat.notebooks.cells import Cell, read_cells
from betahat.notebooks.chapters import installed_course


def text(source, *tags):
    return Cell("markdown", source, tags=tags)


def answer(name):
    return Cell("code", "", grade_id=name, is_answer=True)


def check(name):
    return Cell("code", "assert secret", grade_id=name, is_graded=True, points=1)


def test_a_question_starts_at_its_heading():
    cell = text("# Sums\n\nTheory.\n\n### Part A\n\nAdd.\n\n```\n# not a heading\n```")
    outline = outline_of((cell, Cell("code", "print(1)"), answer("a"), check("t")))
    question = outline.questions["t"]
    assert (outline.title, question.title, question.section.title) == ("Sums", "Part A", "Sums")
    assert question.html == "<p>Add.</p>\n<pre><code># not a heading\n</code></pre>\n"


def test_without_headings_a_question_starts_after_the_previous_one():
    cells = [
        text("Add."),
        answer("a"),
        text("It gives 3."),
        check("s"),
        text("Halve."),
        answer("b"),
    ]
    outline = outline_of((*cells, check("t")))
    assert [question.passages for question in outline.questions.values()] == [["Add."], ["Halve."]]
    assert outline.name_of("t", "halve") == "halve"


def test_a_long_run_of_text_is_not_all_question():
    outline = outline_of((text("Theory. " * 500), text("Add."), answer("a"), check("t")))
    assert outline.questions["t"].passages == ["Add."]


def test_tests_in_a_row_share_the_question_of_all_their_answers():
    cells = (text("## Q"), answer("a"), text("Then."), answer("b"), check("s"), check("t"))
    outline = outline_of(cells)
    assert outline.questions["s"] is outline.questions["t"]
    assert outline.questions["s"].answer_ids == ["a", "b"]
    assert (outline.name_of("t", "t"), outline.name_of("t", "t", apart=True)) == ("Q", "Q · t")


def test_a_task_is_its_own_question():
    task = Cell("markdown", "### Plot\n\nDraw it.", grade_id="plot", is_task=True, points=2)
    question = outline_of((task,)).questions["plot"]
    assert (question.title, question.html) == ("Plot", "<p>Draw it.</p>\n")


def test_a_trap_is_taught_where_most_of_its_text_is():
    cell = text("So much for that.\n\n## Cancelling\n\nCentre first, and only then square.", "trap")
    outline = outline_of((text("## Sums"), cell))
    assert outline.teaching("trap").title == "Cancelling"
    assert outline.teaching("another") is None


def test_the_course_has_a_question_for_every_graded_cell_and_a_section_for_every_trap():
    course, outlines = installed_course(), []
    for master in course.masters():
        cells = tuple(read_cells(course.student_notebook(master)))
        outlines.append(outline_of(cells))
        for cell in cells:
            if cell.is_graded:
                question = outlines[-1].questions[cell.grade_id]
                assert re.match(r"Exercise \d|Milestone \d|The report", question.title)
                assert question.passages and question.section.title
                assert question.answer_ids == [cell.grade_id.removesuffix("-check")]
    declared = [getattr(each, "mistakes", ()) for each in exercises.catalogue().values()]
    traps = {mistake.trap for mistakes in declared for mistake in mistakes} - {None}
    assert [trap for trap in traps if not any(each.teaching(trap) for each in outlines)] == []
