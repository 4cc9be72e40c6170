"""What each modifier means, and whose rule it is: the house's, the base game's, or a ruling."""

from passado_events.rolls import Rule
from passado_replay.explain.model import Origin

GLOSSARY: dict[Rule, tuple[Origin, str]] = {
    "acrobatic": ("house", "An acrobatic dodge gains 1 if the Acrobatics roll is made, and loses 2 if not."),
    "aim": ("base", "Turns spent aiming at this foe add the weapon's accuracy, and more the longer the aim."),
    "all-out": ("base", "An All-Out Attack trades every defense for this bonus."),
    "blinded": ("base", "It is hard to fight with one eye, and far harder with none."),
    "boxing": ("house", "A boxer slips thrusts and bare-handed blows more easily."),
    "bypass": ("house", "Seeking a gap in the armor costs 2 for each sixth bought."),
    "bypass-plate": ("house", "A gap is harder still to find in a full plate harness."),
    "cautious": ("house", "A cautious maneuver weakens the attack to buy a better guard, or a second one."),
    "combat-reflexes": ("house", "Combat Reflexes helps every defense."),
    "committed": ("house", "A committed maneuver strengthens the attack and opens the fighter's own guard."),
    "committed-foe": ("house", "The attacker committed to getting past this defense."),
    "dilation": ("house", "Under time dilation, each doubling of the turn costs every defense 1."),
    "encumbrance": ("house", "Each level of encumbrance costs every defense 2."),
    "feint": ("base", "The attacker's feint drew the guard aside, by as much as it won by."),
    "flail": ("house", "A flail wraps around a parry or a block."),
    "gm": ("ruling", "The GM ruled this modifier."),
    "high-ground": ("house", "The best opening Tactics roll earns the high ground, for the first exchange."),
    "large-shield": ("base", "A large shield gets in the way of its bearer's weapon."),
    "location": ("base", "The blow was aimed at a harder mark than the torso."),
    "lull-edge": ("house", "Winning the lull's contest of Tactics is worth 1 on one declared roll."),
    "min-st": ("base", "The weapon is too heavy: each point of ST short costs 1."),
    "off-balance": ("base", "A fighter who is off balance defends badly until the next turn."),
    "parry-weapon": ("house", "Some kinds of weapon parry worse than others."),
    "passive-defense": ("base", "Armor and a shield add their passive defense."),
    "posture": ("base", "Fighting from the knees is hard, and from the ground harder."),
    "range": ("base", "The farther the target, the harder the shot."),
    "reeling": ("base", "With 3 or fewer hit points or fatigue left, the base Dodge is halved."),
    "retreat": ("base", "Giving ground helps one defense a turn."),
    "rushed": ("house", "Drawn in while still surveying: half the turns owed, until the exchange ends."),
    "shield-size": ("house", "The kind of shield makes a block easier or harder."),
    "shock": ("base", "The shock of injury since the last turn spoils this turn's attack."),
    "side": ("house", "The blow came from the side."),
    "size": ("house", "A large target is easier to hit, and a small one harder."),
    "snap-shot": ("base", "A hard shot taken without aiming is harder still."),
    "stunned": ("house", "A stunned or surprised fighter defends badly."),
    "surprise": ("base", "Partial surprise wears off: each turn after the first adds 1."),
    "tactics-critical": ("house", "A critical success at the opening Tactics roll helps the first exchange."),
    "thrown": ("base", "A thrown weapon is hard to parry, and a small one harder."),
    "will": ("house", "Strong Will adds to resolve, and Weak Will takes from it."),
    "wounded": ("house", "Each hit point lost in this turn or the one before costs every defense 1."),
}

# The same id outside the house rule that usually gives it.
_ON_CHECKS: dict[Rule, tuple[Origin, str]] = {
    "combat-reflexes": ("base", "Combat Reflexes makes surprise much easier to shake off."),
    "will": ("base", "Strong Will helps a fighter stay conscious, and Weak Will hinders."),
}
_BASE_IN_CLASSIC = frozenset(
    ("acrobatic", "boxing", "combat-reflexes", "flail", "parry-weapon", "side", "stunned")
)


def meaning(
    rule: Rule, *, check: bool = False, classic: bool = False, shot: bool = False
) -> tuple[Origin, str]:
    """`check`: on an attribute roll. `classic`: under the classic defense. `shot`: on a ranged attack."""
    if check and rule in _ON_CHECKS:
        return _ON_CHECKS[rule]
    origin, sentence = GLOSSARY[rule]
    if (classic and rule in _BASE_IN_CLASSIC) or (shot and rule == "size"):
        origin = "base"
    return origin, sentence
