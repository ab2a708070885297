"""The server's guards, its files, and reloading."""

import base64
import sys
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

import httpx
import pytest

from ludex.dsl.diagnostics import LudexError
from ludex.workbench.play.web import browser
from ludex.workbench.play.web.server import _CALLS, listen


def fame(served):
    return served.table()["game"]["view"]["sides"][0]["tracks"][0]["value"]


def test_it_listens_on_loopback_and_says_when_a_port_is_taken():
    with listen(0) as listener:
        host, port = listener.getsockname()
        assert host == "127.0.0.1"
        with pytest.raises(LudexError, match=f"cannot listen on port {port}"):
            listen(port)


def test_nothing_is_answered_without_the_key(serve, folder):
    served, other = serve("masks.rules"), serve("masks.rules")
    before = sorted(folder.iterdir())
    key, json = served.state.key, {"name": "Theirs"}
    with httpx.Client(base_url=served.address, trust_env=False, timeout=60) as stranger:
        for wrong in ["", key[:-1], key + "0", other.state.key, "ż"]:
            for given in [
                {"params": {"key": wrong}},
                {"headers": {"Authorization": f"Bearer {wrong}".strip().encode()}},
            ]:
                page = stranger.get("/", **given)
                assert (page.status_code, "ludex serve" in page.text) == (403, True)
                assert key not in page.text
                for name in _CALLS:
                    assert stranger.post(f"/api/{name}", json=json, **given).status_code == 403
        assert sorted(folder.iterdir()) == before
        # A browser would send a cookie to every other user's server on this machine.
        assert "set-cookie" not in stranger.get(served.page).raise_for_status().headers
        assert stranger.post("/api/keep", json=json).status_code == 403
        borne = {"Authorization": f"Bearer {key}"}
        assert "Kept as" in stranger.post("/api/keep", json=json, headers=borne).text


@pytest.mark.skipif(sys.platform != "linux", reason="other systems hide command lines")
def test_the_browsers_command_line_does_not_hold_the_key(folder, monkeypatch):
    asked = SimpleQueue()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setattr("webbrowser.open", asked.put)
    with browser.opened("http://127.0.0.1:1/?key=sesame"):
        (signpost,) = folder.glob("*.html")
        assert asked.get(timeout=60) == signpost.as_uri()
        assert "url=http://127.0.0.1:1/?key=sesame" in signpost.read_text()
        assert signpost.stat().st_mode & 0o077 == 0
    assert not signpost.exists()


