"""The workshop always opens, has a way out of any slip, and loses nothing."""

import json
from pathlib import Path

import pytest
from rewriting import rewrite

from ludex.dsl.pipeline import check_rules
from ludex.workbench.play import saves
from ludex.workbench.play.web import state

MORE = 'use "masks.rules"\nchange track fame { start: 9 }\n'


def fame(served):
    served.table()
    return served.state.session.game.value("P1.fame")


def ticked(served):
    return [file["name"] for file in served.call("files")["files"] if file["in_game"]]


def codes(served):
    return [found["code"] for found in served.table()["mistakes"]]


def new_game(served, **settings):
    seats = ["person", "random"]
    served.change("new_game", seats=seats, seed="1", settings=settings).raise_for_status()


@pytest.fixture
def served(serve):
    """With a file added that starts fame at 9, and one bow made."""
    Path("more.rules").write_text(MORE)
    served = serve("masks.rules", bots="random")
    served.call("include", name="more.rules", wanted=True)
    served.play("bow")
    served.start = fame(served)
    return served


@pytest.mark.parametrize("slip", ["strat: 9", "start: 9 / (count(players) - 2)"])
@pytest.mark.parametrize("named", [None, Path("masks.save.json")])
def test_it_opens_on_a_mistake_and_goes_on_once_that_is_mended(served, serve, slip, named):
    rewrite("more.rules", "start: 9", slip)
    again = serve("masks.rules", path=named)
    (mistake,) = again.table()["mistakes"]
    assert (mistake["file"], mistake["line"], again.table()["game"]) == ("more.rules", 2, None)
    rewrite("more.rules", slip, "start: 9")
    assert (codes(again), fame(again)) == ([], served.start)


def test_a_broken_file_can_be_unticked_and_ticked_with_no_game(served, serve):
    rewrite("more.rules", "start", "strat")
    again = serve("masks.rules")
    again.call("include", name="more.rules", wanted=False)
    assert (codes(again), fame(again)) == ([], served.start - 9)
    again.call("include", name="more.rules", wanted=True)
    assert "more.rules" in ticked(serve("masks.rules"))


@pytest.mark.parametrize("how", ["finished", "edited", "new", "damaged", "deleted", "no note"])
def test_the_designers_files_stay_in_the_game_over_a_restart(served, serve, how):
    if how in ("finished", "no note"):
        served.play("bow")
        assert served.state.session.game.over
    if how == "edited":
        rewrite("masks.rules", "action bow", "action curtsy")
    if how == "damaged":
        Path("masks.save.json").write_text("{")
    if how in ("deleted", "no note"):
        Path("masks.save.json" if how == "deleted" else ".ludex-table.json").unlink()
    again = serve("masks.rules", new=how == "new")
    assert (ticked(again), fame(again)) == (["masks.rules", "more.rules"], 9)


def test_a_page_that_has_not_seen_an_edit_may_start_a_game_but_not_move(served):
    version = served.table()["version"]
    rewrite("more.rules", "9", "19")
    served.table()
    assert served.post("undo", version=version).json()["diagnostics"][0]["code"] == "stale"
    served.call("new_game", version=version, seats=["person", "random"], seed="1", settings={})
    assert fame(served) == 19


def test_a_damaged_note_is_told_of_and_written_anew(served, serve):
    Path(".ludex-table.json").write_text("{")
    again = serve("masks.rules")
    assert ".ludex-table.json is damaged" in again.table()["notice"]
    assert ticked(again) == ["masks.rules", "more.rules"]
    assert "damaged" not in serve("masks.rules").table()["notice"]


def test_a_leader_renamed_in_play_but_not_in_its_scenario_holds_nothing_up(serve):
    served, seats = serve("duel.solo"), ["person", "automatic"]
    name = served.call("new_file", kind="leader", name="Sappho")
    served.change("new_game", seats=seats, seed="1", settings={"leader": "Sappho"})
    rewrite(name, 'leader "Sappho"', 'leader "Dido"')
    table = served.table()
    assert table["mistakes"] and not table["is_held_up"]
    assert served.state.session.game.setup.settings["leader"] == "Dido"
    assert served.call("pdf", name=name, paper="a4")["pdf"]
    served.change("new_game", seats=seats, seed="2", settings={"leader": "Dido"}).raise_for_status()
    assert serve("duel.solo", seed=None).state.session.game.setup.seed == 2
    rewrite(name, "colour", "coluor")
    assert served.table()["is_held_up"]


