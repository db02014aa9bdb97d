"""One command at a time changes a class folder."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from betahat.errors import BetahatError
from betahat.grading.class_folder import ClassFolder


@contextmanager
def alone_in(folder: ClassFolder) -> Iterator[None]:
    """The system frees the lock of a killed run, once its workers have noticed."""
    folder.own_folder.mkdir(exist_ok=True)
    try:
        held = FileLock(folder.own_folder / "lock").acquire(timeout=0.5)
    except Timeout as error:
        raise BetahatError(
            f"Another `betahat grade` or `collect` is running in {folder.root}. Wait for it to end."
        ) from error
    with held:
        yield
