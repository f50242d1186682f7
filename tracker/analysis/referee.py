"""The referee of rock-paper-scissors: a round is called each time that two hands settle."""

from bisect import bisect_right
from collections.abc import Iterator

from tracker.analysis.frames import by_frame
from tracker.results import Event, EventKind, Record, State, Track

BEATS = {"rock": "scissors", "scissors": "paper", "paper": "rock"}
SETTLE_SECONDS = 0.4
STILL = 0.15  # of its side: how far a settled hand may move in that time


def rounds(record: Record) -> Iterator[Event]:
    """Players are known by their side, so the score outlasts a hand that leaves and comes back."""
    wins, number, settled = [0, 0], 0, False
    for frame, alive in by_frame(record).items():
        hands = [track for track, _ in alive if _has_settled(record, track, frame)]
        was_settled, settled = settled, len(hands) == 2
        if was_settled or not settled:
            continue
        number += 1
        hands.sort(key=lambda hand: hand.at(frame).box or ())
        gestures = [hand.at(frame).label for hand in hands]
        verdict = f"{gestures[0]} and {gestures[1]}, a draw"
        if gestures[0] != gestures[1]:
            winner = int(BEATS[gestures[1]] == gestures[0])
            wins[winner] += 1
            name = hands[winner].target.name or ("left", "right")[winner]
            verdict = f"{gestures[winner]} beats {gestures[1 - winner]}, {name} wins"
        caption = f"Round {number}: {verdict} ({wins[0]} : {wins[1]})"
        yield Event(frame, EventKind.ROUND, (hands[0].id, hands[1].id), caption)


def _has_settled(record: Record, hand: Track, frame: int) -> bool:
    now = hand.at(frame)
    since = bisect_right(record.times, record.time(frame) - SETTLE_SECONDS) - 1
    if now.box is None or now.label not in BEATS or since < 0:
        return False
    return all(
        seen.state is State.TRACKED
        and seen.label == now.label
        and seen.box is not None
        and seen.box.distance(now.box) < STILL * now.box.side
        for seen in map(hand.at, range(record.start + since, frame + 1))
    )
