"""Putting the page on a Hugging Face Space, from a checkout: `python -m webapp.space YOU/followspot`."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from huggingface_hub import HfApi

CHECKOUT = Path(__file__).parents[1]
FILES = ("README.md", "LICENSE", "app.py", "requirements.txt")
FOLDERS = ("webapp", "tracker", "models", "assets", "docs")
DEBIAN_PACKAGES = "libfribidi0\n"  # as in the Dockerfile
LEFT_OUT = shutil.ignore_patterns(".*", "__pycache__")


def stage(folder: Path) -> None:
    """Copy what a Space needs, and nothing else of the checkout, into a new folder."""
    folder.mkdir(parents=True)
    for name in FILES:
        shutil.copyfile(CHECKOUT / name, folder / name)
    (folder / "packages.txt").write_text(DEBIAN_PACKAGES, encoding="utf-8")
    for name in FOLDERS:
        shutil.copytree(CHECKOUT / name, folder / name, ignore=LEFT_OUT)


def upload(space: str, private: bool, hub: HfApi) -> str:
    """Create the Space if it is new, and bring it up to date. Gives its address."""
    address = hub.create_repo(space, repo_type="space", space_sdk="gradio", private=private, exist_ok=True)
    with TemporaryDirectory() as scratch:
        stage(staged := Path(scratch, "space"))
        hub.upload_folder(
            repo_id=address.repo_id,
            repo_type="space",
            folder_path=staged,
            delete_patterns=[f"{name}/**" for name in FOLDERS],  # files that the checkout no longer has
        )
    return str(address)


def main(
    space: Annotated[
        str | None, typer.Argument(help="Such as YOU/followspot. Run `hf auth login` first.")
    ] = None,
    private: Annotated[bool, typer.Option("--private", help="Make a new Space private.")] = False,
    stage_only: Annotated[
        Path | None, typer.Option(help="Write the Space to this new folder instead.")
    ] = None,
) -> None:
    """Stage the page and upload it to a Space."""
    if not (CHECKOUT / "app.py").exists():
        raise typer.BadParameter("run this in a clone of the repository, not from an installed package")
    if stage_only and stage_only.exists():
        raise typer.BadParameter(f"{stage_only} exists; name a new folder")
    if stage_only:
        stage(stage_only)
    elif space:
        print(upload(space, private, HfApi()))
    else:
        raise typer.BadParameter("name a Space, or give --stage-only")


if __name__ == "__main__":
    typer.run(main)
