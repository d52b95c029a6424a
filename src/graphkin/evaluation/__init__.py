"""How well measures retrieve: by agreement with a reference ranking, or against known groups of machines."""

from graphkin.evaluation.experiment import Experiment, evaluate
from graphkin.evaluation.groups import Quality, evaluate_groups
from graphkin.evaluation.metrics import agreement

__all__ = ["Experiment", "Quality", "agreement", "evaluate", "evaluate_groups"]
