import replay_records


def test_a_record_that_cannot_be_read_fails_the_run(tmp_path, capsys):
    records = tmp_path / "games.jsonl"
    records.write_text('{"id": "torn", "moves": [\n')
    assert replay_records.main([records]) == 1
    assert capsys.readouterr().out.endswith("0 passed, 1 failed\n")
