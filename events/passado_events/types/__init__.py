"""Every event type. `AnyEvent` is their union, for decoding."""

from passado_events.types.base import Event, Rolled, type_of
from passado_events.types.blows import (
    ArmorRolled,
    AttackAnnounced,
    AttackResult,
    AttackRolled,
    BlowCause,
    BlowEnded,
    BlowFell,
    BlowOutcome,
    CriticalEffect,
    CriticalRolled,
    DamageApplied,
    DamageRolled,
    DefenseAnnounced,
    DefenseResult,
    DefenseRolled,
    LocationRolled,
    ShieldStruck,
)
from passado_events.types.body import (
    Check,
    CheckKind,
    CheckRolled,
    CheckSkipped,
    ConditionGained,
    ConditionLost,
    FatigueRegained,
    FatigueSpent,
    Grip,
    InjuryHealed,
    InjuryTaken,
    Mishap,
    RollsOwed,
    ShieldChanged,
    WeaponChanged,
)
from passado_events.types.flow import (
    BoutEnded,
    BoutJoined,
    BoutLeft,
    ChainExtended,
    ClockSet,
    Contest,
    ContestRolled,
    EdgeSettled,
    EdgeSpent,
    ExchangeBegan,
    ExchangeEnded,
    FeintResolved,
    FightEnded,
    FighterAppeared,
    FoeFaced,
    FreeRolled,
    FreezeRolled,
    LullBegan,
    LullsSuspended,
    ModifierSpent,
    OpeningTimed,
    OrderSettled,
    PickingBegan,
    PressResolved,
    QuestionAsked,
    QuestionWithdrawn,
    SecondBegan,
    SeedRevealed,
    StallResolved,
    SurpriseRolled,
    SurpriseSettled,
    TacticsRolled,
    TiebreakRolled,
    TurnBegan,
)
from passado_events.types.inputs import (
    CHOICES,
    FORMAT,
    RULES_REVISION,
    ChoiceMade,
    DiceEntered,
    FightAbandoned,
    FighterJoined,
    FightOpened,
    Input,
    OrdersGiven,
    Parameters,
    PhraseAdded,
    QuestionKind,
    RulingMade,
    Sealed,
    Seeded,
    UndoMade,
)

AnyEvent = (
    AttackRolled | AttackAnnounced | BlowFell | LocationRolled | DefenseRolled
    | DefenseAnnounced | CriticalRolled | ArmorRolled | DamageRolled | DamageApplied
    | ShieldStruck | BlowEnded | RollsOwed | CheckRolled | CheckSkipped
    | InjuryTaken | InjuryHealed | FatigueSpent | FatigueRegained | ConditionGained
    | ConditionLost | WeaponChanged | ShieldChanged | QuestionAsked | QuestionWithdrawn
    | FighterAppeared | ChainExtended | SurpriseRolled | FreezeRolled | SurpriseSettled
    | TiebreakRolled | OrderSettled | TacticsRolled | PickingBegan | OpeningTimed
    | SecondBegan | TurnBegan | BoutJoined | FoeFaced | BoutLeft
    | BoutEnded | LullsSuspended | ExchangeBegan | ExchangeEnded | LullBegan
    | ClockSet | ContestRolled | EdgeSettled | EdgeSpent | PressResolved
    | StallResolved | FeintResolved | ModifierSpent | FreeRolled | FightEnded
    | SeedRevealed | FightOpened | FighterJoined | OrdersGiven | PhraseAdded
    | ChoiceMade | DiceEntered | RulingMade | UndoMade | FightAbandoned
)  # fmt: skip

__all__ = [
    "CHOICES", "FORMAT", "RULES_REVISION", "AnyEvent", "ArmorRolled",
    "AttackAnnounced", "AttackResult", "AttackRolled", "BlowCause", "BlowEnded",
    "BlowFell", "BlowOutcome", "BoutEnded", "BoutJoined", "BoutLeft",
    "ChainExtended", "Check", "CheckKind", "CheckRolled", "CheckSkipped",
    "ChoiceMade", "ClockSet", "ConditionGained", "ConditionLost", "Contest",
    "ContestRolled", "CriticalEffect", "CriticalRolled", "DamageApplied", "DamageRolled",
    "DefenseAnnounced", "DefenseResult", "DefenseRolled", "DiceEntered", "EdgeSettled",
    "EdgeSpent", "Event", "ExchangeBegan", "ExchangeEnded", "FatigueRegained",
    "FatigueSpent", "FeintResolved", "FightAbandoned", "FightEnded", "FightOpened",
    "FighterAppeared", "FighterJoined", "FoeFaced", "FreeRolled", "FreezeRolled",
    "Grip", "InjuryHealed", "InjuryTaken", "Input", "LocationRolled",
    "LullBegan", "LullsSuspended", "Mishap", "ModifierSpent", "OpeningTimed",
    "OrderSettled", "OrdersGiven", "Parameters", "PhraseAdded", "PickingBegan",
    "PressResolved", "QuestionAsked", "QuestionKind", "QuestionWithdrawn", "Rolled",
    "RollsOwed", "RulingMade", "Sealed", "SecondBegan", "SeedRevealed",
    "Seeded", "ShieldChanged", "ShieldStruck", "StallResolved", "SurpriseRolled",
    "SurpriseSettled", "TacticsRolled", "TiebreakRolled", "TurnBegan", "UndoMade",
    "WeaponChanged", "type_of",
]  # fmt: skip
