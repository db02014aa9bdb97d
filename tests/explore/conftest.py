import pytest


@pytest.fixture
def at():
    """``at(explore.coverage, n=4)`` is a new explorer with these controls set."""

    def opened(make, **settings):
        widget = make()
        for name, value in settings.items():
            widget.controls[name].value = value
        return widget

    return opened
