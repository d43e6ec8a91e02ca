"""Zips laid out as MakeHuman's makers' are, and a loopback server that can misbehave."""

import io
import json
import re
import threading
import zipfile
import zlib
from contextlib import contextmanager, suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from outside_data import DATA

SOURCE = DATA / "makehuman"
_FEW = {
    "core": ("3dobjs/*", "rigs/standard/rig.default.json"),
    "faceunits01": ("targets/faceunits/jaw*",),
    "system_assets": ("clothes/shoes01/*", "eyebrows/eyebrow001/*"),
}


def files_in(folder, *patterns):
    found = (path for pattern in patterns or ["**/[!.]*"] for path in sorted(folder.glob(pattern)))
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in found if p.is_file()}


def zipped(files, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def data_of(name, whole=False):
    """What installing the pack should give."""
    files = files_in(SOURCE / name, *(() if whole else _FEW[name]))
    files = {path: data for path, data in files.items() if not path.endswith(".mpfbskel")}
    if name == "system_assets":
        index = {"shoes01": {"author": "makehuman_system", "license": "CC0", "type": "clothes"}}
        files["packs/makehuman_system_assets.json"] = json.dumps(index).encode()
    return files


def zip_of(name, whole=False, root="mpfb2-2.0.17/src/mpfb/"):
    files = data_of(name, whole)
    if name == "core":
        files = {f"{root}data/{path}": data for path, data in files.items()}
        files |= {f"{root}{path}": b"print()" for path in ("__init__.py", "data/targets/run.py")}
        files[f"{root}ui/properties/age.json"] = b"{}"
    return zipped(files)


def served_from(address, offered):
    """The packs, with two addresses on that server in the place of their makers'."""
    return tuple(
        replace(pack, addresses=tuple(f"{address}/{way}/{pack.name}" for way in ("main", "mirror")))
        for pack in offered
    )


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, start = self.server, 0
        server.asked.append((self.path, self.headers["Range"]))
        if (data := server.files.get(self.path, server.files.get(self.path.split("/")[2]))) is None:
            return self.send_error(404)
        tag = f'"{zlib.crc32(data)}"'
        is_same = self.headers["If-Range"] == tag or not server.heeds_if_range
        if self.headers["Range"] and server.has_ranges and is_same:
            start = int(re.fullmatch(r"bytes=(\d+)-", self.headers["Range"])[1])
            if start >= len(data):
                return self.send_error(416)
        self.send_response(206 if start else 200)
        self.send_header("ETag", tag)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
        if server.tells_length:
            self.send_header("Content-Length", str(len(data) - start))
        self.end_headers()
        end = start + server.cuts.pop(0) if server.cuts else len(data)
        middle = max(start, min(end, len(data) // 2))
        with suppress(ConnectionError):
            self.wfile.write(data[start:middle])
            server.flowing.wait()
            self.wfile.write(data[middle:end])
        return None

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    has_ranges = heeds_if_range = tells_length = True

    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.files = files  # by a pack's name, or by a whole path; None is not found
        self.asked = []  # each path and range
        self.cuts = []  # after how many bytes each of the next answers ends
        self.flowing = threading.Event()  # While it is clear, answers stall half way.
        self.flowing.set()


@contextmanager
def serving(whole=False, files=None):
    with Server(files or {name: zip_of(name, whole) for name in _FEW}) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.flowing.set()
            server.shutdown()
