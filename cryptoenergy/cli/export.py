"""`cryptoenergy export`: the tidy table."""

from cryptoenergy.cli.options import RunPaths


def export(paths: RunPaths = None) -> None:
    """Print every sample as CSV, with time and net energy per operation."""
    from cryptoenergy.results.folder import find_runs

    runs = find_runs(paths or [])

    from cryptoenergy.reports.spreadsheet import to_csv
    from cryptoenergy.results.samples import load_samples

    print(to_csv(load_samples(runs)), end="")
