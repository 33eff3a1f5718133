from argparse import ArgumentParser, Namespace
from pathlib import Path

from wekabridge.cli import common
from wekabridge.data.sources import locate
from wekabridge.study import outputs, published
from wekabridge.study.cohort import STAND_IN, Cohort
from wekabridge.study.study import WHOLE, Scope, Study
from wekabridge.study.summary import summary
from wekabridge.study.trials import Design, run_trials
from wekabridge.support import parallel
from wekabridge.support.errors import InputError, notice


def add_arguments(parser: ArgumentParser) -> None:
    common.add_data(parser, nargs="?", default=STAND_IN)
    parser.add_argument(
        "--tables",
        metavar="N,N",
        help="only these of Tables 1 to 11, and the claims that rest on them (default: everything)",
    )
    add_study(parser)


def run(args: Namespace) -> None:
    scope = WHOLE if args.tables is None else Scope.of_tables(_numbers(args.tables))
    if not scope.claims and args.repeats not in (1, Design.repeats):
        notice("no claim rests on these tables alone, so --repeats has nothing to repeat")
    run_study(args, scope)


def add_study(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", required=True, type=Path, metavar="DIR", help="for the results; a rerun resumes"
    )
    parser.add_argument(
        "--repeats",
        type=int,
        default=Design.repeats,
        metavar="N",
        help="cross-validations behind each verdict (default: %(default)s)",
    )
    common.add_folds(parser)
    common.add_jobs(parser)
    common.add_scheduler(parser)


def run_study(args: Namespace, scope: Scope) -> None:
    cohort = Cohort.of(common.data_of(args), args.data)
    design = Design(args.folds, args.seed, args.repeats)
    jobs = scope.jobs(cohort, design)
    with parallel.using(args.jobs):
        outputs.prepare(args.out, scope, locate(args.data))
        with common.progress_bar(len(jobs) * design.folds, "fold") as step:
            trials = run_trials(jobs, args.out / "cache", args.scheduler, step)
        study = Study(cohort, scope, design, trials)
        outputs.write_outputs(study, args.out)
    print(f"{summary(study)}\n\nOpen {args.out / outputs.page_name(scope)}")


def _numbers(text: str) -> list[int]:
    known = {str(number): number for number in published.TITLES}
    words = [word.strip() for word in text.split(",")]
    if not all(word in known for word in words):
        raise InputError(f"--tables takes numbers from 1 to 11, such as 4,5, not {text!r}")
    return [known[word] for word in words]
