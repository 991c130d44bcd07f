"""The command line. Commands import what they need when they run, so that `--help` is quick."""

import gc
import io
import os
import signal
import sys
import traceback
from collections.abc import Callable
from typing import Annotated, Any

import typer

import fairquality
from fairquality.basics.errors import InputError, without_secrets
from fairquality.basics.text import printable
from fairquality.cli import audits, gate, register

CANNOT_RUN = 2


def _version(asked: bool) -> None:
    if asked:
        typer.echo(f"fairquality {fairquality.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Can a table, and the decisions made from it, be trusted for every group in it?

    Start with `fairquality demo`. Exit status: 0 passed, 1 a check failed, 2 could not run, 3 inconclusive.
    """


def _commands() -> dict[str, Callable[..., None]]:
    commands: dict[str, Any] = {
        command.__name__: command for command in (*audits.COMMANDS, *gate.COMMANDS, *register.COMMANDS)
    }
    if asked := set(sys.argv[1:2]) & set(commands):
        return {name: commands[name] for name in asked}
    from fairquality.register.loading import described, installed

    for plugin in installed("fairquality.commands"):
        if plugin.failure:
            typer.echo(printable(f"The plugin {plugin.name} failed to load ({described(plugin.failure)})."), err=True)
        elif (name := plugin.holder.__name__) in commands:
            raise InputError(
                f"Two plugins provide a command named '{name}': {commands[name].__module__} and {plugin.name}."
            )
        else:
            commands[name] = plugin.holder
    return commands


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Start-up makes many objects that live to the end, and no matrix here is worth a thread pool.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Unwinding removes temporary copies of the data.
    for name in {"SIGTERM", "SIGHUP"} & vars(signal).keys():
        if signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:  # as under nohup
            signal.signal(getattr(signal, name), signal.default_int_handler)
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    try:
        for name, command in _commands().items():
            app.command(name)(command)
        sys.exit(app(prog_name="fairquality", standalone_mode=False))
    except typer.TyperException as error:  # a wrong option, whose message repeats what was typed
        message = without_secrets(error.format_message())
        typer.echo(f"Error: {printable(message)} See --help." if sys.argv[1:] else message, err=True)
        sys.exit(error.exit_code)
    except InputError as error:
        typer.echo(f"Error: {printable(str(error))}", err=True)
        sys.exit(CANNOT_RUN)
    except (SystemExit, KeyboardInterrupt):
        raise
    except BaseException as error:  # Polars panics are not Exceptions
        # Status 1 would read as a failed check, and the message may quote cells.
        if "--traceback" in sys.argv:
            lines = without_secrets("".join(traceback.format_exception(error))).splitlines()
            typer.echo("\n".join(map(printable, lines)), err=True)
            sys.exit(CANNOT_RUN)
        typer.echo(
            f"Error: fairquality stopped on {type(error).__name__}. Run it from Python to see where.",
            err=True,
        )
        sys.exit(CANNOT_RUN)
    finally:
        gc.freeze()  # spares the collections at exit
