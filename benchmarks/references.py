"""Play the reference solution on many episodes of every domain: python -m benchmarks.references [EPISODES]

Exits 1 unless each scores 1. The default, 200,000, takes too long to be a part of `make bench`.
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import count, cycle, islice

from orgos_env.core import Episode
from orgos_env.core.simulator import SPLITS
from orgos_env.domains import domain_env, list_domains

# An episode at `master` takes as long as forty at `direct`.
SHARES = {"direct": 10, "easy": 10, "medium": 12, "hard": 5, "expert": 2, "master": 1}


def play(episodes: int, name: str) -> Counter[str]:
    """Counts the episodes by difficulty, and under `failed`."""
    simulator, tally = domain_env(name).simulator, Counter[str]()
    levels = [level for level, share in SHARES.items() if simulator.offered(level) for _ in range(share)]
    for seed, level, split in islice(
        zip(count(), cycle(levels), cycle((*SPLITS, *SPLITS, "train"))), episodes
    ):
        key = simulator.key(seed, None, level, split)
        tally[level] += 1
        try:
            episode = Episode(simulator, key)
            outcome: object = episode.play(episode.reference()).grade().score
        except Exception as error:
            outcome = repr(error)
        if outcome != 1:
            tally["failed"] += 1
            print(f"{key}: {outcome}", flush=True)
    return tally


if __name__ == "__main__":
    names = list_domains()
    each = -(-int(sys.argv[1] if sys.argv[1:] else 200_000) // len(names))
    with ProcessPoolExecutor() as pool:
        total = sum(pool.map(partial(play, each), names), Counter[str]())
    failed = total.pop("failed", 0)
    print(
        f"{total.total() - failed:,} of {total.total():,} episodes of {len(names)} domains score 1: {dict(total)}"
    )
    sys.exit(failed > 0)
