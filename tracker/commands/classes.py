"""`followspot classes`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

import tracker


def classes(
    folder: Annotated[Path, Argument(help="It holds one subfolder of pictures for each class.")],
    file: Annotated[Path, Argument(help="The set to write, such as pets.zip. Use it with --classes.")],
) -> None:
    """Save your own classes as one file."""
    class_set = tracker.load_classes(folder)
    tracker.save_classes(class_set, file)
    for label, pictures in class_set.pictures.items():
        print(f"{label}: {len(pictures)} pictures")
    print(f"wrote {file}")