def test_other_hosts_and_origins_are_refused(serve):
    served = serve("masks.rules")
    move = {"version": served.table()["version"], "index": 0}
    for headers in [
        {"Host": f"rebound.example:{served.port}"},
        {"Host": f"localhost.example:{served.port}"},
        {"Host": "127.0.0.1"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": f"http://127.0.0.1:{served.port + 1}"},
        {"Origin": "null"},
    ]:
        assert served.client.get("/", headers=headers).status_code == 403
        assert served.client.post("/api/move", json=move, headers=headers).status_code == 403
    assert served.client.post("/api/move", data=move).status_code == 415
    assert served.client.get("/api/move").status_code == 405
    assert fame(served) == 0
    local = {"Host": f"localhost:{served.port}", "Origin": f"http://localhost:{served.port}"}
    assert (
        "default-src 'none'"
        in served.client.get("/", headers=local).headers["content-security-policy"]
    )


def test_wrong_requests_are_refused_and_change_nothing(serve):
    served = serve("masks.rules")
    json = {"Content-Type": "application/json"}
    for body in [
        "",
        "[]",
        "{",
        '{"name": 1}',
        '{"name": "a", "b": 1}',
        '{"name": "\\ud800"}',
        "[" * 99_999,
    ]:
        assert served.client.post("/api/keep", content=body, headers=json).status_code == 400
    for call, parameters in [
        ("move", {"index": -1}),
        ("move", {"index": 99}),
        ("undo", {}),
        ("put", {"name": "Nobody", "zone": "heap", "place": []}),
        ("put", {"name": "Fox", "zone": "nowhere", "place": []}),
        ("put", {"name": "Fox", "zone": "heap", "place": ["x"]}),
        ("put", {"name": "Fox", "zone": "heap", "place": [1, 2]}),
        ("set_track", {"track": "P1.fame", "value": "first(heap).worth"}),
        ("set_track", {"track": "P1.fame", "value": "much"}),
        ("new_game", {"seats": ["person"], "seed": "", "settings": {}}),
        ("new_game", {"seats": ["person", []], "seed": "", "settings": {}}),
        ("new_game", {"seats": ["person", "random"], "seed": "x", "settings": {}}),
        ("new_game", {"seats": ["person", "random"], "seed": "", "settings": {"a": None}}),
    ]:
        assert served.change(call, **parameters).status_code == 422, parameters
    assert served.post("move", version="old", index=0).status_code == 422
    assert served.client.get("/..%2fserver.py").status_code == 404
    assert len(served.state.session.game.moments()) == 1


def test_nothing_outside_the_folder_is_read_or_written(serve, folder):
    outside = folder.parent / "outside.rules"
    outside.write_text("use duel\n")
    # Windows lets few users make links, and the other paths are worth trying there.
    with suppress(OSError):
        (folder / "link.rules").symlink_to(outside)
        (folder / "up").symlink_to(folder.parent)
    (folder / "notes.txt").write_text("mine")
    served = serve("masks.rules")
    for name in [
        "../outside.rules",
        str(outside),
        "link.rules",
        "up/outside.rules",
        "notes.txt",
        "a\0.rules",
        "x" * 999,
    ]:
        assert served.post("read_file", name=name).status_code == 422
        assert served.post("save_file", name=name, text="", edition="").status_code == 422
    assert [file["name"] for file in served.call("files")["files"]] == ["masks.rules"]
    served.call("keep", name="../../kept")
    served.call("new_file", kind="mask", name="../../made")
    assert {"kept.scenario", "made.rules"} <= {path.name for path in folder.iterdir()}
    assert {path.name for path in folder.parent.iterdir()} == {"designs", "outside.rules"}
    assert outside.read_text() == "use duel\n"
    with pytest.raises(LudexError, match="outside the folder"):
        serve("masks.rules", path=Path("../game.json"))


def test_saving_waits_until_a_guessed_encoding_is_confirmed(serve, folder):
    path, data = folder / "mine.rules", "use duel\n# Łąka\n".encode("cp1250")
    path.write_bytes(data)
    served = serve("masks.rules")
    read = served.call("read_file", name="mine.rules")
    answer = served.post("save_file", name="mine.rules", text=read["text"], edition=read["edition"])
    assert "on a guess" in answer.text
    assert path.read_bytes() == data
    text = "# encoding: CP1250\n" + read["text"]
    served.call("save_file", name="mine.rules", text=text, edition=read["edition"])
    assert path.read_text("utf-8") == "# encoding: CP1250\nuse duel\n# Łąka\n"


def test_saving_keeps_line_ends_and_another_editors_work(serve, folder):
    path = folder / "mine.rules"
    path.write_bytes("use duel\r\n# café\r\n".encode("cp1252"))
    served = serve("masks.rules")
    read = served.call("read_file", name="mine.rules")
    edition = served.call(
        "save_file", name="mine.rules", text=read["text"] + "#\n", edition=read["edition"]
    )
    assert path.read_bytes() == "use duel\r\n# café\r\n#\r\n".encode()
    path.write_text("# theirs")
    assert (
        "another program"
        in served.post("save_file", name="mine.rules", text="", edition=edition).text
    )
    assert path.read_text() == "# theirs"


def test_a_file_saved_in_any_editor_is_reloaded(serve, folder):
    served, path = serve("masks.rules", people=2), folder / "masks.rules"
    served.change("take_screen")
    served.play("bow")
    text = path.read_text()
    path.write_text(text.replace("fame +1", "fme +1"))
    assert (served.table()["mistakes"][0]["help"], fame(served)) == ('did you mean "fame"?', 1)
    path.unlink()
    assert (served.table()["mistakes"][0]["code"], fame(served)) == ("unknown-module", 1)
    path.write_text(text.replace("fame +1", "fame +5"))
    assert (served.table()["mistakes"], fame(served)) == ([], 5)


def test_broken_rules_are_served_until_they_are_mended(serve, folder):
    (folder / "mine.rules").write_text('use "later.rules"\n')
    served = serve("mine.rules")
    assert served.table()["game"] is None
    assert served.post("hint").status_code == 422
    (folder / "masks.rules").rename("later.rules")
    assert served.table()["game"]["view"]["game"] == "Masks"


def test_a_damaged_save_is_left_and_the_designer_still_gets_a_table(serve, folder):
    (folder / "masks.save.json").write_text("{")
    notice = serve("masks.rules").table()["notice"]
    assert "damaged" in notice and "masks~2.save.json" in notice
    assert (folder / "masks.save.json").read_text() == "{"


def test_a_file_joins_the_game_and_stays_in_it_when_resumed(serve, folder):
    (folder / "more.rules").write_text('use "masks.rules"\nchange track fame { start: 9 }\n')
    served = serve("masks.rules")
    served.call("include", name="more.rules", wanted=True)
    assert fame(served) == fame(serve("masks.rules")) == 9
    served.call("include", name="more.rules", wanted=False)
    assert fame(served) == 0


def test_the_three_buttons(serve):
    served = serve("masks.rules")
    name = served.call("new_file", kind="mask", name="Lynx")
    assert [result["failures"] for result in served.call("scenarios", name=name)] == [[]]
    assert base64.b64decode(served.call("pdf", name=name, paper="a4")["pdf"]).startswith(b"%PDF")
