import re
import stat
import subprocess
from pathlib import Path

import pytest

from bot.memory.store import phrases
from bot.records import Pair, Phrase
from bot.storage.database import FILE_NAME

MANUAL = Path(__file__).parents[2] / "docs" / "operating.md"
# Stands in for Docker: runs the script of `compose run` in the data folder, as the image does.
DOCKER = """docker() { if [ "$4" = run ]; then (cd "$VOLUME" && sh -c "${11}"); fi; }\n"""


def recipe(marker):
    """Returns the one shell block of the manual that has the marker."""
    blocks = re.findall(r"```sh\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    (block,) = [block for block in blocks if marker in block]
    return block


@pytest.mark.parametrize(
    ("script", "variable", "folder"),
    [
        (recipe("XDG_DATA_HOME"), "STARLING_DATA_DIR", "my data"),
        (recipe("XDG_DATA_HOME"), "UNUSED", ".local/share/starling"),
        (DOCKER + recipe("--entrypoint"), "VOLUME", "volume"),
    ],
    ids=["a chosen folder", "the default folder", "Docker"],
)
async def test_the_manuals_recipe_restores_a_backup_of_an_open_database(
    database, chat, starling, environment, tmp_path, script, variable, folder
):
    await database.write(phrases.add, chat.id, Phrase(Pair("en", "de"), "Thanks", "Danke"))
    assert starling("backup", "copy.sqlite3").returncode == 0
    assert stat.S_IMODE((tmp_path / "copy.sqlite3").stat().st_mode) == 0o600
    data = tmp_path / folder
    data.mkdir(parents=True)
    for name in (FILE_NAME, f"{FILE_NAME}-wal"):
        (data / name).write_text("damaged")

    variables = {"PATH": environment["PATH"], "HOME": str(tmp_path), variable: str(data)}
    subprocess.run(["sh", "-ec", script], env=variables, cwd=tmp_path, check=True)

    assert len(list(data.glob("old.*/*"))) == 2
    exported = starling("export", "--chat", "test", "--format", "csv", STARLING_DATA_DIR=str(data))
    assert "Danke" in exported.stdout


async def test_a_backup_never_replaces_the_database(database, starling):
    assert "database itself" in starling("backup", database.path).stderr


@pytest.mark.parametrize(
    "command", ["backup copy", "export --chat a --format csv -o copy", "lexicon --chat a"]
)
def test_a_command_that_only_reads_refuses_a_folder_without_a_database(starling, tmp_path, command):
    (tmp_path / "copy").write_text("good")
    languages = ["--from", "en", "--to", "de"] if command.startswith("lexicon") else []
    result = starling(*command.split(), *languages)
    assert result.returncode == 1 and "There is no database in" in result.stderr
    assert (tmp_path / "copy").read_text() == "good"
    assert not (tmp_path / "data").exists()


def test_a_damaged_database_never_replaces_a_backup(starling, tmp_path):
    (tmp_path / "a.csv").write_text("en,de\nThanks,Danke\n")
    starling("import", "a.csv", "--chat", "a")
    path = tmp_path / "data" / FILE_NAME
    content = bytearray(path.read_bytes())
    page_start = content.index(b"ThanksDanke") // 4096 * 4096
    content[page_start : page_start + 8] = b"\xff" * 8
    path.write_bytes(content)
    (tmp_path / "copy").write_text("good")

    result = starling("backup", "copy")

    assert result.stderr == "starling: The database is damaged. Restore a backup.\n"
    assert (tmp_path / "copy").read_text() == "good"
