"""Runs the page: `python app.py`. This is also the file that a Hugging Face Space starts."""

import typer

from webapp.server import launch

if __name__ == "__main__":
    typer.run(launch)
