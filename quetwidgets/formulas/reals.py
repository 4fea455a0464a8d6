"""Irrational numbers, as intervals that are narrowed until a question about them is settled."""

import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from quetwidgets.arithmetic.series import pi_lock
from quetwidgets.errors import Uncomputable

MOST_BITS = 140_000
"""Room for all that the named alterations make: about 42,000 digits."""
TOO_LARGE = "A value in it would have over 42,000 digits."
SECONDS = 1.0
_PRECISIONS = (64, 256, 1024, 4096, 16384)
_MOST_STEPS = 200


class _Unsettled(Exception):
    """At this precision an interval is too wide to go on with."""


class Real:
    """An irrational number: the result of mpmath's interval function `name` on `args`.

    `radical` is (q, n) where the number is known to be the nth root of |q|, with the sign of q.
    """

    radical: tuple[Fraction, int] | None = None

    def __init__(self, name: str, *args: Any) -> None:
        self.name, self.args = name, args
        self._steps: int = 1 + sum(arg._steps for arg in args if isinstance(arg, Real))
        if self._steps > _MOST_STEPS:
            raise Uncomputable(f"It takes over {_MOST_STEPS} steps with irrational numbers.")

    def _interval(self, bits: int, deadline: float) -> Any:
        from mpmath import libmp
        from mpmath.libmp import libmpi

        def enclose(x: Any) -> Any:
            if isinstance(x, Real):
                return x._interval(bits, deadline)
            return tuple(libmp.from_rational(x.numerator, x.denominator, bits, r) for r in "fc")

        args = [*map(enclose, self.args)]
        if time.process_time() > deadline or (
            self.name == "log" and libmp.mpf_sign(args[0][0]) < 1
        ):
            raise _Unsettled
        if self.name == "exp" and max(end[2] + end[3] for end in args[0]) > 17:
            raise Uncomputable(TOO_LARGE)
        found = getattr(libmpi, f"mpi_{self.name}")(*args, bits)
        if any(end in (libmp.finf, libmp.fninf, libmp.fnan) for end in found):
            raise _Unsettled
        if max(abs(end[2] + end[3]) for end in found) > MOST_BITS:
            raise Uncomputable(TOO_LARGE)
        return found

    def narrowing(self) -> Iterator[tuple[Fraction, Fraction]]:
        """Ever closer bounds. Asking for more than there are raises Uncomputable."""
        from mpmath import libmp

        deadline = time.process_time() + SECONDS
        for bits in _PRECISIONS:
            try:
                with pi_lock:
                    ends = self._interval(bits, deadline)
            except _Unsettled:
                continue
            low, high = (Fraction(*map(int, libmp.to_rational(end))) for end in ends)
            yield low, high
        raise Uncomputable("It needs an irrational number more exactly than can be worked out.")

    def settle(self, ask: Callable[[Fraction], int]) -> int:
        """The answer to a question, such as the floor, that never falls as the number rises."""
        return next(ask(low) for low, high in self.narrowing() if ask(low) == ask(high))
