"""Let local jobs skip their imports.

Importing pandas, scikit-learn and numba takes longer than most cross-validations. So a local run starts one
server that imports them, and each job's script hands itself over to a fork of that server. Jobs still get a
process each, and import exprbench afresh. On a cluster, in conda or with `--no-hooks`, there is no server.
"""

import atexit
import gc
import json
import os
import runpy
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn

_SERVER = "EXPRBENCH_WARM_START"
_LIBRARIES = (
    "pandas pyarrow.dataset pyarrow.parquet scipy.stats sklearn.cluster sklearn.svm pydantic.main "
    "snakemake.script"
)
_STANDARD_STREAMS = [0, 1, 2]
# Each job has one core, and only a process with one thread can safely fork.
_ONE_THREAD = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    "JE_ARROW_MALLOC_CONF": "background_thread:false",
}


def start_server() -> None:
    """Serve this process's jobs until it ends. Only Linux can safely fork these libraries."""
    if sys.platform != "linux":
        return
    folder = tempfile.mkdtemp(prefix="exprbench-", dir="/tmp")  # private, and short enough for a socket
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{folder}/socket")
        listener.listen(socket.SOMAXCONN)
        server = subprocess.Popen(
            [sys.executable, "-P", __file__, str(listener.fileno())],
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            env=os.environ | _ONE_THREAD,
        )
    atexit.register(server.communicate)
    os.environ[_SERVER] = json.dumps({"socket": f"{folder}/socket", "prefix": sys.prefix})


def hand_over() -> None:
    """Run the calling script in the server and exit with its status, or return if there is none."""
    server = json.loads(os.environ.pop(_SERVER, "{}"))
    if server.get("prefix") != sys.prefix:
        return
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(server["socket"])
        socket.send_fds(connection, [b"\0"], _STANDARD_STREAMS)
        job = {"script": sys.argv[0], "folder": str(Path.cwd()), "environment": dict(os.environ)}
        connection.sendall(json.dumps(job).encode() + b"\n")
        status = connection.recv(1)
    sys.exit(status[0] if status else "exprbench: the job was killed, perhaps for lack of memory.")


def _run_job(connection: socket.socket) -> NoReturn:
    import fcntl

    status = 1
    try:
        for stream, copy in zip(_STANDARD_STREAMS, socket.recv_fds(connection, 1, 3)[1], strict=True):
            os.dup2(copy, stream)
        job = json.loads(connection.makefile("rb").readline())
        # If Snakemake's process for the job is killed, its socket closes, and SIGIO ends this one too.
        fcntl.fcntl(connection, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(connection, fcntl.F_SETFL, os.O_ASYNC)
        if select.select([connection], [], [], 0)[0]:
            os._exit(1)
        os.chdir(job["folder"])
        os.environ.update(job["environment"])
        tempfile.tempdir = None
        runpy.run_path(job["script"], run_name="__main__")
        status = 0
    except SystemExit as request:
        status = int(bool(request.code))
    except BaseException:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            connection.sendall(bytes([status]))
        os._exit(status)


def _serve(listener: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.environ.pop(_SERVER, None)
    for library in _LIBRARIES.split():
        import_module(library)
    import_module("numba").njit(lambda: 0)()  # its first use loads the compiler's tables
    gc.freeze()  # or each fork's first collection would copy every page of these imports
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as connection:
            if not os.fork():
                listener.close()
                _run_job(connection)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    with suppress(ChildProcessError):
        while True:
            os.wait()


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
