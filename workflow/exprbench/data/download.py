"""Fetch a file into resources/downloads, whole or not at all."""

import logging
import shutil
import sys
import time
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit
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
    local_path,
    mirror_folder,
    mirror_places,
    sha256,
    verify,
)
from exprbench.errors import InputError, Unreachable

ATTEMPTS = 5
# In seconds. No attempt starts if it could end after the server has been silent for LONGEST_SILENCE.
FIRST_WAIT = 1.0
CONNECT_TIMEOUT = 6.0
READ_TIMEOUT = 20.0
LONGEST_SILENCE = 50.0
LONGEST_RETRY_AFTER = 120.0

logger = logging.getLogger(__name__)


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

    def __init__(self, url: str, mirror: str | None) -> None:
        self.url, self.mirror = url, mirror
        self.source = f"{mirror.rstrip('/')}/{_shown(url).partition('://')[2]}" if mirror else url
        self.name = unquote(urlsplit(url).path.rpartition("/")[2])
        self.last_heard = time.monotonic()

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

    def _receive(self, part: Path) -> None:
        with requests.get(
            self.source,
            stream=True,
            timeout=(CONNECT_TIMEOUT, READ_TIMEOUT),
            headers={"Accept-Encoding": "identity", "User-Agent": "exprbench"},
            hooks={"response": self._check_redirect},
        ) as response:
            self.last_heard = time.monotonic()
            status = response.status_code
            answer = f"the server answered {status} {response.reason}"
            if status in (403, 408, 429) or status >= 500:
                raise _Passing(answer, _retry_after(response))
            if status != 200:
                raise (NotFound if status in (404, 410) else Unreachable)(
                    self._reason(answer), _by_hand(self.url)
                )
            length = response.headers.get("Content-Length", "")
            # The job's own stderr goes to its log, so progress is drawn on the process's.
            bar = tqdm(
                desc=self.name,
                total=int(length) if length.isdecimal() else None,
                unit="B",
                unit_scale=True,
                file=sys.__stderr__,
                disable=None,
            )
            with part.open("wb") as file, bar:
                # Some servers label a .gz file as gzip-encoded; it must stay packed.
                for chunk in response.raw.stream(1 << 16, decode_content=not self.name.endswith(".gz")):
                    file.write(chunk)
                    bar.update(len(chunk))
                    self.last_heard = time.monotonic()

    def _attempt(self, part: Path) -> None:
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
        if fault := content_fault(part, self.name):
            raise _Passing(fault)

    @staticmethod
    def _fault(state: RetryCallState) -> _Passing:
        fault = state.outcome.exception() if state.outcome else None
        assert isinstance(fault, _Passing)
        return fault

    def _wait(self, state: RetryCallState) -> float:
        return max(FIRST_WAIT * 2 ** (state.attempt_number - 1), self._fault(state).retry_after)

    def _stop(self, state: RetryCallState) -> bool:
        asked = self._fault(state).retry_after
        if state.attempt_number >= ATTEMPTS or asked > LONGEST_RETRY_AFTER:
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
    if fault := content_fault(part, source.name):
        raise Unreachable(f"Cannot use the mirror's {source}: {fault}.", _by_hand(url))


def download(ref: FileRef, mirror: str | None = None) -> Path:
    """Return the file's local path, fetching it first unless it is there. A `mirror` is the only source."""
    url, path = address(ref), Path(local_path(ref))
    if url is None or path.is_file():
        verify(ref)
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f".{uuid4().hex}.part")
    try:
        if folder := mirror_folder(mirror):
            _copy_from_folder(url, folder, part)
        else:
            _Transfer(url, mirror).run(part)
        found, expected = sha256(part), configured_sha256(ref)
        if expected and found != expected:
            raise InputError(
                f"{_shown(url)} has sha256 {found}, but the config expects {expected}, so it was not kept. "
                "If the file was revised and you want the new one, correct `sha256`."
            )
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)
    logger.info("Fetched %s (%d bytes, sha256 %s).", _shown(url), path.stat().st_size, found)
    return path