def test_an_edit_while_the_server_is_off_keeps_the_game_and_its_deal(served, serve):
    hand, before = str(served.state.session.game.value("P1.hand")), Path("masks.save.json")
    saved = before.read_bytes()
    rewrite("more.rules", "9 }", '19 }\nmask "Lynx" { worth: 64, copies: 30 }')
    again = serve("masks.rules")
    assert fame(again) == served.start + 10
    assert str(again.state.session.game.value("P1.hand")) == hand
    assert before.read_bytes() == saved


@pytest.mark.parametrize("luck", [None, 7, [[0, {"dealt": 7}]]])
def test_a_save_with_no_luck_is_replayed_and_one_with_bad_luck_is_left(served, serve, luck):
    data = json.loads(Path("masks.save.json").read_text())
    del data["cast"], data["luck"]
    Path("masks.save.json").write_text(json.dumps({**data, "luck": luck} if luck else data))
    rewrite("more.rules", "9", "19")
    again = serve("masks.rules")
    assert (fame(again), "damaged" in again.table()["notice"]) == (
        (19, True) if luck else (served.start + 10, False)
    )


@pytest.mark.parametrize("old", ["more.rules", "masks.rules"])
def test_a_file_renamed_outside_is_followed(served, old):
    if old == "masks.rules":
        served.call("include", name="more.rules", wanted=False)
    before = fame(served)
    Path(old).rename("better.rules")
    assert (codes(served), fame(served)) == ([], before)
    assert "better.rules" in ticked(served)
    assert "better.rules" in saves.read(served.state.session.path).targets
    new_game(served)
    served.call("pdf", name="better.rules", paper="a4")


def test_a_file_that_is_saved_while_it_is_first_read_is_read_again(served, monkeypatch):
    def overtaken(targets):
        monkeypatch.setattr(state, "check_rules", check_rules)
        checked = check_rules(targets)
        rewrite("more.rules", "9", "19")
        return checked

    served.call("include", name="more.rules", wanted=False)
    monkeypatch.setattr(state, "check_rules", overtaken)
    served.call("include", name="more.rules", wanted=True)
    assert fame(served) == served.start + 10


def test_an_older_game_follows_a_file_that_is_renamed_outside(served):
    new_game(served)
    Path("more.rules").rename("better.rules")
    served.change("open_game", name="masks.save.json").raise_for_status()
    assert (codes(served), fame(served)) == ([], served.start)


def test_a_use_line_is_offered_the_new_name_and_never_its_own(served):
    Path("masks.rules").rename("veils.rules")
    (mistake,) = served.table()["mistakes"]
    assert "veils.rules" in mistake["help"] and "more.rules" not in mistake["help"]


def test_a_files_name_may_come_back_with_its_accents_spelt_apart(served, serve):
    served.call("rename", name="more.rules", stem="\u017caba")
    Path("\u017caba.rules").rename("z\u0307aba.rules")
    again = serve("masks.rules")
    assert (codes(again), fame(again)) == ([], served.start)


def test_a_spreadsheet_is_ticked_tried_and_followed_like_any_file(served):
    for name in ("cats.csv", "cats.pl.csv", "~$cats.xlsx"):
        Path(name).write_text("mask;worth\r\nŻbik;3\r\n", "utf-8-sig")

    def sheets():
        return {x["name"]: x["in_game"] for x in served.call("files")["files"] if x["is_sheet"]}

    assert sheets() == {"cats.csv": False}
    assert served.call("pdf", name="cats.csv", paper="a4")["pdf"]
    served.call("include", name="cats.csv", wanted=True)
    assert served.call("scenarios", name="cats.csv") == []
    served.call("keep", name="Kept")
    served.call("rename", name="cats.csv", stem="koty")
    assert [x["failures"] for x in served.call("scenarios", name="koty.csv")] == [[]]
    Path("koty.csv").rename("żbiki.csv")
    assert (sheets(), codes(served), fame(served)) == ({"żbiki.csv": True}, [], served.start)
    assert "Żbik" in [piece["name"] for piece in served.call("pieces")]
    assert served.post("save_file", name="żbiki.csv", text="", edition="").status_code == 422


