import tomllib
from random import Random

import jsonschema
import pytest
from hypothesis import HealthCheck, given, settings, strategies

from orgos_env.audit import audit
from orgos_env.domains import DomainError, domain_env, json_schema, starter
from orgos_env.domains.library import built_in
from tests.support.domain_files import as_text, random_domain
from tests.support.domains import solved, started
from tests.support.parts import RELEASED

HOTEL = built_in("hotel").read_text(encoding="utf-8")


def saved(tmp_path, text, **options):
    path = tmp_path / "mine.toml"
    path.write_text(text, **{"encoding": "utf-8"} | options)
    return path


@settings(max_examples=8, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(seed=strategies.integers(0, 2**32))
def test_a_random_valid_file_loads_is_solved_and_passes_the_audit(tmp_path, seed):
    env = domain_env(saved(tmp_path, as_text(random_domain(Random(seed)))))
    levels = ("direct", "easy", "medium", "hard", "expert")
    cells = [(task, level) for level in levels for task in env.simulator.offered(level)]
    for task, level in cells:
        assert solved(started(env, task, level, seed, ("train", "transfer")[seed % 2])).grade().score == 1
    for task, level in Random(seed).sample(cells, min(len(cells), 1)):
        report = audit(env, tasks=task, difficulties=level, episodes=2, strict=True)
        assert report.passed, report


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            'to = "guest"',
            'to = "guests"',
            r"tables\.stay\.fields\.guest\.to: .*'guests'.* Did you mean guest\?",
        ),
        ("rows = 40", "row = 40", r"tables\.guest: There is no key 'row'\. Did you mean rows\?"),
        (
            "cancel {it}",
            "cancel {it} for {whom}",
            r"verbs\.cancel_stay\.says\.0: There is no placeholder 'whom'",
        ),
        ("cancel {it}", "cancel {it}[ now", r"verbs\.cancel_stay\.says\.0: The \[ has no partner"),
        ("cancel {it}", "cancel it", r"verbs\.cancel_stay\.says\.0: Name the record with \{it\}"),
        ("rows = 40", "rows = 4000000", r"tables\.guest\.rows: .* 1000"),
        ('type = "person"', 'type = "persn"', r"tables\.guest\.fields\.name: .*Did you mean person\?"),
        (
            'status = "waived"',
            'status = "waved"',
            r"verbs\.waive_charge\.sets\.status: .*Did you mean waived\?",
        ),
        ('takes = ["room"]', 'takes = ["rom"]', r"verbs\.move_stay\.takes: .*Did you mean room\?"),
        (
            "range = [1, 14]",
            "range = [14, 1]",
            r"tables\.stay\.fields\.nights\.range: Give the lower end first",
        ),
        ('prefix = "R"', 'prefix = "G"', r"tables\.room\.prefix: guest has the same prefix"),
        (
            'creates = "charge"',
            'creates = "charge"\ngoverned_by = ["memo"]',
            r"verbs\.post_charge\.governed_by: .*memo is none",
        ),
        ('adds = "points"', 'adds = "tier"', r"verbs\.credit_points\.adds: Only a count"),
        ("range = [1, 14]", 'range = [1, 14], risky = "up"', r'nights: .*`risky` must be "high" or "low"'),
        ("format = 1", "format = 2", "format: This release reads format 1"),
        ('name = "hotel"', "name = hotel", r"not valid TOML.*line \d"),
        ("format = 1", "format = 1\n" + "#" * 300_000, "larger than the limit of 256 KiB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_reported_with_its_place(tmp_path, old, new, message):
    assert old in HOTEL
    with pytest.raises(DomainError, match=f"mine.toml.*{message}"):
        domain_env(saved(tmp_path, HOTEL.replace(old, new, 1)))


@pytest.mark.parametrize(
    ("name", "message"), [("hotle", "Did you mean hotel"), ("gone.toml", "cannot be read")]
)
def test_a_domain_that_is_not_there_is_reported(name, message):
    with pytest.raises(DomainError, match=message):
        domain_env(name)


def test_a_file_saved_on_windows_is_the_same_domain(tmp_path):
    assert domain_env(saved(tmp_path, HOTEL, encoding="utf-8-sig", newline="\r\n")) is domain_env("hotel")


def test_the_digest_follows_the_content_and_not_the_comments(tmp_path):
    def digest(text):
        return domain_env(saved(tmp_path, text)).simulator.digest

    assert digest(f"# Mine.\n{HOTEL}") == digest(HOTEL) != digest(HOTEL.replace("rows = 40", "rows = 41"))


def test_the_starter_offers_everything_at_medium(tmp_path):
    (path := tmp_path / "new.toml").write_text(starter("new"))
    assert len(domain_env(path).simulator.offered("medium")) == 6


def test_the_json_schema_takes_a_good_file_and_refuses_a_misspelt_key():
    jsonschema.validate(tomllib.loads(HOTEL), json_schema())
    with pytest.raises(jsonschema.ValidationError, match="'row' was unexpected"):
        jsonschema.validate(tomllib.loads(HOTEL.replace("rows = 40", "rows = 40\nrow = 1")), json_schema())


def test_a_file_of_format_1_still_works():
    assert solved(started(domain_env(RELEASED), "policy", "hard")).grade().score == 1
