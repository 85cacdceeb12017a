"""Write orgos_env/enterprise/names.py with Faker.

Faker's output changes between versions and it is slow to import, so the lists are committed. Writing them
again with another version changes every episode: raise OrgOS's revision if you do.
"""

import textwrap
from collections.abc import Callable
from pathlib import Path

from faker import VERSION, Faker

SIZE = 120
TARGET = Path(__file__).parents[1] / "orgos_env" / "enterprise" / "names.py"


def distinct(make: Callable[[], str], taken: list[str]) -> list[str]:
    """New names, none inside another, so that a search for one never finds a second."""
    start = len(taken)
    while len(taken) < start + SIZE:
        name = make()
        clashes = (name.lower() in other.lower() or other.lower() in name.lower() for other in taken)
        if name.isalpha() and len(name) > 3 and not any(clashes):
            taken.append(name)
    return sorted(taken[start:])


def main() -> None:
    Faker.seed(0)
    fake, taken = Faker("en_US", use_weighting=False), list[str]()
    makers = {"FIRST_NAMES": fake.first_name, "LAST_NAMES": fake.last_name, "FOUNDERS": fake.last_name}
    text = f'"""Written by scripts/write_names.py with Faker {VERSION}. Do not edit."""\n'
    for constant, make in makers.items():
        words = textwrap.fill(" ".join(distinct(make, taken)), 106)
        text += f'\n{constant} = """\n{words}\n""".split()  # noqa: SIM905\n'
    TARGET.write_text(text)


if __name__ == "__main__":
    main()
