"""Serving the page to one person on this computer, and to nobody else."""

import secrets
import socket
from typing import Self

import uvicorn
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.routing import Router
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dreamcoder.api.review import Review
from dreamcoder.errors import DreamcoderError
from dreamcoder.review.routes import routes

_LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_REFUSAL = "Open the whole address that `dreamcoder review` printed. It is new at each start."


class Server:
    """Takes its port at once, so that a taken one is refused before a large table is read."""

    def __init__(self, port: int) -> None:
        try:
            self._socket = socket.create_server((_LOOPBACK, port))
        except OSError as error:
            raise DreamcoderError(
                f"Can't use port {port}, which may be taken. Leave out --port, or give another."
            ) from error
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port, self._token = self._socket.getsockname()[1], secrets.token_urlsafe(24)
        self._hosts = [f"{host}:{port}".removesuffix(":80") for host in (_LOOPBACK, "localhost")]
        self.address = f"http://{self._hosts[0]}/{self._token}/"
        self._app = Router()
        app = self._guarded(self._app)
        config = uvicorn.Config(
            app, lifespan="off", ws="none", log_config=None, log_level="error", proxy_headers=False
        )
        self._server = uvicorn.Server(config)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def serve(self, review: Review) -> None:
        """Until `stop`."""
        self._app.mount(f"/{self._token}", Router(routes(review)))
        self._server.run([self._socket])

    def stop(self, *_: object) -> None:
        self._server.should_exit = True

    def _admits(self, scope: Scope) -> bool:
        headers, token = Headers(scope=scope), scope["path"].lstrip("/").partition("/")[0]
        host = headers.get("host")
        return (
            host in self._hosts
            and headers.get("origin") in (None, f"http://{host}")
            and secrets.compare_digest(token.encode(errors="replace"), self._token.encode())
        )

    def _guarded(self, app: ASGIApp) -> ASGIApp:
        async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
            async def sending(message: Message) -> None:
                if message["type"] == "http.response.start":
                    MutableHeaders(scope=message).update(_HEADERS)
                await send(message)

            answer = app if self._admits(scope) else PlainTextResponse(_REFUSAL, 403)
            await answer(scope, receive, sending)

        return guarded
