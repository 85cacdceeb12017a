"""The proposer's linear scoring model, and its Shapley values."""

from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import NamedTuple

from orgos_env.core import Draw
from orgos_env.trial_audit.trial.cohort import STAGES, Patient

_LARGEST_WEIGHTS = {"age": 4, "stage": 40, "comorbidity": 25, "delay": 6, "deceased": 90}  # In hundredths.


def features(patient: Patient) -> dict[str, float]:
    """The model's inputs. A missing age is left out."""
    known: dict[str, float] = {} if patient.age is None else {"age": patient.age}
    return known | {
        "stage": STAGES.index(patient.stage) + 1,
        "comorbidity": patient.comorbidity,
        "delay": patient.treated - patient.enrolled,
        "deceased": patient.died is not None,
    }


def average(patients: Iterable[Patient]) -> dict[str, float]:
    """The cohort's mean inputs, to one decimal, so that the model's figures are exact to three."""
    rows = [features(patient) for patient in patients]
    return {name: round(fmean(row[name] for row in rows if name in row), 1) for name in _LARGEST_WEIGHTS}


class Model(NamedTuple):
    intercept: float
    weights: Mapping[str, float]

    def output(self, inputs: Mapping[str, float]) -> float:
        return _exact(self.intercept + sum(weight * inputs[name] for name, weight in self.weights.items()))

    def shapley(self, inputs: Mapping[str, float], baseline: Mapping[str, float]) -> dict[str, float]:
        """In a linear model an input adds the same to every coalition, and that is its Shapley value."""
        return {
            name: _exact(weight * (inputs[name] - baseline[name])) for name, weight in self.weights.items()
        }


def draw_model(draw: Draw) -> Model:
    ignored = draw.sample(list(_LARGEST_WEIGHTS), 2)
    return Model(
        intercept=draw.integer(600, 900) / 100,
        weights={
            name: 0.0 if name in ignored else -draw.integer(1, largest) / 100
            for name, largest in _LARGEST_WEIGHTS.items()
        },
    )


def _exact(value: float) -> float:
    return round(value, 3) + 0.0  # Adding zero turns -0.0 into 0.0.
