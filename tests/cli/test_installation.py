import json
from importlib.metadata import PathDistribution

import pytest

from betahat.cli.installation import command_to_add


@pytest.mark.parametrize(
    ("origin", "requirement"),
    [
        ({"url": "file:///my%20files/b.whl", "archive_info": {}}, '"/my files/b.whl[lab]"'),
        ({"url": "file:///clone", "dir_info": {}}, '"/clone[lab]"'),
        ({"url": "file:///clone", "dir_info": {"editable": True}}, '-e "/clone[lab]"'),
        (
            {"url": "https://example.org/b", "vcs_info": {"vcs": "git", "commit_id": "c0ffee"}},
            '"betahat[lab] @ git+https://example.org/b@c0ffee"',
        ),
        (
            {"url": "https://example.org/b.whl", "archive_info": {}},
            '"betahat[lab] @ https://example.org/b.whl"',
        ),
        (
            {"url": "file:///clone", "vcs_info": {"vcs": "git", "commit_id": "c0ffee"}},
            '"betahat[lab] @ git+file://localhost/clone@c0ffee"',
        ),
        (None, '".[lab]" (in your copy of the repository)'),
    ],
)
def test_an_extra_comes_from_where_betahat_came_from(tmp_path, monkeypatch, origin, requirement):
    if origin:
        (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    found = [PathDistribution(tmp_path)]
    monkeypatch.setattr("betahat.cli.installation.distributions", lambda name: found)
    monkeypatch.setattr("sys.executable", "/my env/python")
    assert command_to_add("lab") == f'"/my env/python" -m pip install {requirement}'
