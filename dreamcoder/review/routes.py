"""What the page can ask for. Each request is one call to the library."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import PurePath
from typing import Any

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from dreamcoder.api.review import Outdated, Review
from dreamcoder.api.review_rows import Action, Person
from dreamcoder.errors import DreamcoderError
from dreamcoder.review import views
from dreamcoder.review.choices import scheme

#: Not `mimetypes`, which on Windows follows the registry and can call a script plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_MOST_BYTES = 100_000


@dataclass(frozen=True)
class _Nothing: ...


@dataclass(frozen=True)
class _Search:
    words: str


@dataclass(frozen=True)
class _Report:
    key: str
    person: Person


@dataclass(frozen=True)
class _Act(_Report):
    version: str
    action: Action


@dataclass(frozen=True)
class _Settle(_Report):
    version: str
    index: int


@dataclass(frozen=True)
class _Undo(_Report):
    step: int


@dataclass(frozen=True)
class _Resolve:
    clash: str
    keep_mine: bool


def routes(review: Review) -> list[Route]:
    def saved(asked: _Report, step: int, note: str = "") -> views.Saved:
        report = views.report(review, asked.key, asked.person)
        return views.Saved(step, report, views.state(review), note)

    def settle(asked: _Settle) -> views.Saved:
        step, recoded = review.settle(asked.key, asked.version, asked.index)
        return saved(asked, step, views.settled(review, recoded))

    calls: dict[str, tuple[type, Callable[[Any], object]]] = {
        "scheme": (_Nothing, lambda _: scheme()),
        "table": (_Nothing, lambda _: views.table(review)),
        "state": (_Nothing, lambda _: views.state(review)),
        "search": (_Search, lambda a: review.search(a.words)),
        "report": (_Report, lambda a: views.report(review, a.key, a.person)),
        "act": (_Act, lambda a: saved(a, review.act(a.key, a.version, a.action, a.person))),
        "settle": (_Settle, settle),
        "undo": (_Undo, lambda a: saved(a, review.undo(a.step))),
        "resolve": (_Resolve, lambda a: review.resolve(a.clash, keep_mine=a.keep_mine)),
    }
    page = {file.name: file for file in files(__package__).joinpath("page").iterdir()}

    def answer(name: str, body: bytes) -> Response:
        kind, call = calls[name]
        try:
            with review.table.lock:
                return _json(call(msgspec.json.decode(body, type=kind)))
        except (DreamcoderError, msgspec.DecodeError, OSError) as error:
            status = 409 if isinstance(error, Outdated) else 400
            return _json({"problem": views.discreet(review, str(error))}, status)

    async def post(request: Request) -> Response:
        if (name := request.path_params["name"]) not in calls:
            return Response(status_code=404)
        body = b""
        async for part in request.stream():
            if len(body := body + part) > _MOST_BYTES:
                return _json({"problem": "That request is too large."}, 413)
        return await run_in_threadpool(answer, name, body)

    async def get(request: Request) -> Response:
        if (name := request.path_params.get("name", "index.html")) not in page:
            return Response(status_code=404)
        return Response(page[name].read_bytes(), media_type=_TYPES.get(PurePath(name).suffix))

    return [Route("/", get), Route("/{name}", get), Route("/api/{name}", post, methods=["POST"])]


def _json(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")
