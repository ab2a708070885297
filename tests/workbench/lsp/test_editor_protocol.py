"""A real client drives `ludex lsp` over standard input and output."""

import json
import subprocess
import zipfile
from pathlib import Path

import pytest
from editor_client import SERVER, Editor
from lsprotocol import types
from pygls.uris import to_fs_path
from tables import write_table

PIER = """use suburbia

tile "Pier" {
  stack: A
  cost: 7
  tags: commercial
  on built: income +1
}
"""
TYPO = PIER.replace("income", "incom")


@pytest.fixture(scope="module")
def running():
    editor = Editor()
    yield editor
    editor.stop()


@pytest.fixture
def editor(running):
    yield running
    assert running.complaints == []


@pytest.fixture
def uri(tmp_path, editor):
    uri = (tmp_path / "my tiles.rules").as_uri()
    yield uri
    editor.close(uri)


def ends(place):
    return place.start.line, place.start.character, place.end.line, place.end.character


def line_at(location):
    text = Path(to_fs_path(location.uri)).read_text(encoding="utf-8")
    return text.split("\n")[location.range.start.line]


def formatting(editor, uri):
    options = types.FormattingOptions(tab_size=8, insert_spaces=False)
    params = types.DocumentFormattingParams(types.TextDocumentIdentifier(uri), options)
    return editor.ask(types.TEXT_DOCUMENT_FORMATTING, params)


def quick_fix(editor, uri, text):
    [found] = editor.open(uri, text)
    context = types.CodeActionContext([found])
    params = types.CodeActionParams(types.TextDocumentIdentifier(uri), found.range, context)
    [action] = editor.ask(types.TEXT_DOCUMENT_CODE_ACTION, params)
    [edit] = action.edit.changes[uri]
    return edit


def test_diagnostics_follow_the_typing_and_not_the_disk(editor, uri):
    assert editor.open(uri, PIER) == []
    [found] = editor.edit(uri, TYPO)
    assert (found.code, found.severity) == ("unknown-name", types.DiagnosticSeverity.Error)
    assert ends(found.range) == (6, 12, 6, 17)
    assert 'did you mean "income"?' in found.message
    assert editor.edit(uri, PIER) == []


def test_colours_are_placed_in_the_editors_units(editor, uri):
    editor.open(uri, 'use suburbia\r\ntile "\U0001f3b2" { cost: 17 }')
    params = types.SemanticTokensParams(types.TextDocumentIdentifier(uri))
    data = editor.ask(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, params).data
    names = editor.offered.semantic_tokens_provider.legend.token_types
    assert [(*data[n : n + 3], names[data[n + 3]]) for n in range(0, len(data), 5)] == [
        (0, 0, 3, "keyword"), (1, 0, 4, "type"), (0, 5, 4, "string"), (0, 7, 4, "property"),
        (0, 6, 2, "number"),
    ]  # fmt: skip


def test_a_quick_fix_mends_a_misspelling(editor, uri):
    edit = quick_fix(editor, uri, TYPO)
    assert (ends(edit.range), edit.new_text) == ((6, 12, 6, 17), "income")


def test_a_quick_fix_ends_its_line_as_the_file_does(editor, uri):
    assert quick_fix(editor, uri, PIER.replace("}\n", "").replace("\n", "\r\n")).new_text == "\r\n}"


def test_places_are_counted_in_utf_16_units_of_the_text_as_it_is(editor, uri):
    # The die takes two units, and so does the e with its accent apart.
    line = 'tile "\U0001f3b2e\u0301\u2028" { stack: A, cost: incom }'
    [found] = editor.open(uri, f"\ufeffuse suburbia\r\n{line}\r\n")
    assert ends(found.range) == (1, 31, 1, 36)
    items = editor.at(types.TEXT_DOCUMENT_COMPLETION, uri, 1, 36).items
    income = next(item for item in items if item.label == "income")
    assert ends(income.text_edit.range) == (1, 31, 1, 36)


def test_completion_works_while_the_file_does_not_parse(editor, uri):
    assert editor.open(uri, 'use suburbia\ntile "Pier" {\n  on built: ((\n  tags: civic, res')
    items = editor.at(types.TEXT_DOCUMENT_COMPLETION, uri, 3, 18).items
    offered = {item.label: item for item in items}
    assert offered["residential"].documentation == "Where people live."
    assert "income" not in offered


