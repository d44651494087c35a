"""Webhook mode, through a real nginx with the shipped configuration."""

import asyncio
import os
import shutil
import signal
import ssl
import subprocess
from pathlib import Path

import aiohttp
import pytest
import pytest_asyncio

from bot.telegram.inbox.webhook import SECRET_HEADER
from tests.fakes.world import INVOICE, free_port

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")

pytestmark = [
    pytest.mark.asyncio(loop_scope="module"),
    pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="needs nginx"),
]


@pytest_asyncio.fixture(loop_scope="module")
async def proxy(tmp_path):
    """A session that talks to nginx, and the settings that put the bot behind it."""
    outer, inner = free_port(), free_port()
    request = "req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem"
    subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"openssl {request} {subject}".split(), cwd=tmp_path, check=True)
    site = (Path(__file__).parents[2] / "deploy/nginx.conf").read_text()
    site = site.replace("listen 443", f"listen 127.0.0.1:{outer}").replace(":8081", f":{inner}")
    site = site.replace("/etc/letsencrypt/live/bot.example.org", str(tmp_path))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {tmp_path / kind};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; pid nginx.pid; events {{}} http {{ access_log off; {folders}\n{site} }}"
    )
    nginx = subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
    trust = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
    settings = {
        "STARLING_WEBHOOK_URL": f"https://127.0.0.1:{outer}/telegram",
        "STARLING_WEBHOOK_PORT": str(inner),
    }
    try:
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=trust)) as session:
            yield session, settings
    finally:
        nginx.terminate()
        nginx.wait()


async def test_only_updates_with_the_secret_are_taken_each_once_and_none_is_lost(proxy, launch):
    session, settings = proxy
    world = await launch(**settings)
    person = world.person()
    [hook] = await world.telegram.until(lambda: world.telegram.called("setWebhook"))

    async def post(update, secret=hook["secret_token"]):
        headers = {SECRET_HEADER: secret} if secret else {}
        async with session.post(hook["url"], json=update, headers=headers) as response:
            return response.status

    forged, genuine = (world.telegram.update(message=person.compose("/help")) for _ in range(2))
    assert [await post(forged, secret) for secret in (None, "guess")] == [403, 403]
    assert await post(["no update"]) == 400
    assert await asyncio.gather(post(genuine), post(genuine)) == [200, 200]

    world.delay_engines(600)
    assert await post(world.telegram.update(message=person.compose(INVOICE))) == 200
    while not world.engine_request_count():
        await asyncio.sleep(0.01)
    await world.bot.stop(signal.SIGKILL)
    world.delay_engines(0)
    await world.bot.start()
    await world.telegram.until(lambda: "Rechnung" in person.received[-1].text)

    assert len(person.received) == 2
    assert not world.telegram.called("getUpdates")
