"""A saved model with the data that a command gives it."""

from argparse import Namespace
from dataclasses import replace

from wekabridge.cli import common
from wekabridge.data.dataset import Dataset
from wekabridge.learners.fitted import Fitted
from wekabridge.storage.files import read_model
from wekabridge.support.errors import InputError


def model_and_data(args: Namespace, *, with_outcomes: bool) -> tuple[Fitted, Dataset]:
    """DATA is read as the model's training file was. Its outcomes may have the name in --class."""
    fitted = read_model(args.model)
    header = fitted.header
    if needed := [name for name in args.ignore if name in header.names]:
        raise InputError(f"cannot ignore {needed[0]!r}: the model needs it")
    if with_outcomes and args.class_name:
        if args.class_name in header.names:
            raise InputError(f"{args.class_name!r} cannot be the class: it is one of the inputs")
        header = replace(header, target=replace(header.target, name=args.class_name))
    data = common.data_of(args, like=[*header.attributes, header.target])
    return replace(fitted, header=header), data
