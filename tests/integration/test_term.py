"""A term of lessons and homework, played against a simple model. Every mark must agree.

The model knows a pupil by their class and ID, and their work by how many steps of the key it has.
"""

import random
from collections import defaultdict

import pytest

import quetwidgets as qw
from tests.support.phones import Phone
from tests.support.rule_warnings import may_warn
from tests.support.task_play import code_of, key_steps, on_phone

pytestmark = pytest.mark.usefixtures("unprinted", "no_runtime")
CLASSES = {
    "7A": ["Sam Lee", "Sam Lee", "Mira Holt", "Owen Pike", "Tess Vane", "Sam Lee", "Ida Frost"],
    "7B": ["Sam Lee", "Nils Berg", "Nils Berg", "Uma Cole", "Yara Dunn", "Zed Abara", "Nils Berg"],
}
NAMES = {f"{c}{10 + i}": name for c, names in CLASSES.items() for i, name in enumerate(names)}
FIRST, FEWEST = 5, 4


def earned(kind, task, count):
    """The points for so many steps of the key, by the sheet's own words."""
    steps = key_steps(task)
    if kind == "invent":
        return 5 * count
    if kind == "torus":
        return 2 * count + 4 * (count == len(steps))
    done = [square for square, _ in steps[:count]]
    spots = [(ord(square[0]), int(square[1])) for square in (*done, *task.game().givens)]
    touching = sum(any(abs(x - a) + abs(y - b) == 1 for a, b in spots) for x, y in spots[:count])
    return int(16 * touching / len(steps) + 0.5)


class Week:
    """The model of one class's homework."""

    def __init__(self, group, kind, keys, seed):
        self.group, self.kind, self.first, self.seed = group, kind, sorted(keys), seed
        self.folder, self.present = f"{group}-{kind}", set(keys)
        self.tasks, self.points, self.live, self.paper = {}, {}, {}, {}

    def due(self, work):
        found = {
            k: earned(self.kind, self.tasks[k], work[k]) if k in work else None
            for k in self.present
        }
        return found | {k: p for k, p in self.points.items() if k in found and p is not None}


class Term:
    def __init__(self, opening, seed):
        self.opening, self.draw, self.seed = opening, random.Random(seed), seed
        self.classes = {c: set([key for key in NAMES if c in key][:FIRST]) for c in CLASSES}
        self.weeks, self.phones, self.room = {}, defaultdict(dict), None
        self.teach()

    def listing(self, keys):
        keys = self.draw.sample(sorted(keys), len(keys))
        return "Name,ID\n" + "".join(f"{NAMES[key]},{key}\n" for key in keys)

    def anyone(self):
        return self.draw.choice(sorted(self.week.present))

    def teach(self):
        """Turn to any class and any task."""
        group, kind = self.draw.choice([*CLASSES]), self.draw.choice(["solve", "invent", "torus"])
        new = Week(group, kind, self.classes[group], self.draw.choice([None, self.seed]))
        self.week = self.weeks.setdefault((group, kind), new)
        self.run_cell()

    def run_cell(self, has_crashed=False):
        week = self.week
        seed = week.seed if week.seed is None else f"{week.seed} {week.kind}"
        if week.tasks and self.draw.random() < 0.4:
            self.homework = qw.Homework.open(week.folder)
        else:
            pupils = self.listing(week.first)
            self.homework = qw.Homework(pupils, seed, level="starter", task=week.kind)
        self.hand_out(has_crashed or not self.room or self.draw.random() < 0.2)

    def hand_out(self, is_new_room=False):
        self.homework.write(self.week.folder, overwrite=True)
        for one in self.homework.assignments:
            task = self.week.tasks.setdefault(one.pupil.ids[0], one.task)
            assert task.fingerprint == one.task.fingerprint
        if is_new_room:
            self.room = self.opening(self.homework, file="term.db")
            for phones in self.phones.values():
                for phone in phones.values():
                    phone.close()
        else:
            self.room.start(self.homework)
        for key, phone in self.phones[self.week.group].items():
            if key in self.week.present:  # Pages that are open are given the task.
                self.connected(phone)
                self.week.live.setdefault(key, 0)
            else:
                phone.close()

    def connected(self, phone):
        return phone.do("hello") if phone.socket.connected else phone.open()

    def crash(self):
        self.room._process.child.kill()
        self.run_cell(has_crashed=True)

    def come_late(self):
        key = self.draw.choice([key for key in NAMES if self.week.group in key])
        self.classes[self.week.group].add(key), self.week.present.add(key)
        self.homework.add(self.listing(self.week.present))
        self.hand_out()

    def leave(self):
        group = self.classes[self.week.group]
        if min(len(self.week.present), len(group)) > FEWEST:
            self.homework.remove(key := self.anyone())
            group.discard(key), self.week.present.discard(key)
            self.hand_out()

    def set_points(self):
        key, points = self.anyone(), self.draw.choice([None, 0, 7])
        self.week.points[key] = points
        qw.Homework.open(self.week.folder).mark({}, points={key: points})

    def do_on_paper(self):
        key = self.anyone()
        count = self.draw.randint(0, len(key_steps(self.week.tasks[key])))
        self.week.paper[key] = max(count, self.week.paper.get(key, 0))

    def do_in_the_room(self):
        key, phones = self.anyone(), self.phones[self.week.group]
        if key not in phones:
            labels = Phone(self.room.url).admission["names"]
            own = [label for label in labels if label.startswith(NAMES[key])]
            (label,) = [label for label in own if label.endswith(key[-2:])] or own
            phones[key] = Phone(self.room.url, label)
        steps, done = key_steps(self.week.tasks[key]), self.week.live.get(key, 0)
        self.week.live[key] = self.draw.randint(done, len(steps))
        for step in steps[done : self.week.live[key]]:
            on_phone(phones[key].sync(), step)

    def check(self):
        week = self.week
        answers = [
            (NAMES[key], code_of(week.tasks[key], key_steps(week.tasks[key])[:count]))
            for key, count in week.paper.items()
        ]
        for marks, work in (
            (self.homework.mark(answers), week.paper),
            (self.room.marks(), week.live),
        ):
            assert {mark.id: mark.score for mark in marks} == week.due(work)


@pytest.mark.sampled(8)
@pytest.mark.parametrize("seed", range(8))
def test_a_term_agrees_with_a_simple_model(opening, seed):
    with may_warn("keeps its class|much like|Took"):
        term = Term(opening, seed)
        deeds = [term.run_cell, term.crash, term.come_late, term.leave, term.set_points]
        deeds += 2 * [term.teach, term.do_on_paper] + 4 * [term.do_in_the_room]
        for deed in term.draw.choices(deeds, k=50 if seed else 12):
            deed()
            term.check()
        for week in term.weeks.values():
            term.week = week
            term.run_cell()
            term.check()
