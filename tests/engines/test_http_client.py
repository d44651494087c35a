from base64 import b64encode

import httpx
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from bot.engines.http_client import HttpClient


@pytest.fixture
def received():
    return []


@pytest.fixture
async def server(received):
    async def handle(request):
        received.append(request)
        if request.path == "/moved":
            return web.Response(status=307, headers={"Location": "/file", "Set-Cookie": "id=1"})
        return web.Response(text="content", headers={"Set-Cookie": "id=2"})

    async with RawTestServer(handle, host="127.0.0.1") as server:
        yield server


@pytest.fixture
async def client():
    client = HttpClient()
    yield client
    await client.close()


async def test_an_api_request_follows_no_redirect(client, server, received):
    response = await client.send(httpx.Request("GET", str(server.make_url("/moved"))))
    assert (response.status_code, len(received)) == (307, 1)


async def test_a_download_follows_redirects_and_no_cookie_is_kept(client, server, received):
    await client.send(httpx.Request("GET", str(server.make_url("/file"))))
    async with client.stream(str(server.make_url("/moved"))) as response:
        assert await response.aread() == b"content"
    assert [dict(request.cookies) for request in received] == [{}, {}, {}]


async def test_a_password_in_the_url_is_sent_as_basic_authentication(client, server, received):
    url = server.make_url("/file").with_user("ann").with_password("secret")
    await client.send(httpx.Request("GET", str(url)))
    assert received[0].headers["Authorization"] == f"Basic {b64encode(b'ann:secret').decode()}"


async def test_no_proxy_exempts_a_host_from_the_proxy(client, server, monkeypatch):
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:9")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    response = await client.send(httpx.Request("GET", str(server.make_url("/file"))))
    assert response.text == "content"