def test_completion_outlives_a_broken_use_line(editor, uri):
    editor.open(uri, PIER)
    editor.edit(uri, PIER.replace("suburbia", "subur"))
    assert "built" in [i.label for i in editor.at(types.TEXT_DOCUMENT_COMPLETION, uri, 6, 5).items]


def test_a_name_is_completed_with_the_quotes_that_it_lacks(editor, uri):
    editor.open(uri, 'use duel.solo\nleader "L" {\n  tokens: La\n  tokens: "La\n  tokens: "La"\n}')
    typed = [
        item.text_edit.new_text
        for line, character in ((2, 12), (3, 13), (4, 13))
        for item in editor.at(types.TEXT_DOCUMENT_COMPLETION, uri, line, character).items
        if item.label == "Law"
    ]
    assert typed == ['"Law"', 'Law"', "Law"]


def test_hover_gives_a_words_meaning_and_the_english(editor, uri):
    editor.open(uri, PIER)
    on_track = editor.at(types.TEXT_DOCUMENT_HOVER, uri, 6, 14)
    assert "The money that you collect each turn." in on_track.contents.value
    assert ends(on_track.range) == (6, 12, 6, 18)
    on_name = editor.at(types.TEXT_DOCUMENT_HOVER, uri, 2, 8).contents.value
    english = on_name.split("\n")[-1]
    assert on_name.startswith("**Pier**") and "income" in english and "1" in english
    assert on_track.contents.value.endswith(english)
    assert editor.at(types.TEXT_DOCUMENT_HOVER, uri, 1, 0) is None


def test_go_to_definition_leads_into_the_shipped_files(editor, uri):
    editor.open(uri, PIER + 'change tile "Farm" { cost: 1 }')
    lines = [
        line_at(editor.at(types.TEXT_DOCUMENT_DEFINITION, uri, *place)).strip()
        for place in ((6, 14), (6, 6), (5, 10), (4, 3), (2, 1), (8, 14))
    ]
    starts = [
        "track income",
        "event built",
        "tag commercial",
        "cost: number",
        "kind tile",
        'tile "Farm"',
    ]
    assert [line[: len(start)] for line, start in zip(lines, starts, strict=True)] == starts
    assert editor.at(types.TEXT_DOCUMENT_DEFINITION, uri, 0, 6).uri.endswith("suburbia/game.rules")


def test_formatting_keeps_comments_and_line_ends_and_leaves_a_broken_file_alone(editor, uri):
    tidy = f"# Mine\n{PIER}".replace("\n", "\r\n")
    editor.open(uri, tidy.replace("  ", "\t").replace("cost: 7", "cost :7"))
    [edit] = formatting(editor, uri)
    assert (ends(edit.range), edit.new_text) == ((0, 0, 9, 0), tidy)
    editor.edit(uri, tidy)
    assert not formatting(editor, uri)
    editor.edit(uri, tidy.replace("}", ""))
    assert not formatting(editor, uri)


def test_formatting_keeps_a_byte_order_mark_and_takes_it_for_no_change(editor, uri):
    editor.open(uri, "\ufeffuse  suburbia")
    [edit] = formatting(editor, uri)
    assert (ends(edit.range), edit.new_text) == ((0, 0, 0, 14), "\ufeffuse suburbia\n")
    editor.edit(uri, edit.new_text)
    assert not formatting(editor, uri)


@pytest.mark.parametrize(
    "files",
    [
        {"pack.rules": 'use "pier.rules"', "pier.rules": TYPO},
        {"pack.rules": 'use "missing.rules"'},
        {"pack/expansion.rules": TYPO},
    ],
)
def test_a_mistake_elsewhere_is_shown_on_the_use_line_that_leads_there(
    editor, uri, tmp_path, files
):
    (tmp_path / "pack").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    [found] = editor.open(uri, f'use suburbia\nuse "{Path(next(iter(files))).parts[0]}"')
    assert found.range.start.line == 1


def test_no_definition_leads_into_a_zip(editor, uri, tmp_path):
    with zipfile.ZipFile(tmp_path / "pack.zip", "w") as archive:
        archive.writestr("expansion.rules", "use suburbia\ntag harbour")
    assert editor.open(uri, 'use "pack.zip"\n' + PIER.replace("commercial", "harbour")) == []
    for place in ((0, 7), (6, 10)):
        assert editor.at(types.TEXT_DOCUMENT_DEFINITION, uri, *place) is None


