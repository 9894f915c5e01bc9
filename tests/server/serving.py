"""`spkgdiag serve` on a free loopback port, for the length of a `with` block."""

import json
import os
import signal
import subprocess
from http.client import HTTPConnection
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import psutil

from tests.cohorts import ROOT
from tests.command import COMMAND, heed_ctrl_c

STORED = ROOT / "tests/diagnosis/stored"
JSON = {"Content-Type": "application/json"}


class Reply(NamedTuple):
    status: int
    body: bytes
    headers: Any

    @property
    def json(self):
        return json.loads(self.body)


class Server:
    def __init__(self, folder, model, *options, command=COMMAND, **environment):
        self.process = psutil.Popen(
            [command, "serve", model, "--port", "0", *options],
            cwd=folder,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            preexec_fn=heed_ctrl_c,
        )

    def __enter__(self):
        first = self.process.stdout.readline()
        assert first.startswith("Serving at "), first + self.stop()
        self.url = first.split()[2]
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.stop()

    def stop(self):
        """As Ctrl-C does. Gives what it has printed, once all of its processes have ended."""
        os.killpg(self.process.pid, signal.SIGINT)
        return self.process.communicate(timeout=30)[0]

    @property
    def workers(self):
        return [each for forker in self.process.children() for each in forker.children()]

    def connect(self):
        return HTTPConnection(urlsplit(self.url).netloc, timeout=60)

    def send(self, path, body=None, **headers):
        """A GET without a body. One that isn't bytes is sent as JSON."""
        content = body if body is None or isinstance(body, bytes) else json.dumps(body)
        named = JSON | {name.replace("_", "-"): value for name, value in headers.items()}
        connection = self.connect()
        connection.request("GET" if body is None else "POST", path, content, named)
        response = connection.getresponse()
        reply = Reply(response.status, response.read(), response.headers)
        connection.close()
        return reply
