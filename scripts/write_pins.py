"""Bring the pins in tests/pins up to date, or say why a change is not allowed.

python -m scripts.write_pins             after raising a revision, or adding a task or a difficulty
python -m scripts.write_pins --release   at a release, to promise all that is there
"""

import argparse
import sys
from dataclasses import replace

from orgos_env.domains import domain_env
from scripts.pins import episodes, interface


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--release", action="store_true")
    release = parser.parse_args().release

    problems = interface.breaks(interface.read()) if release else []
    updated = {}
    for env_class in episodes.PINNED:
        simulator = env_class.simulator
        updated[simulator.name] = simulator, episodes.current(env_class, episodes.read(simulator.name))
    any_domain = replace(domain_env("hotel").simulator, name=episodes.DOMAINS)
    updated[episodes.DOMAINS] = any_domain, episodes.of_domains(episodes.read(episodes.DOMAINS))
    for name, (simulator, pins) in updated.items():
        problems += episodes.breaks(simulator, episodes.read(name), pins)
    if problems:
        sys.exit("\n".join([*problems, "Nothing was written."]))
    for name, (simulator, pins) in updated.items():
        episodes.write(name, episodes.released(pins, simulator) if release else pins)
    if release:
        interface.write(interface.snapshot())


if __name__ == "__main__":
    main()
