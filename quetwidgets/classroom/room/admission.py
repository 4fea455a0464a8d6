"""The way into a room: its addresses, its code, and the limits on guessing."""

import hmac
import ipaddress
import re
import secrets
import socket
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from quetwidgets.errors import InputError
from quetwidgets.words import listing, quote

_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_MOST_REMEMBERED = 10_000
_VIRTUAL = re.compile(
    r"^(br-|veth|vir|vm|vbox|tun|utun|tap|wg|zt|ppp|ipsec|lx|cni|gpd|cscotun)"
    r"|docker|podman|vpn|virtual|tailscale|zerotier|wireguard|nordlynx|wsl",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"wl|wi-?fi|en0$", re.IGNORECASE)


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


def lan_addresses() -> dict[str, str]:
    """This machine's addresses with their interfaces, the likeliest first. Nothing is sent."""
    import psutil

    states, found = psutil.net_if_stats(), []
    for name, entries in psutil.net_if_addrs().items():
        for entry in entries:
            if entry.family == socket.AF_INET and name in states and states[name].isup:
                address = ipaddress.ip_address(entry.address)
                # A tunnel has one other end, and so no network that pupils could be on.
                is_tunnel = bool(entry.ptp) or entry.netmask == "255.255.255.255"
                rank = (
                    address.is_link_local,
                    is_tunnel or bool(_VIRTUAL.search(name)),
                    not address.is_private,
                    not _WIRELESS.match(name),
                    entry.address.endswith(".1"),  # It is the gateway of its own virtual machines.
                )
                found += [] if address.is_loopback else [(rank, entry.address, name)]
    return {address: name for _, address, name in sorted(found, key=lambda entry: entry[0])}


def check_address(address: object, lan: bool) -> str:
    """A whole address for pupils; or with `lan`, one of this machine's own."""
    if lan and isinstance(address, str) and re.fullmatch(r"[\d.]+", address):
        if address not in (own := lan_addresses()):
            raise InputError(
                f"This computer's addresses are {listing(own) or 'none'}, not {address}. If it "
                f"is reached through another, give that whole, as in http://{address}:8900/."
            )
        return address
    parts = urlsplit(address) if isinstance(address, str) else None
    if not (parts and parts.scheme in {"http", "https"} and parts.hostname) or parts.query:
        example = "https://school.example/maths/"
        raise InputError(f"address is where pupils go, such as {example}, not {quote(address)}.")
    return parts._replace(path=parts.path.rstrip("/") + "/", fragment="").geturl()


class Admission:
    """Checks hosts, origins and codes. `address` is the teacher's: a whole one, or one of `lan`."""

    def __init__(self, keys: Keys, lan: bool, address: str, proxy: bool = False) -> None:
        self.keys, self.chosen, self._is_proxied = keys, address, proxy
        self.public = public = address if "/" in address else ""
        self.lan = lan_addresses() if lan else {}
        names = [socket.gethostname() + end for end in ("", ".local")] if lan else []
        self._hosts = {*_LOOPBACK, *self.lan, *map(str.lower, names), urlsplit(public).hostname}
        self._guesses: dict[object, RateLimit] = {}
        self.strangers: Counter[object] = Counter()
        """For each address, its open sockets that have not joined."""

    @property
    def address(self) -> str:
        host = self.chosen if self.chosen in self.lan else next(iter(self.lan or _LOOPBACK))
        return self.public or f"http://{host}:{self.keys.port}/"

    @property
    def choices(self) -> dict[str, str]:
        """The addresses that the teacher may choose from, with their interfaces."""
        return {} if self.public or len(self.lan) < 2 else self.lan

    @property
    def note(self) -> str:
        """Why pupils may not reach the address."""
        if self.public:
            return ""
        if not self.lan:
            return "Only this computer can join. For other devices, use lan=True (--lan)."
        if any(Path(sign).exists() for sign in ("/.dockerenv", "/run/.containerenv")):
            return "This is a container's address. Publish its port, and name yours with address=."
        return "If it does not open on a phone, choose another network:" if self.choices else ""

    def client(self, peer: str, claimed: str | None) -> str:
        """Who is asking. Only a declared proxy on this computer may speak for another."""
        return claimed if claimed and self._is_proxied and peer in _LOOPBACK else peer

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
