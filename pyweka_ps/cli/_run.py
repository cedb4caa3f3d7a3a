"""pyweka-ps run"""

from pathlib import Path

import click

from .._errors import printable
from .._progress import progress_bar
from ..study import StudyResults, run_study
from ._options import jobs_option


@click.command()
@click.argument("study", metavar="STUDY.toml")
@click.option("--out", metavar="DIR", required=True, help="Results; run again to resume.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@jobs_option
def run(study: str, out: str, scheduler: str | None, n_jobs: int | None) -> None:
    """Run a study: methods on data sets, fold by fold, with reports.

    Open report.html in the folder of --out. A study file can name Python code to run, so read it
    first, as you would a script.
    """
    with progress_bar("Folds") as show:
        jobs = -1 if n_jobs is None else n_jobs
        results = run_study(study, out, n_jobs=jobs, scheduler=scheduler, progress=show)
    echo_outputs(results, out)
    if results.unfinished:
        lines = ["These folds did not finish:", *results.unfinished]
        click.echo(printable("\n  ".join(lines)), err=True)
        click.echo("To try again, raise time_limit, or PYWEKA_PS_HEAP for more memory.", err=True)
    if results.failures:
        lines = [f"{len(results.failures)} folds failed:", *results.failures]
        raise click.ClickException(printable("\n  ".join(lines)))


def echo_outputs(results: StudyResults, out: str) -> None:
    click.echo(f"{len(results.rows)} folds are in {Path(out, 'results.csv')}.")
    click.echo(f"Reports: {Path(out, 'report.html')}, report.md, report.tex and tables/")
