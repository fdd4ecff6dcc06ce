"""`cryptoenergy advise`."""

from typing import Annotated

import typer

from cryptoenergy.cli.options import Format, RunPaths, TableOrJson


def advise(
    goal: Annotated[str, typer.Option(help="encrypt, sign, mac, hash, key-exchange or password-hashing.")],
    paths: RunPaths = None,
    strength: Annotated[int, typer.Option(min=1, metavar="BITS", help="The least security strength.")] = 112,
    size: Annotated[
        str | None, typer.Option(metavar="BYTES", help="Payload, such as 4KiB. [default: the measured one]")
    ] = None,
    per_day: Annotated[
        list[str] | None,
        typer.Option(metavar="MIX", help="Operations a day: 20000 of each usual one, or encrypt=20000,decrypt=500."),
    ] = None,
    output_format: Format = TableOrJson.TABLE,
) -> None:
    """Recommend the measured choice that meets a goal safely for the least energy."""
    from cryptoenergy.advice.need import parse_need
    from cryptoenergy.paths import DEFAULT_RESULTS
    from cryptoenergy.results.folder import find_runs

    need = parse_need(goal, strength, size, per_day or ())
    runs = find_runs(paths or []) if paths or DEFAULT_RESULTS.exists() else []

    from cryptoenergy.advice.ranking import advise_on
    from cryptoenergy.console import notice
    from cryptoenergy.reports.advice import render
    from cryptoenergy.reports.sentences import provenance

    advice = advise_on(runs, need)
    if output_format is TableOrJson.JSON and advice.samples is not None:
        notice("\n".join(provenance(advice.samples)))
    print(render(advice, output_format))
