"""One HTTP request at a time, each under a deadline."""

import asyncio
import threading
import time
import weakref
from collections.abc import Coroutine, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from tool_envs.errors import UsageError, require
from tool_envs.evaluation.openai.credentials import Credentials, origin
from tool_envs.evaluation.threaded import PolicyError, one_line

_CONNECT_SECONDS = 5.0


class HttpAnswer(NamedTuple):
    status: int
    text: str
    headers: Mapping[str, str]
    seconds: float


class Connection:
    """The official client, without its retries, which would give a model's broken call another chance.

    It is the asynchronous client, on a thread of its own. The other one limits only the silence between
    two bytes, and cannot be interrupted.
    """

    def __init__(self, credentials: Credentials, timeout: float) -> None:
        self._openai = openai = require("openai", "openai")
        if not timeout > 0:
            raise UsageError(f"The time-out must be above 0 seconds, not {timeout}.")
        try:
            self._client = openai.AsyncOpenAI(
                api_key=credentials.key or "none",
                base_url=credentials.url,
                default_headers=dict.fromkeys(credentials.withheld, openai.Omit()) | credentials.headers,
                http_client=openai.DefaultAsyncHttpxClient(
                    event_hooks={"request": [partial(_stay_at, credentials.url)]}
                ),
                max_retries=0,
                timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
            )
        except Exception as error:  # The HTTP library's own type, which differs between client versions.
            raise UsageError(f"Cannot set up the client: {credentials.hide(str(error))}") from None
        url = self._client.base_url
        self.host: str = url.host
        self.address = credentials.hide(f"{url.scheme}://{url.netloc.decode()}{url.path}", in_reply=True)
        self._credentials, self._timeout, self._loop = credentials, timeout, asyncio.new_event_loop()
        threading.Thread(target=_run_until_stopped, args=(self._loop, self._client), daemon=True).start()
        weakref.finalize(self, self._loop.call_soon_threadsafe, self._loop.stop).atexit = False

    def check(self) -> None:
        """Raise if nothing listens. Any answer will do, since not every server lists its models."""

        async def list_models() -> Any:
            return await self._client.models.with_raw_response.list()

        try:
            with suppress(TimeoutError):  # It took the connection, so it is only busy.
                self._wait(list_models(), 2 * _CONNECT_SECONDS)
        except self._openai.APIConnectionError as error:
            reason = self._credentials.hide(str(error.__cause__ or "") or str(error))
            raise UsageError(f"Cannot reach {self.address} ({one_line(reason)}). Is it running?") from None

    def post(self, body: dict[str, Any]) -> HttpAnswer:
        """Ask for a completion. Every error is raised `from None`, since the client's may quote the key."""
        create = self._client.chat.completions.with_raw_response.create
        try:
            return self._wait(create(model=body["model"], messages=[], extra_body=body), self._timeout)
        except TimeoutError:
            message = "The request timed out. Raise --timeout, or cap long replies with --max-new-tokens."
            raise PolicyError(message) from None
        except self._openai.APIConnectionError:
            raise ConnectionLostError("The connection was lost.") from None

    def _wait(self, request: Coroutine[Any, Any, Any], seconds: float) -> HttpAnswer:
        start = time.monotonic()
        future = asyncio.run_coroutine_threadsafe(request, self._loop)
        try:
            response = future.result(min(seconds, threading.TIMEOUT_MAX)).http_response
        except self._openai.APIStatusError as error:
            response = error.response
        except self._openai.APIConnectionError as error:
            if isinstance(error.__cause__, UsageError):
                raise error.__cause__ from None
            raise
        finally:
            future.cancel()  # This closes the socket, which tells the server to stop generating.
        text = response.content.decode("utf-8-sig", "replace")
        return HttpAnswer(response.status_code, text, response.headers, time.monotonic() - start)


class ConnectionLostError(PolicyError):
    """The server may have gone for good."""


async def _stay_at(url: str, request: Any) -> None:
    """The client follows a redirect with the headers and the body, whose secrets are for the first server."""
    if origin(str(request.url)) != origin(url):
        other = f"{request.url.scheme}://{request.url.netloc.decode()}"
        raise UsageError(f"The server redirects to {other}. If you trust that one, name it with --base-url.")


def _run_until_stopped(loop: asyncio.AbstractEventLoop, client: Any) -> None:
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        runner.get_loop().run_forever()
        runner.run(client.close())
