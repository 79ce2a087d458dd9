"""A language model behind an OpenAI-compatible server."""

import os
import re
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
import msgspec
import openai

from dreamcoder.coders.llm.chat import Messages, Reply, RequestFailed, Task
from dreamcoder.coders.llm.options import Server
from dreamcoder.errors import DreamcoderError
from dreamcoder.messages import log

_LOOPBACK = re.compile(r"localhost|127(?:\.\d+){3}|::1")
_TOO_LONG = re.compile(
    r"context[_ ](?:size|length|window)|maximum context|(?:prompt|input) (?:is )?too long", re.I
)
#: OpenAI's reasoning models refuse some settings, and name them.
_UNSUPPORTED = re.compile(r"unsupported|not support|max_completion_tokens", re.I)
_SETTING = re.compile(r"\b(?:max_tokens|temperature|stop)\b")
_SCHEMA = "response_format"
#: Whatever their text says, these are about the moment and not about the prompt.
_BUSY = (408, 429, 502, 503, 504)
_NO_QUOTA = "insufficient_quota"
_LONGEST_WAIT = 300
#: The longest wait that every version of the client honours.
_CLIENTS_WAIT = 60
_FAILURES_IN_A_ROW = 3


@dataclass
class _Message:
    content: str | None = None


@dataclass
class _Choice:
    message: _Message
    finish_reason: str | None = None


@dataclass
class _Completion:
    choices: list[_Choice]


class _Unavailable(RequestFailed):
    """The client has used up its tries."""


class ServerChat:
    def __init__(self, name: str, server: Server, task: Task, max_tokens: int) -> None:
        url, self._key = _address(server.base_url or ""), _key(server.api_key_env)
        path = url.path.rstrip("/").removesuffix("/chat/completions")
        is_local = bool(_LOOPBACK.fullmatch(url.host))
        self.place = url.netloc.decode()
        self.privacy = "It is on this machine." if is_local else "These dreams leave this machine."
        self.identity = f"{self.place}{path} {url.query.decode()} {name}"
        self._task, self._limit = task, max_tokens
        self._settings: dict[str, object] = {"model": name, "temperature": 0}
        self._settings |= {"max_tokens": max_tokens} | ({"stop": task.stops} if task.stops else {})
        if task.schema:
            schema = {"name": "codes", "strict": True, "schema": task.schema}
            self._settings[_SCHEMA] = {"type": "json_schema", "json_schema": schema}
        self._has_answered = False
        self._failures = self._rejections = 0
        # The dreams go only where the user sent them: no redirect is followed, and no proxy is
        # used that could read them. With an address and a key, the client looks for no others.
        self._client = openai.OpenAI(
            base_url=str(url.copy_with(path=path, query=None)),
            api_key=self._key or "none",
            default_query=dict(url.params),
            timeout=server.timeout,
            max_retries=server.retries,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=url.scheme == "https" and not is_local,
                event_hooks={"response": [_steer_retry]},
            ),
        )
        # The client's own headers describe this machine, and the accounts in its environment.
        self._headers: dict[str, str | openai.Omit] = {
            **dict.fromkeys(self._client.default_headers, openai.Omit()),
            **dict.fromkeys(("Accept", "Content-Type"), "application/json"),
            "User-Agent": "dreamcoder",
            "Authorization": f"Bearer {self._key}" if self._key else openai.Omit(),
        }

    def ask(self, messages: Messages) -> Reply:
        try:
            reply = self._post(messages, dict(self._settings))
        except _Unavailable as error:
            self._failures += 1
            if self._failures >= _FAILURES_IN_A_ROW:
                raise self._halt(f"keeps failing ({error})") from None
            raise
        except RequestFailed:
            self._rejections += 1
            if self._rejections % _FAILURES_IN_A_ROW == 0:
                self._probe()
            raise
        self._failures = self._rejections = 0
        return reply

    def _probe(self) -> None:
        """A short, harmless prompt shows whether the reports are at fault or every request is."""
        try:
            self._post(self._task.probe, dict(self._settings))
        except RequestFailed as error:
            raise self._halt(f"rejects every request ({error})") from None

    def _post(self, messages: Messages, settings: dict[str, object]) -> Reply:
        """Settings that the server refuses are changed, and kept so once it has answered."""
        started = time.perf_counter()
        try:
            body = self._client.post(
                "/chat/completions",
                cast_to=bytes,
                body=settings | {"messages": messages},
                options={"headers": self._headers},
            )
        except openai.APIConnectionError as error:
            timed_out = isinstance(error, openai.APITimeoutError)
            raise _Unavailable(
                "no reply within --timeout" if timed_out else "no connection"
            ) from None
        except openai.APIStatusError as error:
            if fewer := self._without_refused(settings, error.status_code, error.response.text):
                return self._post(messages, fewer)
            raise self._refusal(error) from None
        reply = self._reply(body, time.perf_counter() - started)
        if "stop" in settings and reply.whole and "<think>" in reply.text and not reply.answer:
            return self._post(messages, _without(settings, "stop"))  # It stopped the thoughts.
        if "temperature" in self._settings.keys() - settings.keys():
            log.info("This model refuses a temperature of 0, so its replies can vary by chance.")
        self._settings, self._has_answered = settings, True
        return reply

    def _reply(self, body: bytes, seconds: float) -> Reply:
        try:
            choice = msgspec.json.decode(body, type=_Completion).choices[0]
        except (msgspec.DecodeError, UnicodeDecodeError, IndexError):
            raise RequestFailed("the reply is not a chat completion") from None
        if choice.finish_reason in ("content_filter", "error", "abort"):
            raise RequestFailed(f"the server broke off its reply ({choice.finish_reason})")
        # A model that declines, or spends all its tokens on reasoning, answers with no text.
        text = self._redacted(choice.message.content or "")
        return Reply(text, choice.finish_reason != "length", seconds, self._limit)

    def _without_refused(
        self, settings: dict[str, object], status: int, text: str
    ) -> dict[str, object] | None:
        if _TOO_LONG.search(text):
            return None
        named = [name for name in _SETTING.findall(text) if name in settings]
        if status == 400 and named and _UNSUPPORTED.search(text):
            renamed = {"max_completion_tokens": self._limit} if named[0] == "max_tokens" else {}
            return _without(settings, named[0]) | renamed
        # Servers that take no schema say so in all sorts of ways.
        doubted = _SCHEMA in text or (status in (400, 422, 500, 501) and not self._has_answered)
        return _without(settings, _SCHEMA) if doubted and _SCHEMA in settings else None

    def _refusal(self, error: openai.APIStatusError) -> Exception:
        status, text = error.status_code, error.response.text
        if _NO_QUOTA in text:
            return self._halt("says that the account's quota is used up", "Add credit to it")
        if _is_too_long(status, text):
            return RequestFailed("the prompt is too long for the model")
        if status in _BUSY or status >= 500:
            if (wait := _retry_after(error.response)) > _LONGEST_WAIT:
                return self._halt(f"asks for a wait of {wait:,.0f} s", "Wait")
            return _Unavailable(f"HTTP {status}")
        # A refusal of the key may quote a part of it, so its text is not shown.
        detail = "" if status in (401, 403) else " ".join(self._redacted(text).split())[:160]
        if status in (400, 422):
            return RequestFailed(f"HTTP {status} {detail}")
        return self._halt(f"answered HTTP {status} {detail}".strip())

    def _halt(self, problem: str, fix: str = "Check --base-url, --llm and the key") -> Exception:
        return DreamcoderError(
            f"The server at {self.place} {problem}. {fix}, then run the same command again: "
            "the replies so far are kept."
        )

    def _redacted(self, text: str) -> str:
        # Local servers take any key, and a short one such as "a" would garble the reply.
        return text.replace(self._key, "[key]") if len(self._key) > 7 else text


