import pytest

from ludex.workbench.render.text import fonts, shaping


@pytest.fixture(autouse=True)
def font_folder(tmp_path, monkeypatch):
    """The only installed fonts are those that a test puts here, whatever the machine has."""
    folder = tmp_path / "fonts"
    folder.mkdir()
    monkeypatch.setenv("LUDEX_FONTS", str(folder))
    remembered = (fonts._ranked, fonts.font_for, shaping.runs_of)
    for function in remembered:
        function.cache_clear()
    yield folder
    for function in remembered:
        function.cache_clear()
