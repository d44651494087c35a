import stat

from bot.memory.store import phrases
from bot.records import Pair, Phrase
from bot.storage.database import FILE_NAME


async def test_a_backup_of_an_open_database_restores(database, chat, starling, tmp_path):
    await database.write(phrases.add, chat.id, Phrase(Pair("en", "de"), "Thanks", "Danke"))
    assert starling("backup", "copy").returncode == 0
    assert stat.S_IMODE((tmp_path / "copy").stat().st_mode) == 0o600
    (tmp_path / "new").mkdir()
    (tmp_path / "copy").rename(tmp_path / "new" / FILE_NAME)
    line = '{"chat":"test","from":"en","to":"de","source":"Thanks","candidates":{"a":"Merci"}}'
    assert "Danke" in starling("rank", input=line, STARLING_DATA_DIR="new").stdout


async def test_a_backup_never_replaces_the_database(database, starling):
    assert "database itself" in starling("backup", database.path).stderr
