"""`cryptoenergy run`: measure cells."""

import signal
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from cryptoenergy.cli.options import Format, Monsoon, Providers, TableOrJson, TargetChoice, Volts, Waivers
from cryptoenergy.errors import CryptoEnergyError
from cryptoenergy.paths import DEFAULT_RESULTS
from cryptoenergy.studies.options import MAX_ROUNDS, split

_INTERRUPTED = 130


class MeterName(StrEnum):
    MONSOON = "monsoon"
    RAILS = "rails"
    BATTERY = "battery"
    MODEL = "model"


def run(
    provider: Providers = None,
    alg: Annotated[list[str] | None, Option(metavar="NAME", help="A JCA name, such as AES/GCM/NoPadding.")] = None,
    op: Annotated[list[str] | None, Option(metavar="NAME", help="[default: the algorithm's usual ones]")] = None,
    key_size: Annotated[list[str] | None, Option(metavar="BITS", help="[default: a recommended size]")] = None,
    size: Annotated[list[str] | None, Option(metavar="BYTES", help="Payload, such as 16KiB. [default: 100]")] = None,
    key_store: Annotated[
        list[str] | None, Option(metavar="tee|strongbox", help="For AndroidKeyStore. [default: tee]")
    ] = None,
    study: Annotated[
        str | None, Option(metavar="NAME|FILE", help="A study, which --provider, --alg and --op can narrow.")
    ] = None,
    input_: Annotated[Path | None, Option("--input", help="Your own file or folder as the payload.")] = None,
    control: Annotated[bool, Option("--control", help="Also measure each cell against itself.")] = False,
    rounds: Annotated[int | None, Option(min=1, max=MAX_ROUNDS, help="Samples per cell. [default: 10]")] = None,
    seed: Annotated[int | None, Option(help="For the order and the gaps. [default: random, and recorded]")] = None,
    target: TargetChoice = None,
    device: Annotated[
        list[str] | None, Option(metavar="SERIAL|HOST:PORT|all", help="Repeat it for several phones at once.")
    ] = None,
    meter: Annotated[MeterName | None, Option(case_sensitive=False, help="[default: the best valid one]")] = None,
    profile: Annotated[str | None, Option(metavar="NAME|FILE", help="The power profile for the model.")] = None,
    monsoon: Monsoon = None,
    volts: Volts = None,
    java: Annotated[Path | None, Option(help="Another `java` program for the host target.")] = None,
    waive: Waivers = None,
    window: Annotated[
        float | None, Option(min=0.001, max=3600, metavar="SECONDS", help="[default: what the meter needs]")
    ] = None,
    lead_in: Annotated[
        float | None, Option(min=0, max=3600, metavar="SECONDS", help="[default: what the target needs]")
    ] = None,
    results: Annotated[Path, Option(metavar="DIR", help="Each run gets a new folder here.")] = DEFAULT_RESULTS,
    resume: Annotated[bool, Option("--resume", help="Finish the interrupted run.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="List the cells and the time needed. Measure nothing.")] = False,
    format_: Format = TableOrJson.TABLE,
) -> None:
    """Measure the energy and time of crypto operations."""
    from cryptoenergy.running.request import Request

    request = Request(
        providers=provider or (),
        algorithms=alg or (),
        operations=op or (),
        key_sizes=key_size or (),
        sizes=size or (),
        key_stores=key_store or (),
        study=study,
        input_path=input_,
        rounds=rounds,
        control=control,
    )
    resume_stored = resume and request.is_empty
    if not resume_stored:
        request.validate()
    devices = split(device or ())

    from cryptoenergy import session
    from cryptoenergy.cli.run_output import print_preview, print_runs
    from cryptoenergy.console import notice

    if devices == ["all"]:
        devices = session.all_phones()
    setup = session.Setup(
        target=target and target.value,
        device=devices[0] if devices else None,
        meter=meter and meter.value,
        profile=profile,
        monsoon=monsoon,
        volts=volts,
        java=java,
        waive=tuple(waive or ()),
        window_s=window,
        lead_in_s=lead_in,
        results=results,
        seed=seed,
        resume=resume,
    )
    if resume_stored:
        chosen, setup = session.as_stored(setup)
    else:
        setup = session.located(setup)
        chosen = request.to_study(str(setup.target))
    if dry_run:
        print_preview(session.preview(chosen, setup), chosen.rounds, format_)
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if len(devices) > 1:
            outcomes = session.measure_each(chosen, setup, devices)
        else:
            outcomes = {"": session.measure(chosen, **vars(setup))}
    except KeyboardInterrupt:
        notice("Interrupted. Every finished round is kept. To go on, give the same command with --resume.")
        raise typer.Exit(_INTERRUPTED) from None
    codes = [0]
    for name, outcome in outcomes.items():
        if isinstance(outcome, CryptoEnergyError):
            notice(f"Error: {name}: {outcome}")
            codes.append(outcome.exit_code)
    runs = [outcome for outcome in outcomes.values() if not isinstance(outcome, CryptoEnergyError)]
    raise typer.Exit(max(*codes, int(print_runs(runs, format_))))
