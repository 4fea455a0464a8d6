"""Solving with formulas against the same game with named rules, and reading a formula."""

import time
import warnings

import quetwidgets as qw
from benchmarks.table import line
from quetwidgets.alterations.presets import preset_rules
from tests.unit.formulas.test_formulas import GRID, TORUS

TYPED = {
    "quet": [*TORUS.values()],
    "divisors": [
        *("d(m)", "m + 3", "sigma(m)", "phi(m)", "2m + 1", "rad(m)"),
        *("m + 1", "m + d(m)", "5m", "next_prime(m)", "sigma(m) - |m|", "m + 4"),
    ],
    "neighbors": [
        *("m + 1", "m + sum(neighbors)", "2m", "m + count(row)", "digit_sum(m)", "m + 3"),
        *("m + count(column)", "m + 2", "m + sum(primes(neighbors))", "ceil(m/2)"),
        *("m + sum(neighbors)", "next_prime(m)"),
    ],
}


def spent(action, *arguments):
    start = time.process_time()
    action(*arguments)
    return time.process_time() - start


def compare(title, solve, named, typed):
    pairs = [(spent(solve, named), spent(solve, typed)) for _ in range(7)]
    theirs, ours = map(min, zip(*pairs, strict=True))
    figure = f"{ours / theirs:.2f}× ({ours:.2f} s, {theirs:.2f} s)"
    line(f"{title}: formulas / named rules", figure, "1.5×", ours <= 1.5 * theirs)


def solve_torus(rules):
    for rule in rules:
        rule.forget()
    for seed in (1, 2, 3):
        qw.Alterations(rules[:6], rules[6:], seed=seed).solve(seconds=None, nodes=10_000)


def solve_grid(rules):
    for given in range(1, 17):
        qw.Puzzle(4, rules, {"D1": given}).solve(seconds=None)


def main():
    warnings.simplefilter("ignore", qw.RuleWarning)
    print(f"first formula, with the parser: {spent(lambda: qw.formula('m')) * 1000:.0f} ms")
    texts = [f"m + {k} if m is prime, else phi(m)^2" for k in range(200)]
    each = spent(lambda: [(r := qw.formula(text), r.latex, r.why(9)) for text in texts]) / 200
    print(f"a later one, with its LaTeX and working: {each * 1000:.1f} ms")
    for name, typed in TYPED.items():
        named = [*sum(preset_rules(name), ())]
        compare(f"torus {name}", solve_torus, named, [*map(qw.formula, typed)])
    sample = qw.Arrangement.sample()
    named, typed = ([*a.rules.values()] for a in (sample, qw.Arrangement(sample.grid, GRID)))
    compare("the post's puzzle", solve_grid, named, typed)


if __name__ == "__main__":
    main()
