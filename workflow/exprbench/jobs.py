"""What every rule's script does around its work."""

import gc
import logging
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from exprbench.errors import InputError

_FAULT = "\nexprbench: "


@contextmanager
def logged(log: str) -> Iterator[None]:
    """Send output to the job's log, and show bad input on the terminal without a traceback."""
    terminal = sys.stderr
    gc.freeze()  # the imports live until the end, and searching them for garbage takes a tenth of a short job
    with Path(log).open("w", encoding="utf-8") as file, redirect_stdout(file), redirect_stderr(file):
        logging.basicConfig(stream=file, format="%(message)s", force=True)
        logging.getLogger("exprbench").setLevel(logging.INFO)
        try:
            yield
        except InputError as error:
            for stream in (file, terminal):
                print(f"{_FAULT}{error}\n", file=stream)
            sys.exit(1)
        except Exception:
            traceback.print_exc(file=file)
            raise


def input_faults(logs: Iterable[str]) -> list[str]:
    """Return the messages about bad input with which these failed jobs ended."""
    texts = (Path(log).read_text(encoding="utf-8") for log in sorted(logs) if Path(log).is_file())
    return [_FAULT + text.rpartition(_FAULT)[2].rstrip() for text in texts if _FAULT in text]
