import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest


@dataclass
class Server:
    address: str
    folder: Path
    client: httpx.Client

    def post(self, route, **body):
        return self.client.post(f"/api/{route}", json=body)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The real command, on a free port of loopback and in a folder of its own."""
    folder = tmp_path_factory.mktemp("served")
    command = [sys.executable, "-u", "-m", "ludometry", "serve", "--no-open", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(word for word in process.stdout.readline().split() if word.startswith("http:"))
            with httpx.Client(base_url=address, timeout=300, trust_env=False) as client:
                yield Server(address, folder, client)
        finally:
            process.terminate()
