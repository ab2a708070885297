"""What the tables say of a game in another language."""

import json
from pathlib import Path

from typer.testing import CliRunner

from ludex.cli import app

MASKS = "what,English,translation\nname,Wolf,Wilk\nname,Crow,Wrona\nword,fame,sława\n"


def play(*arguments, typed):
    result = CliRunner().invoke(app, ["play", *arguments], "".join(f"{x}\n" for x in typed))
    return result.exit_code, result.output


def test_moves_are_typed_in_either_language_and_saved_in_that_of_the_rules(folder):
    typed = ["1", "zbuduj przedmieścia (1, 0)", "7", "build Suburbs (1, 1)", "why Dochód"]
    status, said = play("suburbia", "--seed", "1", "--language", "pl", typed=typed)
    assert status == 0
    for words in ("Rynek Nieruchomości:", "Gracz 1 buduje kafelek „Przedmieścia”.", "+2 Populacji"):
        assert words in said
    assert "Pieniądze, które pobierasz w każdej turze." in said
    history = json.dumps(json.loads(Path("suburbia.save.json").read_text())["game"]["history"])
    assert history.count("Suburbs") >= 2
    assert "Przedmie" not in history
    assert "Player 1 builds the Suburbs." in play("suburbia", typed=[])[1]


def test_a_translated_name_is_as_secret_as_its_own(serve):
    served = serve("suburbia", language="pl", players=2)
    served.change("move", index=0).raise_for_status()
    game = served.state.session.game
    hidden = served.state.session.language.name(game.value("first(P2.secret).name"))
    sent = served.table()["game"]
    del sent["glossary"]
    assert hidden not in json.dumps(sent, ensure_ascii=False)
    assert "Gracz 2 wybiera: ukryty element (Cel)." in [each["heading"] for each in sent["news"]]


def test_the_page_follows_a_translation_as_it_is_saved(folder, serve):
    sheet = folder / "masks.pl.csv"
    sheet.write_text(MASKS, encoding="utf-8")
    served = serve("masks.rules", language="pl")
    assert served.table()["game"]["view"]["sides"][0]["tracks"][0]["name"] == "sława"
    sheet.write_text(MASKS.replace("sława", "rozgłos"), encoding="utf-8")
    assert served.table()["game"]["view"]["sides"][0]["tracks"][0]["name"] == "rozgłos"
    sheet.write_text(MASKS + "phrase,{n} fame,sława\n", encoding="utf-8")
    assert [each["code"] for each in served.table()["mistakes"]] == ["bad-translation"]


def test_no_game_is_started_in_a_language_that_it_lacks(folder):
    assert play("masks.rules", "--language", "de", typed=[])[0] == 2
    assert list(folder.glob("*.save.json")) == []


def test_the_editors_preview_is_the_printed_face_in_the_tables_language(folder, serve):
    (folder / "masks.pl.csv").write_text(MASKS, encoding="utf-8")
    served = serve("masks.rules", language="pl")
    text = (folder / "masks.rules").read_text("utf-8")
    line = text[: text.index('"Wolf"')].count("\n") + 1
    face = served.call("face", name="masks.rules", text=text, line=line - 1)
    assert ">Wilk</text>" in face["svg"]
