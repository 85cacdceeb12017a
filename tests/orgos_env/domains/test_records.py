"""A table draws its records from the user's CSV or JSON."""

import csv
import json
import pickle
import subprocess
import sys
from datetime import date

import pytest

from orgos_env.domains import DomainError, domain_env
from orgos_env.domains.voice.briefing import full_date
from tests.support.domains import solved, started
from tests.support.rental import MEMBERS, RENTAL, told, write_rental

ROWS = [*csv.DictReader(MEMBERS.splitlines())]
HEADER = MEMBERS.partition("\n")[0]
FROM_HIRES = ("rows = 30", 'rows = 30\nrecords = "hires.json"')
HIRE = {"member": 3, "start": "2025-06-09", "days": 4, "status": "out"}


def listed(episode, tool):
    return episode.call(tool, {"shopId": "leeds-01"})["items"]


def with_json(folder, records):
    (folder / "members.json").write_text(records if isinstance(records, str) else json.dumps(records))
    return write_rental(folder, "members.csv", "members.json")


@pytest.mark.parametrize("chat", [False, True])
def test_an_episode_has_some_of_the_records_under_new_ids_with_dates_that_follow_today(chat):
    given, seen = {row["Full name"]: row for row in ROWS}, set()
    for episode in (started(domain_env(RENTAL, chat=chat), None, "direct", seed) for seed in range(4)):
        members = [each for each in listed(episode, "members.search") if each["name"] in given]
        assert len(members) >= 5
        seen.add(frozenset(each["name"] for each in members))
        for member in members:
            age = date(2025, 6, 2) - date.fromisoformat(given[member["name"]]["joined"])
            assert member["id"].startswith("mem_")
            assert member["credit"] == float(given[member["name"]]["credit"])
            assert full_date((date.fromisoformat(member["joined"]) + age).toordinal()) in told(episode)
    assert len(seen) == 4


@pytest.mark.parametrize(
    "members",
    [
        "\ufeff" + MEMBERS.replace("\n", "\r\n"),
        "\n" + MEMBERS.replace("\n9,", "\n,,,,\n9,"),
        MEMBERS.replace(HEADER, "ID, FULL NAME, Plan, Credit, Joined").replace(",plus,", ",Plus,"),
        MEMBERS.replace("12.50", "1.25E+01"),
        "\n".join(";".join(row).replace("12.50", "12,50") for row in csv.reader(MEMBERS.splitlines())),
    ],
    ids=["windows", "blank rows", "capitals", "exponent", "semicolons"],
)
def test_a_csv_means_the_same_however_it_was_saved(tmp_path, members):
    env = domain_env(write_rental(tmp_path, members=members))
    assert env.simulator.digest == domain_env(RENTAL).simulator.digest


@pytest.mark.parametrize("mark", ".,")
def test_three_decimals_are_read_as_such_if_another_number_in_the_column_shows_the_mark(tmp_path, mark):
    def credits(other):
        rows = [HEADER.replace(",", ";"), f"1;Ann;plus;1{mark}250;", f"2;Bo;plus;{other};"]
        path = write_rental(tmp_path, '"money",', '"number", step = 0.001,', "\n".join(rows))
        members = listed(started(domain_env(path), "answer", "direct"), "members.search")
        return {each["credit"] for each in members}

    assert credits(f"2{mark}5") == {1.25, 2.5}
    with pytest.raises(DomainError, match="may have thousands or decimals"):
        credits("2")


def test_json_gives_what_csv_does(tmp_path):
    numbers = [row | {"id": int(row["id"]), "credit": float(row["credit"])} for row in ROWS]
    expected = listed(started(domain_env(RENTAL)), "members.search")
    for records in (numbers, {"count": 16, "members": ROWS}):
        assert listed(started(domain_env(with_json(tmp_path, records))), "members.search") == expected


def test_another_value_is_another_simulator(tmp_path):
    env = domain_env(write_rental(tmp_path, members=MEMBERS.replace("12.50", "12.51")))
    assert env.simulator.digest != domain_env(RENTAL).simulator.digest


