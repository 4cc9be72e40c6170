"""A fighter as the log holds them: fully resolved, so that replay never consults the armory."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from passado_events.conditions import Carried

Score = Annotated[int, Meta(ge=1, le=10_000)]
Amount = Annotated[int, Meta(ge=0, le=100_000)]
Adjustment = Annotated[int, Meta(ge=-10_000, le=10_000)]
DiceCount = Annotated[int, Meta(ge=0, le=100)]
Figure = Annotated[str, Meta(pattern=r"^\d{1,9}(\.\d{1,4})?$")]  # a decimal, as a log holds no floats
Reach = Annotated[
    tuple[Annotated[int, Meta(ge=1, le=10)], ...], Meta(min_length=1, max_length=10)
]  # in hexes

DamageType = Literal["cr", "cut", "imp", "bullet", "burn", "harm"]
PAST_ANY_ARMOR = "1000000"  # the armor divisor that is written (∞)
ParryClass = Literal["small", "polearm", "fencing", "staff", "unarmed", "other"]
ShieldKind = Literal["improvised", "buckler", "small", "medium", "large", "force"]
BodyPart = Literal["head", "torso", "arms", "hands", "legs", "feet"]
Location = Literal[
    "torso", "vitals", "head", "brain", "eyes", "weapon-arm", "shield-arm", "hand", "leg", "foot"
]
Arc = Literal["front", "shield-side", "weapon-side", "rear", "runaround"]
Defense = Literal["dodge", "parry", "block"]
Delivery = Literal["direct", "missile", "touch", "wound"]
Resisting = Literal["ST", "DX", "IQ", "HT"]
Boosted = Literal[
    "attack", "foes_attack", "defense", "dodge", "parry", "block", "pd", "dr", "move", "st", "damage",
    "injury",
]  # fmt: skip
RunBy = Literal["gm", "player", "orders"]
DiceMode = Literal["machine", "table"]
Rank = Literal["front", "back"]
Stakes = Literal["death", "yield", "first blood"]
Nerve = Literal["never", "at half", "when reeling"]
LuckOrder = Literal["never", "to survive", "in danger", "any failure"]


class Skill(Struct, frozen=True):
    name: str
    level: Adjustment


# A field is left out of a log only if it holds the very object that is its default. So this has a name.
ADJACENT: Reach = (1,)


class Mode(Struct, frozen=True, cache_hash=True, omit_defaults=True, kw_only=True):
    """One way to strike with a weapon. Damage is `dice` six-siders, times `times`, plus `adds`."""

    dice: DiceCount
    adds: Adjustment
    type: DamageType
    swing: bool
    times: Score = 1
    max_damage: Amount | None = None
    armor_divisor: Figure | None = None
    large_bore: bool = False  # a musket ball, or a pistol bullet of .40 or more
    pellets: bool = False  # a shotgun's: DR counts against each die
    two_hand_adds: Adjustment = 0  # a spear's extra point when no shield fills the other hand
    reach: Reach = ADJACENT  # in hexes. With `two_hand_adds`, all but the first take both hands
    conducts: bool = False  # metal armor is PD 0 and DR 1 against it


class Ranged(Struct, frozen=True, omit_defaults=True, kw_only=True):
    snap_shot: Amount
    accuracy: Amount
    half_range: Amount  # yards, as is max_range
    max_range: Amount
    readies: Amount = 0
    thrown: bool = False
    per_st: tuple[Figure, Figure] | None = None  # what each point of ST adds to the two ranges


class Load(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """What is in a gun, and what is left for it."""

    shots: Amount
    spare: Amount | None = None  # rounds; None if they are not counted
    loading: Amount = 0  # Readies spent on a reload that is under way
    jammed: bool = False


class Gun(Struct, frozen=True, omit_defaults=True, kw_only=True):
    rof: Annotated[int, Meta(ge=1, le=100)]
    automatic: bool = False
    shots: Score  # when it is full
    recoil: Annotated[int, Meta(ge=-100, le=0)] = 0
    readies: Amount  # to reload it
    by_round: bool = False  # each round takes one Ready more
    load: Load  # as its owner comes by it


class Weapon(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """`name` is unique on its sheet. Class "unarmed" is part of the body: always at hand, never dropped."""

    name: str
    skill: str  # a skill's name, or "DX"
    parry_class: ParryClass
    modes: Annotated[tuple[Mode, ...], Meta(min_length=1)]
    min_st: Amount = 0
    two_handed: bool = False
    unbalanced: bool = False
    flail: bool = False
    sturdy: bool = False  # maces, mauls and fine weapons: a break is rolled again
    kick: bool = False
    parries: bool = True
    gripped: bool = False  # it is held for one reach at a time, and a Ready changes which
    ranged: Ranged | None = None
    gun: Gun | None = None
    weight: Figure | None = None  # in pounds, if it is known
    plain_dice: bool = False  # its damage is the same whoever wields it
    # An attack that is no carried thing: a shield bash, whatever is snatched up to throw, the throw
    # of the weapon named in `of`, or a spell.
    stunt: Literal["bash", "snatch", "throw", "spell"] | None = None
    of: str | None = None


class Armor(Struct, frozen=True, cache_hash=True, omit_defaults=True, kw_only=True):
    """What is worn on one part of the body. `cr`, `cut` and `imp` are its DR against each.

    Against any other type of damage it is `cr`.
    """

    part: BodyPart
    cr: Amount
    cut: Amount
    imp: Amount
    pd: Amount = 0
    pd_imp: Amount | None = None  # where PD against impaling differs
    coverage: Annotated[int, Meta(ge=1, le=6)] = 6
    name: str = ""
    metal: bool = False


class Shield(Struct, frozen=True, omit_defaults=True, kw_only=True):
    kind: ShieldKind
    pd: Amount
    pierced_by: Amount | None  # None, as is hits, for a shield that is never damaged
    hits: Amount | None
    penalty: Annotated[int, Meta(ge=-3, le=0)] = 0  # to Block, for an improvised one


class Boost(Struct, frozen=True):
    """What a spell adds to something of its subject's, while it lasts."""

    to: Boosted
    value: Adjustment


