"""A saved model with the data that a command gives it."""

from argparse import Namespace
from dataclasses import replace

from wekabridge.cli import common
from wekabridge.data.align import columns_to_read
from wekabridge.data.dataset import Dataset
from wekabridge.data.follow_up import FollowUp
from wekabridge.learners.fitted import Fitted
from wekabridge.storage.files import read_model
from wekabridge.support.errors import InputError


def model_and_data(args: Namespace, *, with_outcomes: bool) -> tuple[Fitted, Dataset]:
    """DATA is read as the model's training file was. Its outcomes may have the name in --class."""
    fitted = read_model(args.model)
    header = fitted.header
    if needed := [name for name in args.ignore if name in header.names]:
        raise InputError(f"cannot ignore {needed[0]!r}: the model needs it")
    if not with_outcomes:
        return fitted, common.data_of(args, like=columns_to_read(header, None))
    if args.class_name:
        if args.class_name in header.names:
            raise InputError(f"{args.class_name!r} cannot be the class: it is one of the inputs")
        header = replace(header, target=replace(header.target, name=args.class_name))
    follow_up = _follow_up(args, fitted.follow_up)
    like = columns_to_read(header, follow_up, getattr(args, "against", None))
    return replace(fitted, header=header, follow_up=follow_up), common.data_of(args, like=like)


def _follow_up(args: Namespace, own: FollowUp | None) -> FollowUp | None:
    """The model's, but for what the options change."""
    name, horizon = own or (None, None)
    return FollowUp.given(args.follow_up or name, horizon if args.horizon is None else args.horizon)
