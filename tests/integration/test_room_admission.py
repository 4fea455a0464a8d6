"""Who gets into a room, and what they can reach there."""

import json
import re
import signal
import socket
import subprocess
import sys
import threading
import urllib.error
import urllib.request
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
import websocket

import quetwidgets as qw
from quetwidgets.classroom.room import admission, server
from tests.support.games import question
from tests.support.phones import Phone, Teacher, connect


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with qw.Room(question(), file=tmp_path_factory.mktemp("room") / "admission.db") as opened:
        yield opened


def status(url, **headers):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with direct.open(urllib.request.Request(url, headers=headers), timeout=20) as reply:
            return reply.status
    except urllib.error.HTTPError as error:
        with error:
            return error.code


def test_it_listens_on_loopback_only(room):
    process = psutil.Process(room._process.child.pid)
    sockets = process.net_connections() if psutil.version_info >= (6,) else process.connections()
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_another_host_or_origin_is_refused(room):
    assert (status(room.url), status(room.url, Host="rebound.example")) == (200, 403)
    for headers in ({"origin": "http://other.example"}, {"host": "rebound.example"}):
        with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
            connect(room.url, **headers)


def test_a_guesser_locks_out_only_themselves(room):
    guesser = Phone(room.url, "Eve", "AAAAAA")
    assert "not the room's code" in guesser.admission["error"]
    for _ in range(30):
        guesser.open()
    guesser.code = room.code
    assert "Too many" in guesser.open().admission["error"]
    assert Phone(room.url, "Ada", f" {room.code[:3].lower()}-{room.code[3:]}").head


def test_an_address_runs_out_of_guesses_but_the_link_still_works():
    way = admission.Admission(admission.Keys(), False, "")
    for page in range(110):
        with pytest.raises(qw.InputError):
            way.check("AAAAAA", "a", str(page))
    with pytest.raises(qw.InputError, match="Too many"):
        way.check(way.keys.code, "a", "new")
    way.check(way.keys.link, "a", "new"), way.check(way.keys.code, "b", "new")


def test_a_pupil_reaches_nothing_of_the_teachers(room):
    pupil = Phone(room.url, "Mallory")
    for do in ("pause", "lock", "remove", "enlarge", "send", "pair", "__init__"):
        assert "can't do that" in pupil.do(do, on="true", pupil=0).notice
    assert not Teacher(room).until(lambda state: True)["paused"]
    for secret in (room.code, pupil.token, pupil.code, ""):
        assert status(f"{room._address}wall/{secret}/") == 404
    assert Phone(room.url, code="").admission == {}


@pytest.mark.parametrize("text", ["[]", "{", "[" * 4000, f'{{"do":"{"x" * server.MOST_BYTES}"}}'])
def test_what_is_no_message_ends_only_its_own_socket(room, text):
    line = connect(room.url)
    line.send(text)
    with pytest.raises((ConnectionError, websocket.WebSocketException)):
        for _ in range(3):
            line.recv()
    assert Phone(room.url).admission["admitted"]


@pytest.mark.parametrize("name", [" ", "x" * 41, "\u200b"])
def test_a_name_is_some_letters(room, name):
    assert "Type a name" in Phone(room.url, name).admission["error"]


def test_an_allowance_lets_a_burst_through_and_then_makes_one_wait(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(admission.time, "monotonic", lambda: now[0])
    allowance = admission.RateLimit(3, 2, 0, 0)
    waits = [(allowance.wait, allowance.take())[0] for _ in range(4)]
    now[0] = 10
    assert (waits, allowance.wait) == ([0, 0, 0, 0.5], 0)


def test_the_command_has_a_wall_at_a_secret_address_and_ends_with_the_marks(tmp_path):
    qw.save(qw.Puzzle.generate(4, "starter", seed=1), tmp_path / "week.json")
    command = [sys.executable, "-m", "quetwidgets", "room", "week.json", "--out", "marks.csv"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            said = "".join(process.stdout.readline() for _ in range(6))
            _, url, wall = re.findall(r"http://\S+", said)
            Phone(url, "Ada")
            assert (status(wall), status(wall.replace("/wall/", "/wall/x"))) == (200, 404)
            teacher = connect(wall)
            teacher.send(json.dumps({"do": "lock", "on": "true"}))
            assert any(json.loads(teacher.recv())["locked"] for _ in range(3))
            assert urlsplit(wall).path.split("/")[2] not in "".join(Phone(url).heard)
        finally:
            process.terminate() if sys.platform == "win32" else process.send_signal(signal.SIGINT)
            killer = threading.Timer(60, process.kill)
            killer.start()
            ending = process.stdout.read()
            killer.cancel()
    if sys.platform != "win32":
        assert "Ada" in ending
        assert "Ada" in (tmp_path / "marks.csv").read_text("utf-8")


def test_only_a_declared_proxy_on_this_computer_speaks_for_a_client():
    public = "https://school.example/maths/"
    plain, proxied = (
        admission.Admission(admission.Keys(), False, public, p) for p in (False, True)
    )
    assert plain.client("127.0.0.1", "192.0.2.7") == "127.0.0.1"
    assert proxied.client("127.0.0.1", "192.0.2.7") == "192.0.2.7"
    assert proxied.client("192.0.2.1", "192.0.2.7") == "192.0.2.1"


@pytest.mark.parametrize(
    ("name", "address", "netmask"),
    [
        ("wg0", "10.8.0.2", "255.255.255.0"),
        ("tailscale0", "100.64.0.9", "255.255.255.255"),
        ("School", "10.8.0.2", "255.255.255.255"),
        ("vEthernet (WSL)", "172.20.0.1", "255.255.240.0"),
        ("Ethernet 2", "192.168.56.1", "255.255.255.0"),
        ("docker0", "172.17.0.1", "255.255.0.0"),
    ],
)
def test_the_qr_code_has_the_pupils_network_or_the_teachers_choice(
    monkeypatch, name, address, netmask
):
    own = {name: (address, netmask), "eth0": ("10.1.2.3", "255.255.0.0")}
    entries = {
        name: [SimpleNamespace(family=socket.AF_INET, address=ip, netmask=mask, ptp=None)]
        for name, (ip, mask) in own.items()
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(own, SimpleNamespace(isup=1)))
    keys = admission.Keys(8900)
    assert admission.Admission(keys, True, "").url.startswith("http://10.1.2.3:8900/")
    chosen = admission.Admission(keys, True, admission.check_address(address, True))
    assert (chosen.address, len(chosen.choices)) == (f"http://{address}:8900/", 2)
    with pytest.raises(qw.InputError, match=r"addresses are 10\.1\.2\.3 and"):
        admission.check_address("192.0.2.1", True)
