"""Reading where a ruled wound falls: `leg`, `left leg`, `in the leg`."""

from passado.encounter_format.spelling import slip_for
from passado.play.answers import PLACES
from passado.play.reasons import unclear
from passado.play.words import EXACT, Words
from passado_core.rules.injury import locations
from passado_events.text import listed

_ONTO = ("to", "in", "into", "on", "at", "through")
_WHOSE = ("the", "his", "her", "their", "its", "left", "right", "upper", "lower", "both")
_LONGEST = 7  # words: "in the upper left sword arm", and the one after
_SIDED = {"leg": "leg", "foot": "foot", "hand": "hand", "eye": "eyes"}
_PLACES = (
    PLACES | _SIDED | {f"{side} {word}": one for side in ("left", "right") for word, one in _SIDED.items()}
)
_ARMS = ("arm", "arms", "left arm", "right arm", "sword arm", "off arm", "forearm", "elbow", "shoulder")
_OTHER_PARTS = (
    "skull", "face", "jaw", "nose", "ear", "neck", "throat", "heart", "groin", "wrist", "finger", "thigh",
    "knee", "shin", "ankle", "toe", "weapon hand", "sword hand", "shield hand", "off hand",
)  # fmt: skip
_ADVICE = {
    **dict.fromkeys(_PLACES, " Put the location straight after the damage."),
    **dict.fromkeys(_ARMS, " Say which arm: weapon-arm or shield-arm."),
    **dict.fromkeys(_OTHER_PARTS, f" Say which location: {listed(locations.AIMS, 'or')}."),
}


def take(words: Words) -> str | None:
    """The location, if one comes next."""
    if place := words.take(PLACES, EXACT):
        return place
    ahead = words.copy()
    ahead.skip(*_ONTO, *_WHOSE)
    place = ahead.take(_PLACES, EXACT)
    if place is None or ahead.skip("of"):  # at the foot of the stairs
        return None
    words.left = ahead.left
    return place


def check_reason(words: Words) -> None:
    """With no location the wound is to the torso, so the reason must not be saying otherwise."""
    first = words.copy()
    first.skip(*_ONTO, *_WHOSE)
    lone = str(first).casefold() if len(first.left) == 1 < len(words.left) else ""
    if lone and lone not in _ADVICE and (slip := slip_for(lone, _PLACES)):
        raise unclear(words, f' Did you mean "{slip}"?')
    if (advice := first.take(_ADVICE, EXACT)) and not first.skip("of"):
        raise unclear(words, advice)
    for start in range(1, len(words.left)):
        rest = Words(" ".join(words.left[start : start + _LONGEST]))
        is_led = rest.skip(*_ONTO)
        rest.skip(*_ONTO, *_WHOSE)
        advice = rest.take(_ADVICE, EXACT)
        is_struck = is_led and not rest.skip("of")  # in the leg, but not: to the foot of it
        is_second_of_two = not is_led and start == 1 and not rest  # cut leg
        if advice and (is_struck or is_second_of_two):
            raise unclear(words, advice)
