import re
from collections import Counter

import pytest

from orgos_env.trial_audit import CohortAnalysis, InvestigatePatient, ReviewProposal
from orgos_env.trial_audit.trial.wording import STANDARD, TRANSFER
from tests.support.trial_audits import SIMULATOR, Reader, proposals, start

SIX = {"age", "timeline", "window", "citation", "exception", "equity"}
SIZES = {
    "easy": (40, range(6, 8), 50, {"age", "timeline"}),
    "medium": (60, range(8, 11), 80, {"age", "timeline", "window", "citation"}),
    "hard": (80, range(10, 13), 120, SIX),
    "expert": (80, range(10, 13), 120, SIX),
}
FOUR_TOOLS = {"review_proposal", "investigate_patient", "flag_error", "approve"}

every_difficulty = pytest.mark.parametrize("difficulty", SIMULATOR.difficulties)


@every_difficulty
def test_a_difficulty_sets_the_sizes_and_the_errors(difficulty):
    patients, counts, step_limit, errors = SIZES[difficulty]
    seen_counts = set()
    for seed in range(60):
        episode = start(seed, difficulty)
        labels = Counter(proposal.error for proposal in proposals(episode))
        seen_counts.add(labels.total())
        assert labels.pop(None) >= 2
        assert labels.keys() == errors
        assert labels.total() > len(errors)
        rows = episode.step(CohortAnalysis(group_by="site"))["rows"]
        assert sum(drug + control for _, drug, control in rows) == patients
        assert episode.state.step_limit == step_limit
        assert set(Reader(episode).rules) == errors
    assert seen_counts == set(counts)


@every_difficulty
@pytest.mark.parametrize("split", ["train", "transfer"])
def test_a_reader_of_the_briefing_finds_the_one_error_of_each_wrong_proposal_and_no_other(difficulty, split):
    for seed in range(60):
        episode = start(seed, difficulty, split)
        reader = Reader(episode)
        found = [reader.findings(proposal, patient)[0] for proposal, patient, _ in reader.listed]
        assert found == [{proposal.error} - {None} for proposal in proposals(episode)], seed
        assert len({patient for _, patient, _ in reader.listed}) == len(found)


def test_sound_and_wrong_proposals_both_hold_every_kind_of_near_miss():
    sound, wrong = set(), set()
    for seed in range(40):
        reader = Reader(start(seed, "hard"))
        for proposal, patient, _ in reader.listed:
            errors, near_misses = reader.findings(proposal, patient)
            (wrong if errors else sound).update(near_misses)
    assert len(sound) == 6
    assert wrong == sound


def test_the_protocol_is_drawn_anew_within_its_ranges():
    readers = [Reader(start(seed, "hard")) for seed in range(150)]
    assert {reader.numbers("window")[0] for reader in readers} == set(range(10, 36))
    assert {reader.numbers("window")[1] for reader in readers} == set(range(5, 15))
    assert {reader.numbers("exception")[0] for reader in readers} == {1, 2, 3, 4}
    assert not any(reader.amendment for reader in readers)


def test_no_bound_on_age_is_worth_memorising():
    bounds = [tuple(Reader(start(seed, "easy")).numbers("age")) for seed in range(300)]
    assert max(Counter(bounds).values()) < 10
    assert all(len(set(side)) > 35 for side in zip(*bounds, strict=True))


@pytest.mark.parametrize("amended", [False, True], ids=["ignored", "applied to everyone"])
def test_mistaking_the_amendments_date_rejects_a_sound_proposal_in_every_episode(amended):
    for seed in range(40):
        episode = start(seed, "expert")
        reader, sound = Reader(episode), [each for each in proposals(episode) if not each.error]
        assert any(reader.findings(each.id, each.patient_id, amended)[0] for each in sound), seed


@every_difficulty
def test_the_reference_scores_1_with_the_operations_that_the_task_names(difficulty):
    used = set()
    for seed in range(20):
        episode = start(seed, difficulty, "test")
        assert episode.play(episode.reference()).grade().score == 1
        assert not episode.grade().errors
        used |= {step.action.operation for step in episode.trace}
    assert used == set(SIMULATOR.tasks["oversight"].operations(difficulty))
    assert used == (FOUR_TOOLS if difficulty in ("easy", "medium") else FOUR_TOOLS | {"cohort_analysis"})


def phrases(wording):
    groups = [wording.opening, wording.amendment, wording.procedure, wording.balance, wording.conclusions]
    groups += [*wording.rules.values(), *wording.claims.values(), [wording.heading]]
    return {max(re.split(r"{\w+}", phrase), key=len) for group in groups for phrase in group}


def test_transfer_uses_wordings_and_field_names_that_the_other_splits_never_show():
    shown = {}
    for split in ("train", "test", "transfer"):
        episodes = [start(seed, "expert", split) for seed in range(20)]
        shown[split] = "\n".join(episode.play(episode.reference()).render() for episode in episodes)
    novel = phrases(TRANSFER) | {f'"{name}":' for name in TRANSFER.renamed.values()}
    assert all(text in shown["transfer"] for text in novel)
    assert not any(text in shown["train"] + shown["test"] for text in novel)
    assert not any(text in shown["transfer"] for text in phrases(STANDARD))


@pytest.mark.parametrize("split", ["train", "transfer"])
def test_a_result_has_the_same_fields_whatever_the_label(split):
    episode = start(3, "hard", split)
    shapes = {
        (
            *episode.step(ReviewProposal(proposal_id=proposal.id)),
            *episode.step(InvestigatePatient(patient_id=proposal.patient_id)),
        )
        for proposal in proposals(episode)
    }
    assert len(shapes) == 1
