"""What a host can set. Each field is also an environment variable: FOLLOWSPOT_UPLOAD_MB, and so on."""

import os
import secrets
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, ValidationError, computed_field

from tracker.errors import OptionError

PREFIX = "FOLLOWSPOT_"
MB = 1_000_000


class Limits(BaseModel):
    """The page shows these, so they hold no secret."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    upload_mb: PositiveFloat = 500
    picture_side: PositiveInt = 8192
    result_lines: PositiveInt = 1080
    clip_seconds: PositiveFloat = 120  # the length tracked, not the length uploaded
    targets: PositiveInt = 16  # drawn
    found_targets: PositiveInt = 100  # followed at a time, by an automatic start
    job_seconds: PositiveFloat = 300
    queue: PositiveInt = 20  # jobs, waiting and running
    abandoned_seconds: PositiveFloat = 60  # a job ends when nobody has asked after it for this long
    stalled_seconds: PositiveFloat = 60  # or when it, or an upload, has made no progress for this long
    keep_hours: PositiveFloat = 24
    storage_mb: PositiveFloat = 5000
    link_days: PositiveFloat = 7
    link_mb: PositiveFloat = 2000

    @computed_field  # type: ignore[prop-decorator]
    @property
    def clip_mb(self) -> float:
        """The largest clip that can be taken."""
        return min(self.upload_mb, self.storage_mb)


class Settings(Limits):
    data: Path = Field(default_factory=lambda: Path.home() / ".cache" / "followspot")
    password: str = Field("", repr=False)

    @classmethod
    def from_environment(cls) -> Self:
        given = {name: value for name in cls.model_fields if (value := os.getenv(PREFIX + name.upper()))}
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            name = PREFIX + str(first["loc"][0]).upper()
            raise OptionError(f"{name}={first['input']}: {first['msg'].lower()}") from None

    @property
    def projects(self) -> Path:
        return self.data.absolute() / "projects"

    @property
    def links(self) -> Path:
        return self.data.absolute() / "links"

    @property
    def example_results(self) -> Path:
        return self.data.absolute() / "example-results"

    @property
    def transfers(self) -> Path:
        """Gradio's own folder, for the files that go through the web API."""
        return self.data.absolute() / "transfers"

    def admits(self, _user: str, password: str) -> bool:
        return secrets.compare_digest(password.encode(), self.password.encode())
