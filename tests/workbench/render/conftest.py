import pytest

from ludex.workbench.render.text import fonts, shaping


def forget_fonts():
    for function in (fonts._ranked, fonts.font_for, shaping.runs_of):
        function.cache_clear()


@pytest.fixture(autouse=True)
def font_folder(tmp_path, monkeypatch):
    """The only installed fonts are those that a test puts here, whatever the machine has."""
    folder = tmp_path / "fonts"
    folder.mkdir()
    monkeypatch.setenv("LUDEX_FONTS", str(folder))
    forget_fonts()
    yield folder
    forget_fonts()


@pytest.fixture
def machines_fonts(monkeypatch):
    monkeypatch.delenv("LUDEX_FONTS")
    forget_fonts()
