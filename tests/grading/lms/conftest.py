import pytest
from lms_class import Classroom


@pytest.fixture
def room(tmp_path, tmp_path_factory):
    return Classroom.fresh(tmp_path, tmp_path_factory)
