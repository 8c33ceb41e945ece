"""Runs the application on a port."""

import ipaddress
import os
import socket

import uvicorn

from ludometry.core.errors import InputError
from ludometry.core.progress import note
from ludometry.web.app import create_app


def listen(host: str, port: int) -> socket.socket:
    """A socket on which a browser can already wait. Port 0 takes any free one."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server((address[0], port), family=family)
    except socket.gaierror:
        raise InputError(f"cannot listen on {host}: no such host") from None
    except (OSError, OverflowError, ValueError) as error:
        reason = os.strerror(error.errno).lower() if isinstance(error, OSError) and error.errno else error
        raise InputError(f"cannot listen on {host}, port {port}: {reason}") from None
    # asyncio leaves this out for a socket that it is handed, and small answers would then wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
        note(f"{host} is open to other machines, and anyone who reaches it can use this one's time")
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def serve(listener: socket.socket, host: str) -> None:
    """Serve until Ctrl-C."""
    app = create_app([host, socket.gethostname()])
    config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=1)
    uvicorn.Server(config).run([listener])
