def test_a_large_file_goes_in_and_comes_out_on_a_pipe(starling, tmp_path):
    rows = [f"Open door number {n}\tMach Tor Nummer {n} auf" for n in range(2500)]
    (tmp_path / "bare.tsv").write_text("\n".join(rows))
    done = starling("import", "bare.tsv", "--chat", "-100", "--from", "English", "--to", "de")
    assert done.stdout.startswith("Added 2500 phrases.")
    lines = starling("export", "--chat", "-100", "--format", "anki").stdout.splitlines()
    assert lines[3:] == [f"{row}\tstarling::en::de" for row in rows]


async def test_a_failed_export_keeps_the_old_file(chat, starling, tmp_path):
    (tmp_path / "old").write_text("old")
    failed = starling("export", "--chat", chat.name, "--format", "pdf", "-o", "old")
    assert "Choose from tmx" in failed.stderr
    assert (tmp_path / "old").read_text() == "old"
