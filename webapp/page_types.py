"""What `tsc` checks the page's scripts against. `make check` runs `python -m webapp.page_types FOLDER`."""

import json
import re
from pathlib import Path

import typer
from fastapi import FastAPI

from webapp.application import PAGE_ROUTERS
from webapp.routes.shell import INDEX


def main(folder: Path) -> None:
    """Write the routes as an OpenAPI schema, and the tag of each element of the page that has an id."""
    app = FastAPI(separate_input_output_schemas=False)
    for router in PAGE_ROUTERS:
        app.include_router(router)
    tags = {f"#{name}": tag for tag, name in re.findall(r'<(\w+)[^>]* id="([^"]+)"', INDEX.decode())}
    folder.mkdir(exist_ok=True)
    (folder / "server.json").write_text(json.dumps(app.openapi()), encoding="utf-8")
    (folder / "elements.d.ts").write_text(f"export type Tags = {json.dumps(tags)};", encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
