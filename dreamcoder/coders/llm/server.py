"""A language model behind an OpenAI-compatible server."""

import re
import time
from email.utils import parsedate_to_datetime

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from dreamcoder.coders.llm.prompt import STOPS, Messages, Reply, RequestFailed, build_prompt
from dreamcoder.errors import DreamcoderError
from dreamcoder.messages import log
from dreamcoder.records import Dream

_LOOPBACK = re.compile(r"localhost|127(?:\.\d+){3}|::1")
_TOO_LONG = re.compile(
    r"context[_ ](?:size|length|window)|maximum context|(?:prompt|input) (?:is )?too long", re.I
)
#: OpenAI's reasoning models refuse some settings, and name them.
_UNSUPPORTED = re.compile(r"unsupported|not support|max_completion_tokens", re.I)
_SETTING = re.compile(r"\b(?:max_tokens|temperature|stop)\b")
#: Whatever their text says, these are about the moment and not about the prompt.
_BUSY = (408, 429, 502, 503, 504)
_PROBE = build_prompt(Dream("", "", "I was walking with my mother."), [])
_LONGEST_WAIT = 300
_FAILURES_IN_A_ROW = 3


class _TryAgain(Exception):
    def __init__(self, problem: str, wait: float | None = None) -> None:
        super().__init__(problem)
        self.wait = wait


def _retry_after(response: httpx.Response) -> float | None:
    """The header gives either seconds or a date."""
    value = response.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"\d+(?:\.\d+)?", value):
        return float(value)
    try:
        return max(float(parsedate_to_datetime(value).timestamp()) - time.time(), 0)
    except ValueError:
        return None


def _back_off(state: RetryCallState) -> float:
    failure = state.outcome.exception() if state.outcome else None
    asked = failure.wait if isinstance(failure, _TryAgain) else None
    return min(2.0 ** (state.attempt_number - 1), 30) if asked is None else asked


class ServerChat:
    def __init__(
        self, name: str, base_url: str, key: str, max_tokens: int, timeout: float, retries: int
    ) -> None:
        try:
            url = httpx.URL(base_url)
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise DreamcoderError("--base-url takes an address such as http://localhost:8080/v1.")
        if not (key.isascii() and key.isprintable()):
            raise DreamcoderError("The API key has a stray character in it. Set it again.")
        self.host = url.netloc.decode()
        self.is_local = bool(_LOOPBACK.fullmatch(url.host))
        self._url = url.copy_with(
            path=url.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        )
        self.identity = f"{self.host}{self._url.path} {name} {max_tokens}"
        self._request = {"model": name, "temperature": 0, "max_tokens": max_tokens, "stop": STOPS}
        self._key, self._retries = key, retries
        self._failures = self._rejections = 0
        # Redirects aren't followed and a local server is never reached through a proxy, so the
        # dreams go only where the user sent them.
        self._client = httpx.Client(
            timeout=timeout,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            trust_env=not self.is_local,
        )

    def ask(self, messages: Messages) -> Reply:
        try:
            reply = self._with_retries(messages)
        except _TryAgain as error:
            self._failures += 1
            if self._failures >= _FAILURES_IN_A_ROW:
                raise self._halt(f"keeps failing ({error})") from None
            raise RequestFailed(str(error)) from None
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
            self._with_retries(_PROBE)
        except (_TryAgain, RequestFailed) as error:
            raise self._halt(f"rejects every request ({error})") from None

    def _with_retries(self, messages: Messages) -> Reply:
        retrying = Retrying(
            retry=retry_if_exception_type(_TryAgain),
            stop=stop_after_attempt(self._retries + 1),
            wait=_back_off,
            reraise=True,
        )
        return retrying(self._post, messages)

    def _halt(
        self, problem: str, fix: str = "Check --base-url, --llm and the key"
    ) -> DreamcoderError:
        return DreamcoderError(
            f"The server at {self.host} {problem}. {fix}, then run the same command again: "
            "the replies so far are kept."
        )

    def _post(self, messages: Messages) -> Reply:
        started = time.perf_counter()
        try:
            response = self._client.post(self._url, json=self._request | {"messages": messages})
        except httpx.RequestError as error:
            raise _TryAgain(type(error).__name__) from None
        if not response.is_success:
            if self._dropped_setting(response):
                return self._post(messages)
            raise self._refusal(response)
        try:
            choice = response.json()["choices"][0]
            # A model that declines, or spends all its tokens on reasoning, answers with no text.
            text = choice["message"].get("content") or ""
            if not isinstance(text, str):
                raise TypeError
        except (ValueError, LookupError, TypeError, AttributeError):
            raise RequestFailed("the reply is not a chat completion") from None
        whole = choice.get("finish_reason") != "length"
        return Reply(self._redacted(text), whole, time.perf_counter() - started)

    def _dropped_setting(self, response: httpx.Response) -> bool:
        """Whether the server named a setting that it doesn't take, which is now left out."""
        text = response.text
        named = [name for name in _SETTING.findall(text) if name in self._request]
        refused = response.status_code == 400 and _UNSUPPORTED.search(text)
        if not (named and refused) or _TOO_LONG.search(text):
            return False
        value = self._request.pop(named[0])
        if named[0] == "max_tokens":
            self._request["max_completion_tokens"] = value
        elif named[0] == "temperature":
            log.info("This model refuses a temperature of 0, so its replies can vary by chance.")
        return True

    def _redacted(self, text: str) -> str:
        # Local servers take any key, and a short one such as "a" would garble the reply.
        return text.replace(self._key, "[key]") if len(self._key) > 7 else text

    def _refusal(self, response: httpx.Response) -> Exception:
        status = response.status_code
        if "insufficient_quota" in response.text:
            return self._halt("says that the account's quota is used up", "Add credit to it")
        if status == 413 or (status not in _BUSY and _TOO_LONG.search(response.text)):
            return RequestFailed("the prompt is too long for the model")
        if status in _BUSY or status >= 500:
            wait = _retry_after(response)
            if wait and wait > _LONGEST_WAIT:
                return self._halt(f"asks for a wait of {wait:,.0f} s")
            return _TryAgain(f"HTTP {status}", wait)
        # A refusal of the key may quote a part of it, so its text is not shown.
        detail = (
            "" if status in (401, 403) else " ".join(self._redacted(response.text).split())[:160]
        )
        if status in (400, 422):
            return RequestFailed(f"HTTP {status} {detail}")
        return self._halt(f"answered HTTP {status} {detail}".strip())
