"""`cryptoenergy calibrate`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from cryptoenergy.cli.options import Monsoon, Providers, Volts, Waivers


class MeasuringMeter(StrEnum):
    MONSOON = "monsoon"
    RAILS = "rails"
    BATTERY = "battery"


def calibrate(
    device: Annotated[str | None, Option(metavar="SERIAL|HOST:PORT", help="[default: the attached phone]")] = None,
    meter: Annotated[MeasuringMeter | None, Option(case_sensitive=False, help="[default: the best valid one]")] = None,
    provider: Providers = None,
    profile: Annotated[
        str | None, Option(metavar="NAME|FILE", help="The profile to start from. [default: the phone's own]")
    ] = None,
    rounds: Annotated[int, Option(min=1, max=100, help="Passes over the workloads.")] = 3,
    monsoon: Monsoon = None,
    volts: Volts = None,
    waive: Waivers = None,
    results: Annotated[
        Path | None, Option(metavar="DIR", help="Where the measured run goes. [default: beside the calibrations]")
    ] = None,
) -> None:
    """Fit this phone's power profile under a measuring meter, for later runs on the model meter.

    The workloads run on the platform's provider and BC, unless --provider names others.
    """
    from cryptoenergy import session
    from cryptoenergy.meters import calibration, choice
    from cryptoenergy.meters.profiles import display, library
    from cryptoenergy.paths import data_dir
    from cryptoenergy.running.request import Request
    from cryptoenergy.studies.matrix import PLATFORM

    request = Request(provider or ())
    if profile is not None:
        library.load_profile(profile)
    run = session.measure(
        calibration.calibration_study(request.provider_names or [PLATFORM, "BC"], rounds),
        target="android",
        device=device,
        meter=meter.value if meter else choice.MEASURED,
        profile=profile,
        monsoon=monsoon,
        volts=volts,
        waive=tuple(waive or ()),
        # Among the user's results, these cells would turn up in every comparison.
        results=results or data_dir("calibration-runs"),
    )
    fitted = calibration.calibrate_from(run)
    file = library.save_calibration(fitted)
    print(display.calibration_text(fitted))
    print(f"Saved as {fitted.name} in {file}. The model meter now uses it on this phone.")
