"""The everyday classes as the page's picker shows them: grouped by where a person would look for each."""

from tracker.network.kinds import ANIMALS, COCO_SPELLINGS, VEHICLES
from tracker.recognition.class_sets import EVERYDAY

_NAMED = {
    "People": ("person", "face"),
    "Vehicles": VEHICLES,
    "Animals": ANIMALS,
    "Sport": (
        "ball", "baseball bat", "baseball glove", "frisbee", "kite", "skateboard", "skis", "snowboard",
        "surfboard", "tennis racket",
    ),
    "Street": ("bench", "fire hydrant", "parking meter", "stop sign", "traffic light"),
    "Worn or carried": ("backpack", "handbag", "suitcase", "tie", "umbrella"),
    "Food": (
        "apple", "banana", "broccoli", "cake", "carrot", "doughnut", "hot dog", "orange", "pizza", "sandwich",
    ),
    "Kitchen": (
        "bottle", "bowl", "cup", "fork", "knife", "microwave", "oven", "refrigerator", "sink", "spoon",
        "toaster", "wine glass",
    ),
    "Electronics": ("keyboard", "laptop", "mouse", "phone", "remote", "tv monitor"),
}  # fmt: skip
_REST = tuple(name for name in EVERYDAY.kinds if not any(name in names for names in _NAMED.values()))

GROUPS: dict[str, tuple[str, ...]] = {**_NAMED, "Home": _REST}
SYNONYMS = {name: synonym for synonym, name in COCO_SPELLINGS.items()}  # which the search also finds