class Spell(Struct, frozen=True, cache_hash=True, omit_defaults=True, kw_only=True):
    """A spell as one fighter has it. It is cast at 1 to `points` points.

    `energy`, `upkeep`, `damage`, `healing` and `boosts` are for each point, as is a missile's `seconds`.
    """

    name: str
    level: Adjustment | None = None  # None for one with no casting roll, such as a breath or a venom
    delivery: Delivery = "direct"
    energy: Amount = 0
    points: Annotated[int, Meta(ge=1, le=100)] = 1
    seconds: Amount = 1
    discount: bool = True  # high skill lowers its cost
    lasts: Score | None = None  # seconds
    upkeep: Amount | None = None  # None if it cannot be kept up
    resisted_by: Resisting | None = None
    resisted_at: Adjustment = 0
    damage: Mode | None = None
    blast: bool = False
    healing: Amount = 0
    boosts: tuple[Boost, ...] = ()
    condition: str | None = None
    skill: str = "DX"  # to hit, with a missile or a touch
    ranged: Ranged | None = None
    follows: tuple[str, ...] = ()  # the weapons whose wounds deliver it

    @property
    def has_effects(self) -> bool:
        """Otherwise the GM rules what it does."""
        return bool(self.damage or self.healing or self.boosts or self.condition)


class Sheet(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """The first weapon starts in hand. Punch and kick are listed last, like any weapon."""

    name: str
    st: Score
    dx: Score
    iq: Score
    ht: Score
    hp: Score
    speed: Annotated[str, Meta(pattern=r"^\d{1,4}(\.\d{1,4})?$")]  # Basic Speed, as a decimal
    encumbrance: Annotated[int, Meta(ge=0, le=4)]
    skills: tuple[Skill, ...]
    weapons: Annotated[tuple[Weapon, ...], Meta(min_length=1)]
    move: Score | None = None  # unencumbered, where it is not Basic Speed's whole yards
    dodge: Amount | None = None  # the classic Dodge, unencumbered, where it is not Move
    size: Adjustment = 0
    weight: Amount = 0  # in pounds; 0 if not known
    injury: Amount = 0  # hit points lost before the fight
    natural_dr: Amount = 0
    toughness: Amount = 0
    will: Adjustment = 0  # Strong Will less Weak Will
    combat_reflexes: bool = False
    pain_threshold: Literal["high", "normal", "low"] = "normal"
    luck: bool = False
    berserk: bool = False
    hard_to_kill: Amount = 0
    leader: bool = False
    instinctive: bool = False
    prepared: bool = False
    traits: tuple[str, ...] = ()  # every one by name, played or not, for house rules to test
    armor: tuple[Armor, ...] = ()
    plate: bool = False  # a full plate harness
    shield: Shield | None = None
    stunts: tuple[Weapon, ...] = ()  # the other ways to attack, chosen by name as a weapon is
    ambidextrous: bool = False
    spells: tuple[Spell, ...] = ()
    magic_resistance: Amount = 0
    unliving: bool = False
    healings: Amount = 0  # healing spells that have worked on the fighter today, before the fight

    def spell(self, name: str) -> Spell | None:
        return next((one for one in self.spells if one.name == name), None)


class Wear(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """What a fighter brings from earlier fights, besides the sheet's `injury` and the gear left on it."""

    fatigue: Amount = 0  # spent
    conditions: tuple[Carried, ...] = ()
    shield_hits: Amount = 0


UNWORN = Wear()


class Orders(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """How a fighter plays when nobody steers. Where orders are silent, the fighter plays sensibly."""

    maneuver: str | None = None  # an option id, such as "committed:skill"
    defense: tuple[Defense, ...] = ()
    press: Literal["always", "never", "when ahead"] | None = None
    stall: Literal["always", "never", "when hurt"] | None = None
    target: str | None = None  # a fighter's id
    location: Location | Literal["random"] | None = None
    hopeless_defense: DiceMode | None = None  # who rolls a defense that only a natural 3 or 4 can make
    yields: Nerve | None = field(default=None, name="yield")
    flee: Nerve | None = None
    luck: LuckOrder | None = None  # after which failed rolls the fight stops, for Luck to be used


JUDO_THROW = Weapon(
    name="throw",
    skill="Judo",
    parry_class="unarmed",
    modes=(Mode(dice=0, adds=0, type="cr", swing=False),),
    parries=False,
)
"""What the maneuver `throw` attacks with. It is on no sheet, and does no damage."""

HARMLESS = Mode(dice=0, adds=0, type="harm", swing=False)
"""The blow of a missile or a touch that only carries its spell."""

BlowStyle = Literal["swing", "thrust", "shot", "throw", "unarmed", "bash", "spell", "touch"]
BASH, SNATCHED, THROWN = "shield bash", "makeshift missile", "thrown "  # the last goes before a name


def blow_style(weapon: Weapon, mode: Mode) -> BlowStyle:
    """What the blow looks like from across the table."""
    if weapon.stunt == "spell":
        return "spell" if weapon.ranged else "touch"
    if weapon.ranged:
        return "throw" if weapon.ranged.thrown else "shot"
    if weapon.stunt:
        return "bash"
    return "unarmed" if weapon.parry_class == "unarmed" else "swing" if mode.swing else "thrust"