def test_two_games_share_a_folder(served, serve):
    Path("veils.rules").write_text(Path("masks.rules").read_text().replace('"Masks"', '"Veils"'))
    refused = served.post("include", name="veils.rules", wanted=True)
    assert "is for Veils, and the game on the table is Masks" in refused.text
    assert (codes(served), ticked(served)) == ([], ["masks.rules", "more.rules"])
    served.call("include", name="more.rules", wanted=False)
    new_game(served)
    served.call("include", name="more.rules", wanted=True)
    other = serve("veils.rules")
    other.change("open_game", name="masks.save.json").raise_for_status()
    assert "It is played without more.rules." in other.table()["notice"]


def test_a_named_file_that_is_gone_is_not_said_to_have_a_tick(served, serve):
    named = serve("masks.rules", "more.rules")
    Path("more.rules").unlink()
    helps = [table.table()["mistakes"][0]["help"] for table in (served, named)]
    assert ["untick" in help for help in helps] == [True, False]


def test_a_file_that_is_gone_is_missed_but_blocks_nothing(served, serve):
    Path("more.rules").unlink()
    for table in (served, serve("masks.rules")):
        (missed,) = table.table()["mistakes"]
        assert (missed["severity"], "more.rules" in missed["message"]) == ("warning", True)
        assert fame(table) == served.start - 9
    served.call("pdf", name="masks.rules", paper="a4")
    Path("more.rules").write_text(MORE)
    assert (codes(served), fame(served)) == ([], served.start)
    Path("more.rules").unlink()
    served.call("include", name="more.rules", wanted=False)
    assert (codes(served), ticked(served)) == ([], ["masks.rules"])


def test_the_opponent_is_followed_through_a_new_name_and_missed_when_gone(serve):
    served = serve("duel.solo")
    name = served.call("new_file", kind="leader", name="Kate")
    served.change("new_game", seats=["person", "automatic"], seed="1", settings={"leader": "Kate"})
    served.change("move", index=0).raise_for_status()

    def opponent_and_moves(table):
        assert codes(table) == []
        return table.state.session.game.value("leader.name"), table.state.session.game.now.number

    rewrite(name, "Kate", "Katy")
    assert opponent_and_moves(served) == ("Katy", 1)
    served.call("include", name=name, wanted=False)
    assert 'leader can no longer be "Katy"' in served.table()["notice"]
    served.call("include", name=name, wanted=True)
    assert opponent_and_moves(served) == ("Katy", 1)
    rewrite(name, "Katy", "Kit")
    assert opponent_and_moves(serve("duel.solo")) == ("Kit", 1)


def test_rules_for_other_players_get_a_new_game_and_the_old_one_can_come_back(served):
    rewrite("masks.rules", "players: 2", "players: 3")
    assert (fame(served), len(served.state.session.seats)) == (9, 3)
    rewrite("masks.rules", "players: 3", "players: 2")
    assert (fame(served), len(served.state.session.seats)) == (served.start, 2)


def test_a_bot_that_cannot_move_is_reported_until_the_way_out_is_taken(serve):
    rewrite(
        "masks.rules",
        "  choose action",
        "  choose action\n  if owner == P2: fame = 1 / (P1.fame - 1)",
    )
    served = serve("masks.rules", bots="random")
    with pytest.raises(Exception, match="422"):
        served.play("bow")
    assert len(codes(served)) == len(codes(serve("masks.rules"))) == 1
    served.change("undo").raise_for_status()
    assert codes(served) == []


def test_a_rule_that_only_the_drawing_reads_is_reported_like_any_other(served):
    rewrite("more.rules", "9 }", "9 }\nvalue back_of(piece) = 1 / (piece.worth - 1)")
    assert [found["file"] for found in served.table()["mistakes"]] == ["more.rules"]
    served.call("include", name="more.rules", wanted=False)
    assert (codes(served), served.table()["game"]["view"]["game"]) == ([], "Masks")


def test_a_game_that_was_cut_short_is_opened_again_after_a_restart(served, serve):
    rewrite("masks.rules", "action bow", "action curtsy")
    assert "masks~2.save.json" in served.table()["notice"]
    again = serve("masks.rules")
    rewrite("masks.rules", "action curtsy", "action bow")
    listed = {game["name"]: game for game in again.call("games")}
    assert (listed["masks.save.json"]["is_current"], listed["masks.save.json"]["moves"]) == (
        True,
        0,
    )
    assert listed["masks~2.save.json"]["moves"] == served_moves(Path("masks~2.save.json")) > 0
    again.change("open_game", name="masks~2.save.json").raise_for_status()
    assert fame(again) == fame(serve("masks.rules")) == served.start


