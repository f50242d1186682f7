"""Starting the page."""

import gc
import os
import signal
from contextlib import closing
from typing import Annotated

from typer import Option

from tracker.cores import available_cores, limit_threads
from tracker.errors import TrackerError
from webapp.settings import Settings


def launch(
    port: int | None = None,
    host: str | None = None,
    share: bool = False,
    open_browser: Annotated[bool, Option("--open")] = False,
) -> None:
    """Run the page until it is interrupted. It listens on loopback unless a host is given."""
    try:
        settings = Settings.from_environment()
    except TrackerError as error:
        raise SystemExit(f"error: {error}") from None
    limit_threads(available_cores())
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    os.environ["GRADIO_TEMP_DIR"] = str(settings.transfers)
    # Imported late, because numpy and Gradio read those variables as they load.
    gc.disable()  # collecting would take a fifth of the import's time, and find next to nothing
    from webapp.application import build
    from webapp.state import AppState

    gc.freeze()
    gc.enable()

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as a container is stopped; end like Ctrl-C
    with closing(AppState(settings)) as state:
        build(state).launch(
            server_port=port,
            server_name=host,
            share=share,
            inbrowser=open_browser,
            auth=settings.admits if settings.password else None,
            app_kwargs={"lifespan": state.serving},
            ssr_mode=False,
            run_history=False,
            enable_monitoring=False,
            mcp_server=False,
        )
