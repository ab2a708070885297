"""`--set` and repeated `--name`s, for `show` and `print`."""

import pytest
from running import ludex, ludex_json, write

RULES = """
use duel
setting frost: number = 1
setting hard: condition = false
value heat = frost * 2
card "Stove" {
  age: 1
  points: 5 + frost
  on built if hard: coins -heat
}
card "Icicle" { age: 1, only_if: hard }
"""


@pytest.fixture(autouse=True)
def rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("mine.rules", RULES)


def faces(*options):
    shown = ludex_json("show", "mine.rules", *options)[1]
    return {each["name"]: each for each in shown["components"]}


def test_show_works_out_what_depends_only_on_the_settings():
    assert list(faces()) == ["Stove", "Icicle"]
    [mild] = faces("--set", "frost=3").values()
    assert mild["text"] == ["At final scoring: +8 points."]
    hard = faces("--set", "frost=3", "--set", "hard=true")
    assert list(hard) == ["Stove", "Icicle"]
    assert "-6 coins" in " ".join(hard["Stove"]["text"])


@pytest.mark.parametrize(("hard", "said"), [("true", "2 components"), ("false", "1 component,")])
def test_print_leaves_out_what_the_settings_do(hard, said):
    assert said in ludex("print", "mine.rules", "--set", f"hard={hard}", "-o", "out.svg")[1]


@pytest.mark.parametrize("command", [["show"], ["print", "-o", "out.svg"]])
@pytest.mark.parametrize("setting", ["frots=1", "hard=3", "frost"])
def test_a_wrong_setting_is_the_command_lines_fault(command, setting):
    assert ludex(*command, "mine.rules", "--set", setting)[0] == 2


def test_every_name_counts():
    names = [part for name in ("Baths", "Stove", "heat", "coins") for part in ("--name", name)]
    shown = ludex_json("show", "mine.rules", *names)[1]
    assert [each["name"] for each in shown["components"]] == ["Baths", "Stove"]
    assert [each["source"] for each in shown["rules"]] == ["value heat = frost * 2"]
    assert [each["name"] for each in shown["vocabulary"]] == ["coins"]
    words = ludex_json("show", "mine.rules", "--vocabulary", *names[4:])[1]["vocabulary"]
    assert {each["name"] for each in words} == {"heat", "coins"}
    assert "2 components" in ludex("print", "mine.rules", *names[:4], "-o", "out.svg")[1]
    assert ludex("show", "mine.rules", "--name", "Stoev", "--name", "Baths")[0] == 2


def test_tune_refuses_a_second_name_that_it_would_have_to_ignore():
    options = ["--name", "Baths", "--name", "Stove", "--field", "points", "--range", "1..2"]
    status, output = ludex("tune", "mine.rules", *options)
    assert status == 2
    assert "one component is tuned at a time" in output