def _address(base_url: str) -> httpx.URL:
    try:
        url = httpx.URL(base_url)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise DreamcoderError("--base-url takes an address such as http://localhost:8080/v1.")
    return url


def _key(variable: str | None) -> str:
    key = os.environ.get(variable or "OPENAI_API_KEY", "").strip()
    if variable and not key:
        raise DreamcoderError(
            "The variable that --api-key-env names is not set. Put the key in it."
        )
    if not (key.isascii() and key.isprintable()):
        raise DreamcoderError("The API key has a stray character in it. Set it again.")
    return key


def _without(settings: dict[str, object], name: str) -> dict[str, object]:
    return {key: value for key, value in settings.items() if key != name}


def _is_too_long(status: int, text: str) -> bool:
    return status == 413 or (status not in _BUSY and bool(_TOO_LONG.search(text)))


def _retry_after(response: Any) -> float:
    """The header gives either seconds or a date."""
    value = response.headers.get("Retry-After", "").strip()
    try:
        is_number = re.fullmatch(r"[\d.]+", value)
        return float(value) if is_number else parsedate_to_datetime(value).timestamp() - time.time()
    except ValueError:
        return 0


def _steer_retry(response: Any) -> None:
    """Tells the client not to try again where waiting won't help, and sits out a long wait."""
    if not response.is_error:
        return
    status, text = response.status_code, response.read().decode(errors="replace")
    passing, wait = status in _BUSY or status >= 500, _retry_after(response)
    if not passing or wait > _LONGEST_WAIT or _NO_QUOTA in text or _is_too_long(status, text):
        response.headers["x-should-retry"] = "false"
    elif wait > _CLIENTS_WAIT:
        time.sleep(wait)
        del response.headers["Retry-After"]
