import matplotlib
import pytest

matplotlib.use("agg")  # No test opens a window.


@pytest.fixture(autouse=True)
def folder_for_examples(request):
    """A docstring's example may write files, so it runs in an empty folder."""
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
