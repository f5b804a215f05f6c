"""A web server on this machine that serves a folder and misbehaves on request."""

import threading
import zlib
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

    def send_file(self, body, cut=False):
        status, headers = 200, {}
        if self.server.resumes:
            headers["ETag"] = f'"{zlib.crc32(body)}"'
            if "Range" in self.headers and self.headers["If-Range"] == headers["ETag"]:
                start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
                headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
                status, body = 206, body[start:]
        sent = body[: len(body) // 2] if cut else body
        self.server.bytes_sent += len(sent)
        self.answer(status, sent, {"Content-Length": len(body), **headers})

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
        if file.is_dir():
            body = "".join(f'<a href="{each.name}">{each.name}</a>' for each in file.iterdir()).encode()
        if fault == "silence":
            server.closing.wait()
        elif fault == "cut stream":
            self.send_file(body, cut=True)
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
            self.send_file(body)


@contextmanager
def serving(folder):
    """`faults[file name]` lists the next answers: a status, a fault's name or (status, body, headers)."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.folder, server.faults, server.requests = folder, defaultdict(list), []
    server.lock, server.closing = threading.Lock(), threading.Event()
    server.delay = server.active = server.most_active = server.bytes_sent = 0
    server.resumes = False
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.closing.set()
        server.shutdown()
        server.server_close()
