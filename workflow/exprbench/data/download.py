"""Fetch a file into resources/downloads, whole or not at all."""

import logging
import re
import shutil
import sys
import time
from pathlib import Path
from threading import Lock
from typing import Any
from urllib.parse import urljoin, urlsplit
from uuid import uuid4

import requests
import urllib3
from tenacity import RetryCallState, Retrying, retry_if_exception_type
from tqdm import tqdm

from exprbench.data.content import content_fault
from exprbench.data.locations import (
    FileRef,
    address,
    configured_sha256,
    file_name,
    is_in_place,
    local_path,
    mirror_folder,
    mirror_places,
    sha256,
    verify,
)
from exprbench.errors import InputError, Unreachable

ATTEMPTS = 5  # in a row, without getting further into the file
NOT_FOUND_ATTEMPTS = 3
# In seconds. No attempt starts if it could end after the server has been silent for LONGEST_SILENCE.
FIRST_WAIT = 1.0
CONNECT_TIMEOUT = 6.0
READ_TIMEOUT = 20.0
LONGEST_SILENCE = 50.0
LONGEST_RETRY_AFTER = 120.0

logger = logging.getLogger(__name__)
_locks: dict[Path, Lock] = {}


def lock_for(path: Path) -> Lock:
    return _locks.setdefault(path.absolute(), Lock())


def _by_hand(url: str) -> str:
    return f"To supply it by hand, save {_shown(url)} as {Path(local_path(url)).absolute()}"


class NotFound(Unreachable):
    """The server or the mirror says that there is no such file."""


class _Passing(Exception):
    """A fault that another attempt may not meet."""

    def __init__(self, reason: str, retry_after: float = 0) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


