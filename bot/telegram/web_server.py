"""Starts the small HTTP servers behind the webhook and the health check."""

from aiohttp import web

from bot.errors import StarlingError

SHUTDOWN_SECONDS = 2


async def start_server(
    routes: list[web.RouteDef], host: str, port: int, *, port_setting: str
) -> web.AppRunner:
    """Returns a running server. If the port can't be used, the error names `port_setting`."""
    application = web.Application()
    application.add_routes(routes)
    server = web.AppRunner(application, access_log=None, shutdown_timeout=SHUTDOWN_SECONDS)
    await server.setup()
    try:
        await web.TCPSite(server, host, port).start()
    except OSError as error:
        await server.cleanup()
        raise StarlingError(
            "Can't listen on {host}:{port} ({cause}). Set {setting} to another port.",
            host=host,
            port=port,
            cause=error.strerror or "",
            setting=port_setting,
        ) from None
    return server
