"""Speaks the server's HTTP: a form goes out, and Arrow's messages come back."""

from __future__ import annotations

import contextlib
import http.client
import json
import ssl
import uuid
from collections.abc import Generator, Iterable
from typing import Any
from urllib.parse import urlsplit

import pyarrow as pa

from ._errors import SparError, from_reply

_ARROW = "application/vnd.apache.arrow.stream"
_SECONDS_TO_CONNECT = 10
_LEAST_POOLED = 1 << 16

Form = Iterable[tuple[str, "str | pa.Buffer"]]


class _PlainConnection(http.client.HTTPConnection):
    """Under HTTP/1.1, the server's chunks of 4 KB would take longer than all the rest."""

    _http_vsn = 10
    _http_vsn_str = "HTTP/1.0"


class Transport:
    """Makes a connection for each request, so that threads may share it."""

    def __init__(self, url: str, token: str, tls: ssl.SSLContext | None = None) -> None:
        self._address = urlsplit(url)
        if self._address.scheme not in ("http", "https") or not self._address.hostname:
            raise ValueError("a server's URL starts with http:// or https://")
        if "@" in self._address.netloc:
            raise ValueError("give the token as token=, not in the URL")
        if not (token.isascii() and token.isprintable()):
            raise ValueError("a token is printable ASCII")
        self._token = token
        self._tls = tls

    def messages(self, path: str, form: Form) -> Generator[pa.Message, None, None]:
        """Posts the form. Leaving early, as after Ctrl-C, cancels the job."""
        request = uuid.uuid4().hex
        body = _multipart(form, request)
        headers = {
            "Accept": _ARROW + ";schemas=many",
            "Content-Type": "multipart/form-data; boundary=" + request,
            "Content-Length": str(sum(len(piece) for piece in body)),
            "X-Request-Id": request,
        }
        try:
            with self._reply("POST", path, headers, body, None) as reply:
                yield from pa.MessageReader.open_stream(_WholeReply(reply))
        except (KeyboardInterrupt, GeneratorExit):
            self._cancel(request)
            raise

    def _cancel(self, request: str) -> None:
        """The server also notices the closed connection, but later, and not on every system."""
        with contextlib.suppress(SparError):
            with self._reply("GET", "/jobs", {}, None, _SECONDS_TO_CONNECT) as reply:
                jobs = json.load(reply)
            for job in jobs:
                if job["request"] == request:
                    with self._reply("DELETE", f"/jobs/{job['id']}", {}, None, _SECONDS_TO_CONNECT):
                        return

    @contextlib.contextmanager
    def _reply(
        self, method: str, path: str, headers: dict[str, str], body: Any, timeout: float | None
    ) -> Generator[http.client.HTTPResponse, None, None]:
        place = self._address.netloc
        try:
            with contextlib.closing(self._connection()) as connection:
                connection.connect()
                connection.sock.settimeout(timeout)
                headers = {**headers, "Host": place, "Authorization": "Bearer " + self._token}
                # A server that refuses a large body says why, though it has stopped reading.
                with contextlib.suppress(BrokenPipeError, ConnectionResetError):
                    connection.request(method, self._address.path.rstrip("/") + path, body, headers)
                with connection.getresponse() as reply:
                    if reply.status >= 300:
                        raise from_reply(reply.read(), f"{place} answered {reply.status}")
                    yield reply
        except (OSError, http.client.HTTPException) as failure:
            raise SparError(f"the connection to {place} failed: {failure}") from None

    def _connection(self) -> http.client.HTTPConnection:
        place = self._address.netloc
        if self._address.scheme == "https":
            return http.client.HTTPSConnection(
                place, timeout=_SECONDS_TO_CONNECT, context=self._tls
            )
        # A proxy may refuse HTTP/1.0.
        is_near = self._address.hostname in ("127.0.0.1", "::1", "localhost")
        kind = _PlainConnection if is_near else http.client.HTTPConnection
        return kind(place, timeout=_SECONDS_TO_CONNECT)


def _multipart(form: Form, boundary: str) -> list[Any]:
    pieces: list[Any] = []
    for name, content in form:
        if not name.isprintable() or '"' in name:
            raise ValueError(f"{name!r} cannot be a parameter's name")
        kind = "text/plain" if isinstance(content, str) else _ARROW
        pieces += [
            f'--{boundary}\r\nContent-Disposition: form-data; name="{name}"\r\n'
            f"Content-Type: {kind}\r\n\r\n".encode(),
            content.encode() if isinstance(content, str) else memoryview(content),
            b"\r\n",
        ]
    return [*pieces, f"--{boundary}--\r\n".encode()]


class _WholeReply:
    """A reply as pyarrow reads it. Left alone, pyarrow could take a part for the whole."""

    closed = False

    def __init__(self, reply: http.client.HTTPResponse) -> None:
        self._reply = reply

    def read_buffer(self, size: int) -> pa.Buffer | bytes:
        """pyarrow prefers this to `read`. Its own memory comes in larger pages than Python's."""
        if size < _LEAST_POOLED:
            return self.read(size)
        piece = pa.allocate_buffer(size)
        if self._reply.readinto(memoryview(piece)) < size:
            raise SparError("the connection broke before the result's end")
        return piece

    def read(self, size: int) -> bytes:
        piece = self._reply.read(size)
        if piece == b"\nerr":  # It stands where the length of a message would.
            note = self._reply.readline().removeprefix(b"or: ")
            raise from_reply(note, "the result failed half-way")
        if len(piece) < size:
            raise SparError("the connection broke before the result's end")
        return piece
