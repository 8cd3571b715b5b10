"""The `ui` command serves the app on this machine, and opens it in the browser."""

import gc
import threading

import click

from memport.cli import terminal


@click.command("ui")
@click.option("--no-browser", is_flag=True, help="Print the address, and open nothing.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="PORT",
    help="Listen on this port. [default: any free one]",
)
def command(no_browser: bool, port: int) -> None:
    """Open a private page to move, read, back up and check memory.

    Only this machine can reach it, and only with the address that is shown. Ctrl-C stops it, and
    so does the page's Quit button.

    \b
    Example:
      memport ui
    """
    import webbrowser

    from memport.machine import Machine
    from memport.web.gate import Gate
    from memport.web.server import serve

    def announce(gate: Gate) -> None:
        if no_browser:
            terminal.show(gate.address)
        else:
            terminal.say(
                f"memport is opening in your browser. If it does not, go to\n{gate.address}"
            )
            # Some browsers do not return until they are closed.
            address = gate.single_use_address()
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        terminal.say("Keep this window open while you use the page. Quit or Ctrl-C stops it.")

    gc.enable()  # Unlike the other commands, this one runs for a long time.
    serve(Machine.current(), port, announce)
