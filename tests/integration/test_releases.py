"""What each release promised still holds: its manual's names, flags, seeds and stored files."""

import hashlib
import json

import pytest

from tests.support import released

RELEASES = {path.stem: json.loads(path.read_text()) for path in released.FIXTURES.glob("release-*")}
each_release = pytest.mark.parametrize("release", RELEASES.values(), ids=RELEASES)

# Changed on purpose. Each has an upgrade step in the changelog.
NEW_DEFAULTS = {("qw.Homework", "scoring"): "None"}


def accepts_every_call(old, new):
    """A parameter may be added, with a default, where no old call would reach it, or gain one."""
    needed = [p[0] for p in old if p[2] is None]
    new = [[name, kind, None if name in needed else default] for name, kind, default in new]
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
    shown = {name: old for name, old in release["names"].items() if released.is_shown(name)}
    assert [name for name in shown if name not in now] == []
    signatures = {
        name: [[p, kind, NEW_DEFAULTS.get((name, p), default)] for p, kind, default in old]
        for name, old in shown.items()
        if old is not None
    }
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


def test_stored_fixtures_are_untouched():
    """A new fixture needs a line in fixtures.sha256, as `sha256sum` writes it. No line changes."""
    lines = released.FIXTURES.with_suffix(".sha256").read_text("utf-8").splitlines()
    found = {
        path.relative_to(released.FIXTURES).as_posix(): hashlib.sha256(
            path.read_bytes()
        ).hexdigest()
        for path in released.FIXTURES.rglob("[!.]*")
        if path.is_file()
    }
    assert found == {name: digest for digest, name in map(str.split, lines)}
