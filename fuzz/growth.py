"""Look for quadratic time: repeat each piece, and each pair, and see how a parser's time grows."""

import argparse
import sys
import time
from collections.abc import Callable
from itertools import combinations

from parsers import PARSERS, PIECES

SIZE = 6_000
STARTS = ("", "- a", "---\nname: a")


def seconds(parse: Callable[[bytes], None], start: str, unit: str, size: int) -> float:
    data = (start + unit * (size // len(unit)) + "x\n---\n").encode()
    before = time.process_time()
    parse(data)
    return time.process_time() - before


def main() -> int:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("names", nargs="*", metavar="PARSER", help=", ".join(PARSERS))
    options.add_argument("--quick", action="store_true", help="leave out the pairs")
    given = options.parse_args()
    pairs = () if given.quick else combinations(PIECES, 2)
    units = [*PIECES, *(first + second for first, second in pairs)]
    faults = 0
    for name in given.names or PARSERS:
        parse = PARSERS[name][0]
        for start, unit in ((start, unit) for start in STARTS for unit in units):
            if seconds(parse, start, unit, SIZE) > 0.01:
                small, large = (seconds(parse, start, unit, SIZE * times) for times in (1, 4))
                if large > 9 * small and large > 0.1:
                    print(
                        f"{name}: {start!r} + {unit!r}: {small:.2f} s, then {large:.2f} s",
                        flush=True,
                    )
                    faults += 1
        print(f"{name}: {len(units) * len(STARTS):,} shapes tried", flush=True)
    return 1 if faults else 0


sys.exit(main())
