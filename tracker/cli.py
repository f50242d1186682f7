"""The `followspot` command."""

import signal
import sys
from io import TextIOWrapper

import typer

from tracker.commands.classes import classes
from tracker.commands.compare import compare
from tracker.commands.edit import edit
from tracker.commands.evaluate import evaluate
from tracker.commands.measure import measure
from tracker.commands.serve import serve
from tracker.commands.track import track
from tracker.cores import available_cores, limit_threads
from tracker.errors import TrackerError

app = typer.Typer(
    help="Follow and name anything in a video.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (track, edit, measure, compare, classes, evaluate, serve):
    app.command()(command)


def main() -> None:
    limit_threads(available_cores())
    # Unwinding, as for Ctrl-C, removes any half-written output.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may have letters that the terminal lacks
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], "followspot", standalone_mode=False))
    except (TrackerError, OSError) as error:
        message = str(error)
    except typer.TyperException as error:
        message = error.format_message()
    print("followspot:", *message.split(), file=sys.stderr)
    sys.exit(2)


if __name__ == "__main__":
    main()
