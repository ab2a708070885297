"""What a friend gets with an expansion: its credits, its rules and a key."""

import re
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image
from running import LANTERNS, ludex, ludex_json, write

WINTER = """use suburbia
expansion "Winter" { author: "A. Designer", version: "0.3", note: "Best with three." }
# How hard the winter is.
setting frost: number = 2 { max: 7 }
# Your stored fuel.
track fuel { start: 41, min: 0 }
icon fuel { shape: "log" }
zone shed { holds: tile, owner: player }
value heating = 13 * frost
on set_up: for player in players: player.money +17
on turn_end: fuel -heating
action chop in turn { fuel +19 }
change track money { start: 23 }
change kind tile { on turn_start: fuel +29 }
remove goal "Miser"
tile "Wood Store" { stack: A, copies: 16, cost: 4
  on built: fuel +3 }
"""
CREDIT = "Winter, version 0.3, by A. Designer"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pages(text, *arguments):
    write("mine.rules", text)
    assert ludex("print", "mine.rules", "-o", "out.pdf", *arguments)[0] == 0
    document = pypdfium2.PdfDocument(Path("out.pdf").read_bytes())
    return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


def test_every_sheet_and_the_report_say_whose_it_is():
    assert [CREDIT in page for page in pages(WINTER)] == [True] * 3
    assert CREDIT in ludex("print", "mine.rules", "-o", "out.svg")[1]
    report = ludex_json("print", "mine.rules", "-o", "out.pdf")[1]
    assert report["expansions"] == [{"name": "Winter", "author": "A. Designer", "version": "0.3"}]


def test_a_play_tests_report_says_whose_it_is():
    write("mine.rules", LANTERNS + WINTER.splitlines()[1])
    quick = ("--games", "2", "--bots", "random", "--engine", "interpreter", "--jobs", "1")
    assert CREDIT in ludex("simulate", "mine.rules", *quick, "--report", "out.html")[1]
    assert CREDIT in Path("out.html").read_text("utf-8")


def test_a_deck_sheet_has_its_credits_in_a_place_that_is_never_dealt():
    write("mine.rules", WINTER.replace("copies: 16", "copies: 2"))
    faces, _ = ludex_json("print", "mine.rules", "-o", "out.png")[1]["files"]
    assert (faces["width"], faces["height"], faces["number"]) == (2, 2, 2)
    sheet = Image.open("out.png")
    third = sheet.crop((0, sheet.height // 2, sheet.width // 2, sheet.height)).convert("L")
    assert third.getpixel((3, 3)) == 255 and third.getextrema()[0] < 60


def test_the_last_page_has_every_rule_that_stands_on_no_component():
    page = pages(WINTER)[-1]
    words = ("Best with three.", "How hard the winter is.", "Your stored fuel.", "Shed", "Miser")
    figures = ("7", "41", "13", "17", "19", "23", "29")
    assert [each for each in (*words, *figures) if each not in page] == []
    assert "Wood Store" not in page and "red line" not in page


def test_what_is_changed_for_a_whole_kind_is_on_the_page_of_rules():
    change = "needs: condition = money >= 37\n# Paid to the city.\nrent: number = 43"
    [page] = pages(
        f"use suburbia\nchange kind tile {{\n{change}\nprint_size: list of number = 54 }}"
    )
    assert all(each in page for each in ("37", "Paid to the city.", "43")) and "54" not in page


def test_what_a_kind_gives_all_its_pieces_unseen_is_on_the_page_of_rules():
    kind = "kind relic {\nneeds: condition = coins >= 37\ncounter wear = 43\n}"
    printed = " ".join(pages(f'use duel\n{kind}\nrelic "Urn" {{}}'))
    assert "37" in printed and "43" in printed


def test_a_version_in_words_is_translated():
    assert "edition" not in " ".join(
        pages("use suburbia.inc", "--name", "Cemetery", "--language", "pl")
    )


def test_an_author_whose_letters_no_font_has_gets_a_warning():
    write("mine.rules", WINTER.replace("A. Designer", "長城"))
    [warning] = ludex_json("print", "mine.rules", "-o", "out.pdf")[1]["diagnostics"]
    assert warning["code"] == "missing-font" and "長" in warning["message"]


def test_a_line_of_the_key_is_not_cut_short_without_a_warning():
    write("mine.rules", WINTER + f'icon fuel {{ shape: "log", means: "{"Dry wood. " * 50}" }}')
    [warning] = ludex_json("print", "mine.rules", "-o", "out.pdf")[1]["diagnostics"]
    assert warning["code"] == "does-not-fit" and '"fuel"' in warning["message"]


def test_a_rule_with_no_plain_sentence_needs_a_comment():
    rule = "on turn_end: money +(income + 1) * (reputation + 2) / (population % 7 + 3)"
    write("mine.rules", f"use suburbia\n{rule}")
    [warning] = ludex_json("print", "mine.rules", "-o", "out.pdf")[1]["diagnostics"]
    assert (warning["code"], warning["line"]) == ("needs-text", 2)
    [page] = pages(f"use suburbia\n# Collect the rates.\n{rule}")
    assert "Collect the rates." in page and "7" not in page


def test_the_key_has_the_icons_that_were_printed_and_no_others():
    key = pages(WINTER)[-1].partition("Key to the icons")[2]
    assert "Fuel: Your stored fuel." in key and "Cost" in key
    assert "Reputation" not in key and "airport" not in key


def test_the_rules_can_be_left_out_or_be_all_that_there_is():
    assert len(pages(WINTER, "--no-rules")) == 2
    [page] = pages("use suburbia\nchange track money { start: 23 }")
    assert "23" in page
    assert ludex("print", "mine.rules", "-o", "out.pdf", "--no-rules")[0] == 1
    assert ludex("print", "mine.rules", "-o", "out.png")[0] == 1


def test_long_rules_go_on_over_the_page_and_lose_no_word():
    comment = "".join(f"# {' '.join(f'w{n}x{k}' for k in range(12))}\n" for n in range(120))
    printed = pages(f"use suburbia\n{comment}track fuel")
    assert len(printed) > 1
    assert set(comment.split()) - {"#"} <= set(" ".join(printed).split())


def test_a_shipped_note_is_on_the_last_page():
    *faces, last = pages("use suburbia.inc", "--name", "Cemetery")
    assert "unofficial source" in last and "unofficial source" not in " ".join(faces)


def test_no_english_word_is_left_on_a_polish_printing():
    arguments = ("--name", "Palace", "--name", "Builders Guild", "--name", "Decision 6", "--backs")
    english, polish = (
        set(re.findall(r"[a-z]{4,}", " ".join(pages("use duel.solo", *arguments, *more)).lower()))
        for more in ([], ["--language", "pl"])
    )
    assert len(english) > 30
    assert english & polish <= {"solo", "repos", "production", "symbol"}
