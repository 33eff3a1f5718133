from argparse import ArgumentParser, Namespace

from wekabridge.cli import common, reproduce_many
from wekabridge.data.sources import locate
from wekabridge.evaluation.design import Design
from wekabridge.study import outputs, published, suite
from wekabridge.study.cohort import STAND_IN, Cohort
from wekabridge.study.study import CLAIMS_ALONE, WHOLE, Scope, Study
from wekabridge.study.summary import summary
from wekabridge.support import parallel
from wekabridge.support.errors import InputError, notice

_REPEATS = 3


def add_arguments(parser: ArgumentParser) -> None:
    about = f"data files, bundled cohorts, or {suite.SUITE} for {len(suite.SETS)} public data sets"
    common.add_data(parser, nargs="*", help=f"{about}; several are pooled (default: {STAND_IN})")
    parser.add_argument(
        "--tables",
        metavar="N,N",
        help="only these of Pitti's Tables 1 to 11, and their claims (default: all)",
    )
    add_study(parser)


def run(args: Namespace) -> int | None:
    scope = None if args.tables is None else Scope.of_tables(_numbers(args.tables))
    sources = args.data or [STAND_IN]
    if len(sources) > 1 or reproduce_many.names_the_suite(sources[0]):
        return reproduce_many.run(args, scope or CLAIMS_ALONE)
    args.data, scope = sources[0], scope or WHOLE
    if not scope.claims and args.repeats not in (1, _REPEATS):
        notice("no claim rests on these tables alone, so --repeats has nothing to repeat")
    run_study(args, scope)
    return None


def add_study(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", required=True, metavar="DIR", help="for the results; a rerun resumes"
    )
    parser.add_argument(
        "--repeats",
        type=int,
        default=_REPEATS,
        metavar="N",
        help="cross-validations behind each verdict (default: %(default)s)",
    )
    common.add_folds(parser)
    common.add_jobs(parser)
    common.add_scheduler(parser)


def run_study(args: Namespace, scope: Scope) -> None:
    design = Design(args.folds, args.seed, args.repeats)
    cohort = Cohort.of(common.data_of(args), args.data, design)
    steps = sum(len(job.task.folds) for _, job in scope.jobs(cohort))
    with parallel.using(args.jobs):
        folder = common.output_folder(args.out, outputs.file_names(scope), [locate(args.data)])
        with common.progress_bar(steps, "fold") as step:
            study = Study.run(cohort, scope, folder / "cache", args.scheduler, step)
        outputs.write_outputs(study, folder)
    print(f"{summary(study)}\n\nOpen {folder / outputs.page_name(scope)}")


def _numbers(text: str) -> list[int]:
    known = {str(number): number for number in published.TITLES}
    words = [word.strip() for word in text.split(",")]
    if not all(word in known for word in words):
        raise InputError(f"--tables takes numbers from 1 to 11, such as 4,5, not {text!r}")
    return [known[word] for word in words]
