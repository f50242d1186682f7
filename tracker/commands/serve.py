"""`followspot serve`."""

from typing import Annotated

from typer import Option


def serve(
    port: Annotated[
        int | None, Option(min=1, max=65535, help="By default, the first free one from 7860.")
    ] = None,
    host: Annotated[str | None, Option(help="The address to listen on; by default, loopback only.")] = None,
    share: Annotated[bool, Option("--share", help="Also open Gradio's temporary public link.")] = False,
    open_browser: Annotated[bool, Option("--open", help="Open the page in a browser.")] = False,
) -> None:
    """Run the page."""
    from importlib.metadata import entry_points

    # The page registers itself in pyproject.toml, so the library need not know it.
    launch = entry_points(group="followspot")["page"].load()
    launch(port=port, host=host, share=share, open_browser=open_browser)