def _shown(url: str) -> str:
    """The address without any password, for logs and messages."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def _retry_after(response: requests.Response) -> float:
    try:
        return urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except urllib3.exceptions.InvalidHeader:
        return 0


class _Transfer:
    """The attempts to fetch `url` over the web, from its own server or from a mirror."""

    def __init__(self, url: str, mirror: str | None, insist: bool = False) -> None:
        self.url, self.mirror = url, mirror
        self.source = f"{mirror.rstrip('/')}/{_shown(url).partition('://')[2]}" if mirror else url
        self.name = file_name(url)
        self.last_heard = time.monotonic()
        self.not_found_attempts = NOT_FOUND_ATTEMPTS if insist else 1
        self.failures = self.furthest = 0
        self.resumable = False
        self.version: str | None = None  # of the file whose start has been received

    def _reason(self, fault: object) -> str:
        return f"Could not download {_shown(self.source)}: {fault}."

    def _check_redirect(self, response: requests.Response, **_: Any) -> None:
        if not response.is_redirect:
            return
        target = urljoin(response.url, response.headers["Location"])
        goal, source = urlsplit(_shown(target)), urlsplit(_shown(self.source))
        if self.mirror and goal.netloc != source.netloc:
            raise Unreachable(
                self._reason(f"it redirects away from the mirror, to {goal.geturl()}"), _by_hand(self.url)
            )
        if goal.scheme not in ("https", source.scheme):
            raise Unreachable(
                self._reason(f"it redirects to the insecure {goal.geturl()}"), _by_hand(self.url)
            )

    def get(self, headers: dict[str, str]) -> requests.Response:
        return requests.get(
            self.source,
            stream=True,
            timeout=(CONNECT_TIMEOUT, READ_TIMEOUT),
            headers={"Accept-Encoding": "identity", "User-Agent": "exprbench", **headers},
            hooks={"response": self._check_redirect},
        )

    def _check_status(self, response: requests.Response, start: int) -> None:
        status = response.status_code
        answer = f"the server answered {status} {response.reason}"
        if status == 200 or response.headers.get("Content-Range", "").startswith(f"bytes {start}-"):
            return
        if status in (404, 410):
            self.not_found_attempts -= 1
            if not self.not_found_attempts:
                raise NotFound(self._reason(answer), _by_hand(self.url))
        elif status in (206, 416):
            self.resumable = False
        elif status not in (403, 408, 429) and status < 500:
            raise Unreachable(self._reason(answer), _by_hand(self.url))
        raise _Passing(answer, _retry_after(response))

    def _receive(self, part: Path) -> None:
        start = part.stat().st_size if self.resumable else 0
        rest = {"Range": f"bytes={start}-"} | ({"If-Range": self.version} if self.version else {})
        with self.get(rest if start else {}) as response:
            self.last_heard = time.monotonic()
            self._check_status(response, start)
            headers, is_gzip = response.headers, self.name.endswith(".gz")
            if response.status_code == 200:
                start = 0
                self.version = headers.get("ETag") or headers.get("Last-Modified")
                # Two versions of a file must never be joined. Gzip's checksum would show it.
                self.resumable = is_gzip or bool(self.version and "Content-Encoding" not in headers)
            length = headers.get("Content-Length", "")
            # The job's own stderr goes to its log, so progress is drawn on the process's.
            bar = tqdm(
                desc=self.name,
                initial=start,
                total=start + int(length) if length.isdecimal() else None,
                unit="B",
                unit_scale=True,
                file=sys.__stderr__,
                disable=None,
            )
            with part.open("ab" if start else "wb") as file, bar:
                # Some servers label a .gz file as gzip-encoded; it must stay packed.
                while chunk := response.raw.read1(1 << 16, decode_content=not is_gzip):
                    file.write(chunk)
                    bar.update(len(chunk))
                    self.last_heard = time.monotonic()

    def _attempt(self, part: Path) -> None:
        self.failures += 1
        try:
            self._receive(part)
        except requests.exceptions.SSLError as error:
            raise _Passing(f"the secure connection failed ({error})") from None
        except (requests.Timeout, urllib3.exceptions.TimeoutError):
            raise _Passing("the server did not answer in time") from None
        except requests.ConnectionError:
            raise _Passing("the server cannot be reached") from None
        except requests.RequestException as error:
            raise Unreachable(self._reason(error), _by_hand(self.url)) from None
        except urllib3.exceptions.HTTPError:
            raise _Passing("the connection broke before the end of the file") from None
        finally:
            if self.resumable and part.stat().st_size > self.furthest:
                self.furthest, self.failures = part.stat().st_size, 1
        if fault := content_fault(part, self.name):
            self.resumable = False
            raise _Passing(fault)

    @staticmethod
    def _fault(state: RetryCallState) -> _Passing:
        fault = state.outcome.exception() if state.outcome else None
        assert isinstance(fault, _Passing)
        return fault

    def _wait(self, state: RetryCallState) -> float:
        return max(FIRST_WAIT * 2 ** (self.failures - 1), self._fault(state).retry_after)

    def _stop(self, state: RetryCallState) -> bool:
        asked = self._fault(state).retry_after
        if self.failures >= ATTEMPTS or asked > LONGEST_RETRY_AFTER:
            return True
        silence = time.monotonic() - self.last_heard
        return not asked and silence + self._wait(state) + READ_TIMEOUT > LONGEST_SILENCE

    def _log_wait(self, state: RetryCallState) -> None:
        logger.info("%s Trying again in %.0f s.", self._reason(self._fault(state)), self._wait(state))

    def run(self, part: Path) -> None:
        retrying = Retrying(
            retry=retry_if_exception_type(_Passing),
            wait=self._wait,
            stop=self._stop,
            before_sleep=self._log_wait,
            reraise=True,
        )
        try:
            retrying(self._attempt, part)
        except _Passing as fault:
            wait = f" and asks to wait {fault.retry_after:.0f} s" if fault.retry_after else ""
            raise Unreachable(self._reason(f"{fault}{wait}"), _by_hand(self.url)) from None


def _copy_from_folder(url: str, folder: Path, part: Path) -> None:
    places = mirror_places(url, folder)
    source = next((place for place in places if place.is_file()), None)
    if source is None:
        raise NotFound(f"The mirror has no file {places[0]}.", _by_hand(url))
    shutil.copyfile(source, part)
    if fault := content_fault(part, file_name(url)):
        raise Unreachable(f"Cannot use the mirror's {source}: {fault}.", _by_hand(url))


def listing(url: str, mirror: str | None) -> list[str]:
    """Return the names in a folder on the web or in a mirror, or none if it does not show them."""
    if folder := mirror_folder(mirror):
        return sorted(file.name for file in mirror_places(url, folder)[0].glob("*"))
    try:
        with _Transfer(url, mirror).get({}) as response:
            return re.findall(r'href="(?:[^"]*/)?([^"/]+)"', response.text) if response.ok else []
    except (requests.RequestException, Unreachable):
        return []


def download(ref: FileRef, mirror: str | None = None, *, insist: bool = False) -> Path:
    """Return the file's local path, fetching it first unless it is there. A `mirror` is the only source.

    With `insist`, a server's "not found" is believed only when it is repeated.
    """
    url, path = address(ref), Path(local_path(ref))
    with lock_for(path):
        if url and not path.is_file():
            _fetch(url, path, configured_sha256(ref), mirror, insist)
        elif not is_in_place(ref):
            verify(ref)
    return path


def _fetch(url: str, path: Path, expected: str | None, mirror: str | None, insist: bool) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f".{uuid4().hex}.part")
    try:
        if folder := mirror_folder(mirror):
            _copy_from_folder(url, folder, part)
        else:
            _Transfer(url, mirror, insist).run(part)
        found = sha256(part)
        if expected and found != expected:
            raise InputError(
                f"{_shown(url)} has sha256 {found}, but the config expects {expected}, so it was not kept. "
                "If the file was revised and you want the new one, correct `sha256`."
            )
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)
    logger.info("Fetched %s (%d bytes, sha256 %s).", _shown(url), path.stat().st_size, found)
