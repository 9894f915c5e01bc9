"""The `spkgdiag` command. Its subcommands import what they need late, so that help is quick."""

import atexit
import logging
import os
import sys
from contextlib import suppress
from io import TextIOWrapper
from pathlib import Path

import typer

from spkgdiag.cli.ask import ask
from spkgdiag.cli.evaluate import evaluate
from spkgdiag.cli.extract import extract
from spkgdiag.cli.predict import predict
from spkgdiag.cli.run import run
from spkgdiag.cli.serve import serve
from spkgdiag.cli.to_label import to_label
from spkgdiag.cli.train import train
from spkgdiag.common.errors import InputError
from spkgdiag.common.files import close_new_files
from spkgdiag.common.garbage import rare_sweeps
from spkgdiag.common.terminal import PrintableFormatter, show_error

LISTS = "--symptoms", "--extras", "--label", "--labels", "--by"

app = typer.Typer(
    help="Learn to diagnose from dialogues. Research software, not a medical device.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # They can show patient text and keys.
    rich_markup_mode=None,
)
app.command()(train)
app.command()(to_label)
app.command()(predict)
app.command()(ask)
app.command()(serve)
app.command()(evaluate)
app.command()(extract)
app.command(context_settings={"ignore_unknown_options": True})(run)


@rare_sweeps()
def main() -> None:
    close_new_files()
    _set_up_terminal()
    try:
        status = _status_of_command()
        sys.stdout.flush()
    except BrokenPipeError:  # The reader has seen enough.
        status = 1
    except (InputError, OSError) as error:
        show_error(error)
        with suppress(OSError):
            sys.stdout.flush()
        status = 2
    # An ordinary exit unloads the libraries and waits a second for a timer of Snakemake's.
    atexit._run_exitfuncs()
    os._exit(status)


def _status_of_command() -> int:
    try:
        app(args=spread_lists(sys.argv[1:]), prog_name="spkgdiag")
    except SystemExit as ending:
        return int(ending.code or 0)
    return 0


def _set_up_terminal() -> None:
    """What the terminal's encoding lacks is spelt out, and notes go to the standard error."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    handler, logger = logging.StreamHandler(), logging.getLogger("spkgdiag")
    handler.setFormatter(PrintableFormatter())
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False


def spread_lists(arguments: list[str]) -> list[str]:
    """`--symptoms a b` as `--symptoms a --symptoms b`, which is the form typer reads."""
    spread: list[str] = []
    option = None
    for position, argument in enumerate(arguments):
        if argument == "--":
            return spread + arguments[position:]
        if argument.startswith("-"):
            option = argument if argument in LISTS else None
        elif option and spread[-1] != option:
            # In `train --label dx visits.csv`, the file ends the list.
            is_file = (
                option == "--label" and arguments[1].startswith("-") and Path(argument).exists()
            )
            option = None if is_file else option
            spread += [option] if option else []
        spread.append(argument)
    return spread