def test_a_file_that_is_open_by_two_uris_has_the_mistakes_of_each_text(editor, uri):
    other = uri.replace(".rules", "%2Erules")
    editor.open(uri, PIER)
    assert editor.open(other, PIER) == []
    assert [found.code for found in editor.edit(uri, TYPO)] == ["unknown-name"]
    editor.close(other)


def test_a_file_becomes_a_part_as_soon_as_its_folders_entry_names_it(editor, uri, tmp_path):
    entry, text = tmp_path / "expansion.rules", "use suburbia\ntag harbour\n"
    entry.write_text(text, encoding="utf-8")
    editor.open(entry.as_uri(), text)
    assert len(editor.open(uri, PIER.replace("commercial", "harbour"))) == 1
    editor.edit(entry.as_uri(), text + 'use "my tiles.rules"')
    assert editor.next_diagnostics(uri) == []
    editor.close(entry.as_uri())


def test_an_edit_to_a_used_file_reaches_the_file_that_uses_it(editor, uri, tmp_path):
    tags = (tmp_path / "tags.rules").as_uri()
    editor.open(tags, "use suburbia\ntag harbour")
    assert editor.open(uri, 'use "tags.rules"\n' + PIER.replace("commercial", "harbour")) == []
    assert editor.at(types.TEXT_DOCUMENT_DEFINITION, uri, 6, 10).uri == tags
    editor.edit(tags, "use suburbia\ntag port")
    assert [found.code for found in editor.next_diagnostics(uri)] == ["unknown-name"]
    editor.close(tags)
    assert [found.code for found in editor.next_diagnostics(uri)] == ["unknown-module"]


def test_a_mistake_in_a_table_is_shown_on_its_use_line_until_it_is_mended(editor, uri, tmp_path):
    table = write_table(tmp_path / "tiles.csv", [["name", "stack", "cost"], ["Pier", "A", "7.5"]])
    [found] = editor.open(uri, 'use suburbia\nuse "tiles.csv"')
    assert (found.range.start.line, "row 2, column C" in found.message) == (1, True)
    write_table(table, [["name", "stack", "cost"], ["Pier", "A", "7"]])
    change = types.FileEvent(table.as_uri(), types.FileChangeType.Changed)
    editor.tell(
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES, types.DidChangeWatchedFilesParams([change])
    )
    assert editor.next_diagnostics(uri) == []


def test_a_deck_that_is_too_small_shows_once_the_typing_pauses(editor, uri):
    # Age I has 23 cards for 20 slots.
    removals = [f'remove card "{name}"' for name in ("Altar", "Baths", "Theater", "Quarry")]
    assert editor.open(uri, "\n".join(["use duel", *removals])) == []
    assert [found.code for found in editor.next_diagnostics(uri)] == ["too-few-pieces"]


def test_a_file_that_was_never_saved_is_checked_and_closing_clears_it(editor):
    [found] = editor.open("untitled:Untitled-1", PIER + PIER.removeprefix("use suburbia"))
    assert "at Untitled-1 (unsaved):3:1" in found.message
    assert editor.close("untitled:Untitled-1") == []


def test_a_place_outside_the_text_is_no_error(editor, uri):
    editor.open(uri, "")
    assert editor.at(types.TEXT_DOCUMENT_HOVER, uri, 40, 2) is None
    assert editor.at(types.TEXT_DOCUMENT_COMPLETION, uri, 0, 99).items[0].label == "use"


@pytest.mark.parametrize(("last", "status"), [(["shutdown", "exit"], 0), (["exit"], 1), ([], 0)])
def test_it_leaves_quietly_with_the_status_that_the_protocol_asks_for(last, status):
    messages = {
        "initialize": {"id": 1, "params": {"capabilities": {}}},
        "shutdown": {"id": 2},
        "exit": {},
    }
    bodies = (
        json.dumps({"jsonrpc": "2.0", "method": method, **messages[method]})
        for method in ["initialize", *last]
    )
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    run = subprocess.run(SERVER, input=sent.encode(), capture_output=True, check=False)
    assert (run.returncode, run.stderr) == (status, b"")
    assert run.stdout.count(b"Content-Length") == 1 + ("shutdown" in last)
