"""Bring the pins in tests/pins up to date, or say why a change is not allowed.

python -m scripts.write_pins             after raising a revision, or adding a task or a difficulty
python -m scripts.write_pins --release   at a release, to promise all that is there
"""

import argparse
import sys

from scripts.pins import episodes, interface


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--release", action="store_true")
    release = parser.parse_args().release

    problems = interface.breaks(interface.read()) if release else []
    updated = {}
    for env_class in episodes.PINNED:
        old = episodes.read(env_class)
        updated[env_class] = new = episodes.current(env_class, old)
        problems += episodes.breaks(env_class.simulator, old, new)
    if problems:
        sys.exit("\n".join([*problems, "Nothing was written."]))
    for env_class, pins in updated.items():
        episodes.write(env_class, episodes.released(pins, env_class.simulator) if release else pins)
    if release:
        interface.write(interface.snapshot())


if __name__ == "__main__":
    main()