def served_moves(path):
    return len(json.loads(path.read_text())["game"]["history"]) - 1


def test_only_a_sound_save_of_this_folder_is_opened(served, folder):
    Path("bad.save.json").write_text("{")
    (folder.parent / "far.save.json").write_bytes(Path("masks.save.json").read_bytes())
    assert "damaged" in served.call("games")[0]["problem"]
    for name in ["bad.save.json", "../far.save.json", "masks.rules", "none.save.json", "\0"]:
        assert served.change("open_game", name=name).status_code == 422
    assert fame(served) == served.start


def test_whatever_names_a_renamed_file_follows_it(served, serve):
    served.call("keep", name="Kept")
    Path("masks.pl.csv").write_text("what,english,translation\n")
    new_game(served)
    served.call("rename", name="masks.rules", stem="Maski żab")
    served.call("rename", name="more.rules", stem="most.rules")
    served.call("rename", name="masks.save.json", stem="first")
    assert Path("Maski żab.pl.csv").exists()
    assert (codes(served), ticked(served)) == ([], ["Maski żab.rules", "most.rules"])
    assert [x["failures"] for x in served.call("scenarios", name="kept.scenario")] == [[]]
    served.change("open_game", name="first.save.json").raise_for_status()
    served.call("rename", name=str(served.state.session.path), stem="mine")
    assert fame(served) == fame(serve("Maski żab.rules")) == served.start


def contents(folder):
    return {path: path.read_bytes() for path in folder.parent.rglob("*") if path.is_file()}


def test_no_name_leaves_the_folder_replaces_a_file_or_troubles_windows(served, folder):
    (folder.parent / "far.rules").write_text(MORE)
    Path("notes.txt").write_text("mine")
    before = contents(folder)
    taken, devices = ["masks", "MASKS", " masks.rules "], ["CON", "nul.x", "com1", "Aux "]
    for stem in [*taken, *devices, "", ".x", "../x", "a\\b", "a:b", "a?", "a\n b", "\0", "x" * 300]:
        assert served.post("rename", name="more.rules", stem=stem).status_code == 422, stem
    for name in ["../far.rules", "notes.txt", ".ludex-table.json", ".", "", "\0"]:
        assert served.post("rename", name=name, stem="x").status_code == 422
        assert served.post("remove", name=name).status_code == 422
        assert served.post("restore", name=f"../{name}").status_code == 422
    for name in ["../far.rules", "notes.txt", "\0.rules", ""]:
        assert served.post("save_copy", name=name, text="").status_code == 422
    for needed in ["masks.rules", "masks.save.json"]:
        assert served.post("remove", name=needed).status_code == 422
    assert contents(folder) == before


def test_a_removed_file_can_be_restored_beside_a_new_one_of_its_name(served):
    served.call("remove", name="more.rules")
    assert (codes(served), fame(served), ticked(served)) == ([], served.start - 9, ["masks.rules"])
    Path("more.rules").write_text("# second")
    served.call("remove", name="more.rules")
    Path("more.rules").write_text("# third")
    restored = [served.call("restore", name=name) for name in served.call("removed")]
    texts = [Path(name).read_text() for name in ["more.rules", *restored]]
    assert (texts, served.call("removed")) == (["# third", MORE, "# second"], [])


def test_the_scenarios_that_use_a_file_are_run_with_its_own(served):
    Path("kept").mkdir()
    served.call("keep", name="Kept")
    Path("kept/other.scenario").write_text('use "../masks.rules"\nscenario "Other" { expect true }')
    rewrite("more.rules", "9 }", '8 }\nscenario "Own" { expect P1.fame == 8 }')

    def verdicts(name):
        return {x["name"]: not x["failures"] for x in served.call("scenarios", name=name)}

    assert verdicts("more.rules") == {"Own": True, "Kept": False}
    assert verdicts("masks.rules") == {"Own": True, "Kept": False, "Other": True}


@pytest.mark.parametrize("note", ["", "[]", "7", '{"masks.rules": {"files": [7], "game": ""}}'])
def test_a_damaged_note_gives_way_to_the_last_game(served, serve, note):
    Path(".ludex-table.json").write_text(note)
    assert fame(serve("masks.rules")) == served.start
