import argparse

from benchmarks import find, peers, sync, wide
from benchmarks.inputs import Inputs
from benchmarks.timing import scratch

parser = argparse.ArgumentParser(prog="benchmarks")
parser.add_argument(
    "suite", nargs="?", choices=["peers", "wide", "sync", "find", "app"], default="peers"
)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--runs", type=int, default=9, help="pairs of runs against a peer")
parser.add_argument("--sizes", type=int, nargs="+", default=[50, 10_000, 100_000])
given = parser.parse_args()

with scratch() as folder:
    if given.suite == "peers":
        peers.main(Inputs(folder, given.seed), given.runs)
    elif given.suite == "sync":
        sync.main(given.seed, given.runs)
    elif given.suite == "find":
        find.main(folder, given.runs)
    elif given.suite == "app":
        from benchmarks import app

        app.main(folder, given.runs)
    else:
        wide.main(Inputs(folder, given.seed), given.sizes)
