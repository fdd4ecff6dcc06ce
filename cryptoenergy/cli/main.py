"""The entry point. Command modules import heavy libraries inside their functions, so that `--help` is quick."""

import io
import sys
from typing import Annotated

import typer

from cryptoenergy.cli import (
    advise,
    apk,
    calibrate,
    compare,
    doctor,
    export,
    import_,
    pack,
    profiles,
    providers,
    report,
    reprice,
    run,
    uninstall,
)
from cryptoenergy.errors import CryptoEnergyError, InputError

app = typer.Typer(
    help="Find which crypto provider, algorithm, mode and key size costs a phone the least energy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(run.run)
app.command()(compare.compare)
app.command()(report.report)
app.command()(advise.advise)
app.command()(export.export)
app.command("import")(import_.import_)
app.command()(pack.pack)
app.command()(doctor.doctor)
app.add_typer(providers.app, name="providers")
app.add_typer(profiles.app, name="profiles")
app.command()(calibrate.calibrate)
app.command()(reprice.reprice)
app.command()(apk.apk)
app.command()(uninstall.uninstall)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"cryptoenergy {version('cryptoenergy')}")
        raise typer.Exit


@app.callback()
def _common(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")] = False,
) -> None:
    pass


def main() -> None:
    # Tables hold µ and ⊕, which the default encoding of a pipe on Windows lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app()
    except CryptoEnergyError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        print(f"Error: {where}{error.strerror or error}", file=sys.stderr)
        sys.exit(InputError.exit_code)
