"""Shared links. Each is a copy of a result's video and tables, in a folder that holds nothing else."""

import hashlib
import hmac
import shutil
import threading
import time
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError, computed_field

from tracker.files import whole_file
from webapp.errors import GoneError, LimitError
from webapp.job_requests import TABLES
from webapp.settings import MB, Settings
from webapp.stored.projects import FILES, FOR_LINKS, VIDEOS, Project, new_token, remove
from webapp.stored.summary import Summary
from webapp.stored.sweeping import Entry, sweep

SHARED_FORMATS = (*VIDEOS, "gif", *TABLES)  # the zips hold the whole frames, at full size
RECORD = "link.json"
DAY = 86_400


class Label(BaseModel):
    text: str
    colour: str


class Link(BaseModel):
    """Only the browser that made a link is sent this."""

    id: str
    expires: float
    clip_name: str = ""
    look: str
    labels: list[Label]
    formats: list[str]
    # Fingerprints, since the values themselves would open the project.
    maker: str
    project: str
    result: str

    @computed_field  # type: ignore[prop-decorator]
    @property
    def delete_key(self) -> str:
        """Whoever has it can delete the link, from any browser."""
        return hmac.new(self.maker.encode(), self.id.encode(), "sha256").hexdigest()[:32]


class Links:
    def __init__(self, settings: Settings) -> None:
        self._home, self._settings = settings.links, settings
        self._making = threading.Lock()

    def make(self, project: Project, visitor: str) -> Link:
        result = project.rendered
        files = {name: result / FILES[name] for name in SHARED_FORMATS if (result / FILES[name]).exists()}
        files["json"] = result / FOR_LINKS / FILES["json"]
        summary = Summary.read(result / FOR_LINKS)
        link = Link(
            id=new_token(),
            expires=time.time() + self._settings.link_days * DAY,
            clip_name=project.facts().name,
            look=summary.look.name,
            labels=[Label(text=track.caption, colour=track.colour) for track in summary.tracks],
            formats=list(files),
            maker=_fingerprint(visitor),
            project=_fingerprint(project.id),
            result=_fingerprint(project.id + result.name),
        )
        with self._making:
            if same := next((old for old in self.made_by(visitor) if old.result == link.result), None):
                return same
            self._store(link, list(files.values()))
        return link

    def get(self, link_id: str) -> Link:
        with suppress(FileNotFoundError, NotADirectoryError, ValidationError):
            link = Link.model_validate_json((self._home / link_id / RECORD).read_bytes())
            if link.expires > time.time():
                return link
        raise GoneError("this link has expired or was deleted")

    def file(self, link_id: str, name: str) -> Path:
        if name not in (FILES[shared] for shared in self.get(link_id).formats):
            raise GoneError("this link has no such file")
        return self._home / link_id / name

    def unlock(self, link_id: str, delete_key: str) -> Link:
        link = self.get(link_id)
        if not hmac.compare_digest(delete_key.encode(), link.delete_key.encode()):
            raise GoneError("this address cannot delete the link; check that it was copied whole")
        return link

    def made_by(self, visitor: str) -> list[Link]:
        mine = (link for link in self._all() if link.maker == _fingerprint(visitor))
        return sorted(mine, key=lambda link: -link.expires)

    def delete(self, link: Link) -> None:
        remove(self._home / link.id)

    def delete_those_of(self, project: Project) -> None:
        with self._making:  # or a link that is being made would be missed
            for link in self._all():
                if link.project == _fingerprint(project.id):
                    self.delete(link)

    def sweep(self) -> None:
        sweep(self._home, self._settings.link_days * DAY, RECORD)

    def _all(self) -> list[Link]:
        links = []
        for folder in self._home.iterdir():
            with suppress(GoneError):
                links.append(self.get(folder.name))
        return links

    def _store(self, link: Link, files: list[Path]) -> None:
        if sum(Entry.measure(path).size for path in [self._home, *files]) > self._settings.link_mb * MB:
            raise LimitError("the room for shared links is full; download the video, or try another day")
        folder = self._home / link.id
        folder.mkdir()
        try:
            for file in files:
                shutil.copyfile(file, folder / file.name)
            with whole_file(folder / RECORD) as scratch:
                scratch.write_text(link.model_dump_json(), encoding="utf-8")
        except Exception:
            remove(folder)
            raise


def _fingerprint(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