def test_a_link_follows_the_files_ids(tmp_path):
    (tmp_path / "hires.json").write_text(json.dumps([HIRE] * 8))
    episode = started(domain_env(write_rental(tmp_path, *FROM_HIRES)), "answer", "direct")
    (carla,) = episode.call("members.search", {"shopId": "leeds-01", "q": "Carla"})["items"]
    assert {each["member_id"] for each in listed(episode, "hires.list")} == {carla["id"]}
    (tmp_path / "hires.json").write_text(json.dumps([HIRE, HIRE | {"member": 99}]))
    with pytest.raises(DomainError, match="Row 2, column 'member': The records of member have no id '99'"):
        domain_env(tmp_path / "rental.toml")


def test_another_process_needs_none_of_the_files(tmp_path):
    episode = solved(started(domain_env(write_rental(tmp_path))))
    (tmp_path / "members.csv").unlink()
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).grade().score)"
    child = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(episode), capture_output=True)
    assert child.stdout.strip() == b"1.0", child.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("12.50", '"1,250"', "Row 2, column 'credit': '1,250' may have thousands"),
        ("12.50", "1.250", "Row 2, column 'credit': '1.250' may have thousands"),
        ("12.50", "$12.50", "Row 2, column 'credit': .* is not a plain number"),
        ("12.50", "12.5012", "Row 2, column 'credit': .* has more decimals"),
        ("12.50", "-12.50", "Row 2, column 'credit': .* is negative"),
        ("12.50", "12,50", "Row 2 has 6 cells"),
        ("2025-01-07", "01/07/2025", "Row 3, column 'joined': .* YYYY-MM-DD"),
        ("basic,0,", "basik,0,", "Row 3, column 'plan': .*Did you mean basic"),
        ("Dev Patel", "", "Row 5, column 'Full name': A label cannot be empty"),
        ("4,Dev", "3,Dev", "Row 5, column 'id': An earlier row has the id '3'"),
        ("4,Dev", ",Dev", "Row 5, column 'id': The id is missing"),
        ("16,Priya Nair,basic", "Total,,", "Row 17 is a total"),
        ('Jr."', "Jr.", "Row 4 is not valid CSV"),
        ("credit", "balance", r"column 'credit'.* Give fields\.credit a `column`"),
        ("joined", "plan", "It has the column 'plan' twice"),
        (MEMBERS, HEADER, "It has no records"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_by_its_row_and_column(tmp_path, old, new, message):
    with pytest.raises(DomainError, match=rf"tables\.member\.records: 'members\.csv': .*{message}"):
        domain_env(write_rental(tmp_path, members=MEMBERS.replace(old, new, 1)))


@pytest.mark.parametrize(
    ("members", "message"),
    [
        (MEMBERS.encode("utf-16"), "Save it as UTF-8"),
        (HEADER + "\n1,a,plus,0,2025-01-01" * 20_001, "limit of 20,000 records"),
        ("x" * (4 * 2**20 + 1), "limit of 4,096 KiB"),
    ],
    ids=["encoding", "records", "size"],
)
def test_a_file_past_a_limit_is_refused(tmp_path, members, message):
    with pytest.raises(DomainError, match=message):
        domain_env(write_rental(tmp_path, members=members))


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ("[{]", "not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ('[{"plan": "plus", "plan": "basic"}]', "plan"),
        ({"old": ROWS, "new": ROWS}, "Give a list of objects"),
        ([ROWS[0] | {"credit": [1]}], "Row 1, column 'credit': Give a single value"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_mistake_in_json_is_named(tmp_path, records, message):
    with pytest.raises(DomainError, match=message):
        domain_env(with_json(tmp_path, records))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("members.csv", "../members.csv", "in the domain file's folder"),
        ("members.csv", "gone.csv", "'gone.csv': It cannot be read"),
        ("as_of = 2025-06-02", "", "Give the domain `as_of`"),
    ],
)
def test_a_mistake_in_the_domain_file_is_named(tmp_path, old, new, message):
    with pytest.raises(DomainError, match=message):
        domain_env(write_rental(tmp_path, old, new))
