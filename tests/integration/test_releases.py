"""What each release promised still holds: names, signatures, flags, seeds and stored files."""

import hashlib
import json

import pytest

from tests.support import released

RELEASES = {path.stem: json.loads(path.read_text()) for path in released.FIXTURES.glob("release-*")}
each_release = pytest.mark.parametrize("release", RELEASES.values(), ids=RELEASES)


def accepts_every_call(old, new):
    """A parameter may be added, with a default, where no old call would reach it."""
    placed = [[p for p in signature if p[1].startswith("POSITIONAL")] for signature in (old, new)]
    added = [p for p in new if p not in old]
    return (
        placed[1][: len(placed[0])] == placed[0]
        and all(p in new for p in old)
        and all(default is not None or kind.startswith("VAR") for _, kind, default in added)
    )


def test_the_check_of_signatures_can_fail():
    assert RELEASES
    old = released.parameters(lambda a, b=1: 0)
    assert accepts_every_call(old, released.parameters(lambda a, b=1, c=2, *, d=3: 0))
    for broken in (lambda a: 0, lambda a, b=2: 0, lambda a, c=1, b=1: 0, lambda a, b=1, *, c: 0):
        assert not accepts_every_call(old, released.parameters(broken))


@each_release
def test_every_name_is_there_and_takes_what_it_took(release):
    now = released.names()
    assert [name for name in release["names"] if name not in now] == []
    signatures = {name: old for name, old in release["names"].items() if old is not None}
    assert [
        name for name, old in signatures.items() if not accepts_every_call(old, now[name])
    ] == []


@each_release
def test_every_flag_is_there_and_takes_what_it_took(release):
    now = released.flags()
    for flag, old in release["flags"].items():
        new = now[flag]
        assert (new["default"], new["takes a value"]) == (old["default"], old["takes a value"]), (
            flag
        )
        assert new["required"] <= old["required"], flag
        assert new["choices"] is None or set(old["choices"]) <= set(new["choices"]), flag


@each_release
def test_seeds_give_the_same_puzzles_deals_and_moves(release):
    now = released.seeded()
    assert {name: now[name] for name in release["seeded"]} == release["seeded"]


@pytest.mark.parametrize(
    ("folder", "digest"), [("format-1", "f55d557ad342c0fd"), ("homework", "06ecc4dbfd5e594c")]
)
def test_stored_fixtures_are_untouched(folder, digest):
    files = sorted(path for path in (released.FIXTURES / folder).rglob("*") if path.is_file())
    content = b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in files)
    assert hashlib.sha256(content).hexdigest()[:16] == digest
