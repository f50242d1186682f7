"""What a target's label says."""

from collections import Counter
from collections.abc import Sequence

from tracker.output.lettering import shortened
from tracker.results import OTHER, UNKNOWN, Observation, Track
from tracker.styles import Style

LONGEST = 40  # letters of a name or a class
PIN = "\N{ROUND PUSHPIN}"


class Wording:
    def __init__(self, tracks: Sequence[Track], style: Style) -> None:
        self._style, self._is_alone = style, len(tracks) == 1
        self._names = {track.id: shortened(track.target.name.strip(), LONGEST) for track in tracks}
        self._classes = {
            track.id: {seen.label for seen in track.observations} - {UNKNOWN, OTHER} for track in tracks
        }
        self._bearers = Counter(label for labels in self._classes.values() for label in labels)

    def __call__(self, track: Track, seen: Observation) -> str:
        label = "" if seen.label in (UNKNOWN, OTHER) else seen.label
        text = ""
        if self._style.labels == "full":
            text = self._full(track, label, seen.label_confidence)
        elif self._style.labels == "name":
            text = self._brief(track, label)
        return text or (PIN if self._style.look == "pin" else "")

    def _brief(self, track: Track, label: str) -> str:
        if name := self._names[track.id]:
            # A class that changes, as a hand's gesture does, is worth showing beside the name.
            is_news = label and len(self._classes[track.id]) > 1 and self._style.look != "pin"
            return f"{name} · {shortened(label, LONGEST)}" if is_news else name
        return shortened(label, LONGEST) + (f" {track.id}" if self._bearers[label] > 1 else "")

    def _full(self, track: Track, label: str, confidence: float) -> str:
        name = self._names[track.id]
        number = "" if name or self._is_alone else f" {track.id}"
        if not label:
            return name or f"target{number}"
        return " · ".join(filter(None, [name, shortened(label, LONGEST) + number, f"{confidence:.0%}"]))
