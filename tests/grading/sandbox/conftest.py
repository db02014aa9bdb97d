from contextlib import ExitStack

import pytest

from betahat.grading.sandbox import Sandbox


@pytest.fixture(scope="session")
def class_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    (folder / "secret").write_text("the secret")
    return folder


@pytest.fixture(scope="session")
def small_sandbox(class_folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOME_TOKEN", "not for students")
        sandbox = Sandbox(hidden=[class_folder], megabytes=200)
    with sandbox:
        yield sandbox


@pytest.fixture
def start(small_sandbox):
    """Opens sessions that close with the test."""
    with ExitStack() as stack:

        def open_session(files=None, environment=None, **options):
            options = {"seconds": 20, "hung": set(), "keep_outputs": True} | options
            return stack.enter_context(
                small_sandbox.session(files or {}, environment or {}, **options)
            )

        yield open_session


@pytest.fixture
def session(start):
    return start()
