"""The way into a room: its addresses, its code, and the limits on guessing."""

import hmac
import ipaddress
import secrets
import socket
import time
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from quetwidgets.errors import InputError
from quetwidgets.words import quote

_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_MOST_REMEMBERED = 10_000


def _drawn(length: int) -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(length))


def is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


@dataclass
class RateLimit:
    """Allows `most` at once, and then `rate` each second."""

    most: float
    rate: float
    _used: float = 0
    _at: float = field(default_factory=time.monotonic)

    @property
    def wait(self) -> float:
        """The seconds until there is one to take."""
        now = time.monotonic()
        self._used, self._at = max(0.0, self._used - (now - self._at) * self.rate), now
        return max(0.0, self._used + 1 - self.most) / self.rate

    def take(self) -> None:
        self._used += 1


@dataclass
class Keys:
    """What a room keeps over a restart. `code` is typed; `link` is in the QR code, and too long to
    guess; `wall` is the teacher's."""

    port: int = 0
    code: str = field(default_factory=lambda: _drawn(6))
    link: str = field(default_factory=lambda: _drawn(16))
    wall: str = field(default_factory=lambda: _drawn(26))


def lan_addresses() -> list[str]:
    """The addresses of this machine's interfaces, the likeliest first. Nothing is sent."""
    import psutil

    states, found = psutil.net_if_stats(), []
    for name, entries in psutil.net_if_addrs().items():
        is_virtual = name.lower().startswith(("docker", "br-", "veth", "vir", "vm", "tun", "utun"))
        for entry in entries:
            if entry.family == socket.AF_INET and name in states and states[name].isup:
                address = ipaddress.ip_address(entry.address)
                rank = (address.is_link_local, is_virtual, not address.is_private)
                found += [] if address.is_loopback else [(rank, entry.address)]
    return [address for _, address in sorted(found, key=lambda entry: entry[0])]


def check_address(address: object) -> str:
    parts = urlsplit(address) if isinstance(address, str) else None
    if not (parts and parts.scheme in {"http", "https"} and parts.hostname) or parts.query:
        example = "https://school.example/maths/"
        raise InputError(f"address is where pupils go, such as {example}, not {quote(address)}.")
    return parts._replace(path=parts.path.rstrip("/") + "/", fragment="").geturl()


class Admission:
    """Checks hosts, origins and codes. `public` is a reverse proxy's address, if there is one."""

    def __init__(self, keys: Keys, lan: bool, public: str) -> None:
        self.keys, self.public = keys, public
        self.lan = lan_addresses() if lan else []
        names = [socket.gethostname() + end for end in ("", ".local")] if lan else []
        self._hosts = {*_LOOPBACK, *self.lan, *map(str.lower, names), urlsplit(public).hostname}
        self._guesses: dict[object, RateLimit] = {}
        self.strangers: Counter[object] = Counter()
        """For each address, its open sockets that have not joined."""

    @property
    def address(self) -> str:
        return self.public or f"http://{(self.lan or _LOOPBACK)[0]}:{self.keys.port}/"

    @property
    def url(self) -> str:
        return f"{self.address}?code={self.keys.link}"

    def knows_host(self, host: str) -> bool:
        """Whether a host name is ours. Any other may be a web page's, pointed at this machine."""
        return bool(host) and host.strip("[]") in self._hosts

    def knows_origin(self, origin: str, host: str) -> bool:
        ours = {host.lower(), urlsplit(self.public).netloc.lower()} - {""}
        return origin.lower().partition("://")[2] in ours

    def check(self, code: str, client: str, page: str) -> None:
        """Raise unless this is the room's code.

        A page soon runs out of guesses, and then costs its address no more, so a class that
        shares one address is safe from it. The link's code is never held up.
        """
        code = "".join(filter(str.isalnum, code)).upper()
        if is_same(code, self.keys.link):
            return
        if len(self._guesses) > _MOST_REMEMBERED:
            self._guesses = {key: left for key, left in self._guesses.items() if left.wait}
        limits = [self._guesses.setdefault(client, RateLimit(100, 1))]
        if not limits[0].wait:
            limits.append(self._guesses.setdefault((client, page), RateLimit(5, 0.1)))
        if wait := max(limit.wait for limit in limits):
            raise InputError(
                f"Too many wrong codes. Wait {wait + 1:.0f} seconds, or scan the QR code."
            )
        if not is_same(code, self.keys.code):
            for limit in limits:
                limit.take()
            raise InputError("That is not the room's code. Look at it again.")
