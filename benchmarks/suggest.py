"""`suggest` and `search` against asking every class of the pool about every number afresh."""

import time
from statistics import median

from quetwidgets.classes import pool, search, suggest
from quetwidgets.core.chance import Chance

CLICK_MS = 55


def cpu_ms(action, *args):
    start = time.process_time()
    action(*args)
    return 1000 * (time.process_time() - start)


def without_tables(numbers, top):
    fitting = [rule for rule, _ in pool(top) if all(map(rule, numbers))]
    return sorted(fitting, key=lambda rule: sum(map(rule, range(1, top + 1))))


def main():
    print(f"{'':24}{'ms':>8}{'peer ms':>9}{'ratio':>7}  target")
    for top in (64, 676):
        chance = Chance(1, "suggest", top)
        cases = [[chance.choice(range(1, top + 1)) for _ in range(2 + i % 3)] for i in range(60)]
        cold = cpu_ms(suggest, cases[0], top)
        peer = median(cpu_ms(without_tables, case, top) for case in cases[:15])
        warm = [cpu_ms(suggest, case, top) for case in cases]
        rows = [
            ("first call", cold, 2000),
            ("median", median(warm), CLICK_MS / 5),
            ("slowest", max(warm), CLICK_MS),
            ("search", median(cpu_ms(search, "prime", case, top) for case in cases), CLICK_MS),
        ]
        for name, ms, target in rows:
            verdict = f"under {target:g} ms: {'met' if ms < target else 'missed'}"
            print(f"{f'top {top}, {name}':24}{ms:8.1f}{peer:9.1f}{ms / peer:7.2f}  {verdict}")


if __name__ == "__main__":
    main()
