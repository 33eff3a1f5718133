"""A trained model in another population: measuring it there, and refitting its risks to it."""

from dataclasses import replace

import numpy as np

from wekabridge.data.align import table_like
from wekabridge.data.dataset import Dataset
from wekabridge.data.roles import Roles
from wekabridge.data.summary import Summary
from wekabridge.data.table import Header, Table
from wekabridge.evaluation.design import Task
from wekabridge.evaluation.result import Result
from wekabridge.learners.fitted import Fitted
from wekabridge.learners.sample import Sample
from wekabridge.sampling.splits import Fold, TestSet
from wekabridge.schemes.calibrated import Recalibrated, WithRisks, risk_map, with_risks
from wekabridge.schemes.logistic import Prior
from wekabridge.schemes.registry import parse_unchecked
from wekabridge.support.errors import InputError, kept_notices, notice
from wekabridge.support.text import counted

#: A slope of 0 would lose the ranking.
_LEAST_SLOPE = 0.01
#: Risks that were right once keep their slope of 1 until the new rows say otherwise.
_NEAR_ONE = Prior(np.ones(1), np.eye(1), _LEAST_SLOPE)
_RISK_OFFSET = 1e-12
_ENOUGH_EVENTS = 100


class _Outside(TestSet):
    @property
    def method(self) -> str:
        return "a trained model, not refitted"


def assess(fitted: Fitted, data: Dataset) -> Result:
    with kept_notices() as notices:
        table = _table(fitted, data)
        prediction = replace(fitted, header=table.header).predict_inputs(table.X)
    fold = Fold(np.arange(0), np.arange(len(table)))
    task = Task(table, _Outside(table, data.relation), [fold], data.relation, notices)
    return Result.of(task, fitted.scheme, [prediction])


def recalibrated(fitted: Fitted, data: Dataset) -> Fitted:
    """Its scores, and so its ranking and its decisions, stay as they are."""
    table = _table(fitted, data)
    sample, fitted = Sample.of(table).labelled(), replace(fitted, follow_up=table.roles.follow_up)
    classes, counts = fitted.header.classes, sample.class_counts
    if not counts[sample.event] or len(sample.classes_by_rarity) < 2:
        raise InputError(
            f"refitting the risks takes rows with the event, {classes[sample.event]!r}, and "
            "rows without it"
        )
    if (events := int(counts[sample.event])) < _ENOUGH_EVENTS:
        notice(
            f"the risks are refitted on {counted(events, 'event')}: with fewer than "
            f"{_ENOUGH_EVENTS}, expect them to be unsteady"
        )
    scores, risks = replace(fitted, header=table.header).predict_inputs(sample.X)
    if risks is not None:
        found = risk_map(risks, sample, [_RISK_OFFSET], _NEAR_ONE)
        return replace(fitted, model=Recalibrated(fitted.model, *found))
    model = WithRisks(fitted.model, *risk_map(scores, sample, prior=Prior.flat(1, _LEAST_SLOPE)))
    scheme = with_risks(parse_unchecked(fitted.scheme)).to_scheme()
    return replace(fitted, model=model, scheme=scheme)


def _table(fitted: Fitted, data: Dataset) -> Table:
    """The event is the model's, unless the user names one. The groups are the data's."""
    header, options = _header(fitted, data), data.options
    event = options.event or fitted.event or data.event
    if event not in header.classes:
        raise InputError(f"the model has no class {event!r}: name its event with --event")
    roles = Roles(
        header.classes.index(event),
        group=data.column_roles.group,
        like_weka=options.like_weka,
        follow_up=options.follow_up or fitted.follow_up,
    )
    table = table_like(header, roles, data)
    if fitted.summary == Summary.of(table):
        notice("these seem to be the model's training rows, on which any model looks too good")
    return table


def _header(fitted: Fitted, data: Dataset) -> Header:
    """A model that was fitted on X and y has no name for its class, and takes the data's."""
    header, name = fitted.header, data.target.name
    if fitted.python and name not in header.names:
        return replace(header, target=replace(header.target, name=name))
    return header
