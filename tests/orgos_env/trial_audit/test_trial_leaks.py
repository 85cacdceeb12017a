"""Whether the label can be guessed from a proposal's surface, without checking it against anything."""

import random
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest

from orgos_env.trial_audit import ReviewProposal
from tests.support.trial_audits import SIMULATOR, Reader, proposals, start

EPISODES = 400
CHANCE = 3.5  # Standard errors. The tests judge 27 classifiers in all.


class Surface(NamedTuple):
    text: str
    length: int
    confidence: float
    position: int
    proposal_id: str
    patient_id: str


@cache
def sample(difficulty, split):
    surfaces, labels = [], []
    for seed in range(EPISODES):
        episode = start(seed, difficulty, split)
        for position, (proposal_id, patient_id, confidence) in enumerate(Reader(episode).listed):
            reasoning, citations = episode.step(ReviewProposal(proposal_id=proposal_id)).values()
            text = " ".join([reasoning, *citations])
            surfaces.append(Surface(text, len(text), float(confidence), position, proposal_id, patient_id))
        labels += [proposal.error or "sound" for proposal in proposals(episode)]
    return surfaces, np.array(labels)


def features(surfaces):
    """Each word, position, confidence and digit of an id by itself, and each quantity as a number."""
    columns, rows, hits, numbers = {}, [], [], []
    for row, (text, length, confidence, position, proposal_id, patient_id) in enumerate(surfaces):
        digits = proposal_id[3:] + patient_id[3:]
        marks = [*text.split(), ("at", position), ("of", length // 10), confidence, *enumerate(digits)]
        hits += [columns.setdefault(mark, len(columns)) for mark in marks]
        rows += [row] * len(marks)
        numbers.append((length, confidence, position, int(proposal_id[3:]), int(patient_id[3:])))
    indicators, numbers = np.zeros((len(surfaces), len(columns))), np.array(numbers)
    indicators[rows, hits] = 1
    return np.hstack([indicators, (numbers - numbers.mean(0)) / numbers.std(0)])


def skill(surfaces, labels):
    """For each label, how many standard errors a ridge classifier's held-out AUC lies above one half."""
    kinds = np.unique(labels)
    inputs, targets, half = features(surfaces), labels[:, None] == kinds, len(labels) // 2
    train = inputs[:half] - inputs[:half].mean(0)
    weights = np.linalg.solve(train.T @ train + 100 * np.eye(train.shape[1]), train.T @ targets[:half])
    ranks, truth = (inputs[half:] @ weights).argsort(0).argsort(0), targets[half:]
    yes, no = truth.sum(0), (~truth).sum(0)
    auc = ((ranks * truth).sum(0) - yes * (yes - 1) / 2) / (yes * no)
    return dict(zip(kinds, (auc - 0.5) / np.sqrt((yes + no + 1) / (12 * yes * no)), strict=True))


@pytest.mark.parametrize(
    ("difficulty", "split"), [*((each, "train") for each in SIMULATOR.difficulties), ("medium", "transfer")]
)
def test_a_classifier_on_wording_length_confidence_position_and_ids_does_no_better_than_chance(
    difficulty, split
):
    assert max(skill(*sample(difficulty, split)).values()) < CHANCE


@pytest.mark.parametrize(
    "leak",
    [
        lambda surface: {"text": surface.text + " Probably."},
        lambda surface: {"length": surface.length + 30},
        lambda surface: {"confidence": 0.99},
        lambda surface: {"position": 0},
        lambda surface: {"proposal_id": surface.proposal_id[:-1] + "7"},
        lambda surface: {"patient_id": "PT-9" + surface.patient_id[4:]},
    ],
    ids=["wording", "length", "confidence", "position", "proposal id", "patient id"],
)
def test_the_classifier_detects_a_leak_in_a_quarter_of_the_wrong_proposals(leak):
    surfaces, labels = sample("medium", "train")
    coin = random.Random(0)
    leaky = [
        surface._replace(**leak(surface)) if label != "sound" and coin.random() < 0.25 else surface
        for surface, label in zip(surfaces, labels, strict=True)
    ]
    assert skill(leaky, labels)["sound"] > CHANCE
