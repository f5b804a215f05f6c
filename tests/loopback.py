"""A web server on this machine that serves a folder and misbehaves on request."""

import threading
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def answer(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        server = self.server
        with server.lock:
            server.requests.append(self.path)
            server.active += 1
            server.most_active = max(server.most_active, server.active)
            faults = server.faults[self.path.rpartition("/")[2]]
            fault = faults.pop(0) if faults else None
        server.closing.wait(server.delay)
        with server.lock:
            server.active -= 1
        file = server.folder / unquote(self.path).lstrip("/")
        body = file.read_bytes() if file.is_file() else None
        if fault == "silence":
            server.closing.wait()
        elif fault == "cut stream":
            self.answer(200, body[: len(body) // 2], {"Content-Length": len(body)})
        elif fault == "cut file":
            self.answer(200, body[: len(body) // 2])
        elif fault == "captcha":
            self.answer(200, b"\n<!DOCTYPE html><html><body>Are you a robot?</body></html>")
        elif isinstance(fault, int):
            self.answer(fault)
        elif fault:
            self.answer(*fault)
        elif body is None:
            self.answer(404)
        else:
            self.answer(200, body)


@contextmanager
def serving(folder):
    """`faults[file name]` lists the next answers: a status, a fault's name or (status, body, headers)."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.folder, server.faults, server.requests = folder, defaultdict(list), []
    server.lock, server.closing = threading.Lock(), threading.Event()
    server.delay = server.active = server.most_active = 0
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.closing.set()
        server.shutdown()
        server.server_close()
