"""Invented GCS sheets, in the shape of any version."""

import json

BODY = ("skull", "face", "torso", "arm", "hand", "leg", "foot")


def attack(usage, type, st=None, base=None, *, skill=None, ranged=False, level=None, shown=None, **more):
    damage = {"type": type, "st": st, "base": base} | more.pop("damage", {})
    defaults = [{"type": "dx", "modifier": -5}, {"type": "skill", "name": "Force Sword", "modifier": -4}]
    defaults = [*defaults, {"type": "skill", "name": skill}] if skill else [{"type": "dx"}]
    calc = {"level": level, "damage": shown}
    return {"ranged": ranged, "usage": usage, "damage": damage, "defaults": defaults, "calc": calc} | more


def item(name, weight="0 lb", *weapons, **more):
    calc = {"extended_weight": weight}
    return {
        "description": name,
        "quantity": 1,
        "equipped": True,
        "calc": calc,
        "weapons": list(weapons),
    } | more


def skill(name, level, specialization=None, **more):
    return {"name": name, "specialization": specialization, "calc": {"level": level}} | more


def sword(**more):
    swing = attack("Swung", "cut", "sw", "1", skill="Broadsword", parry="0", strength="10", **more)
    return item("Old Sword", "3 lb", swing)


def gcs(
    version=5, *, name="Maren", dr=None, body=BODY, traits=(), skills=(), equipment=(), more=(), **values
):
    values = {"st": 12, "dx": 12, "iq": 10, "ht": 11, "will": 10, "hp": 11, "fp": 12} | values
    attributes = [
        {"attr_id": key, "calc": value if isinstance(value, dict) else {"value": value}}
        for key, value in values.items()
        if value is not None
    ]
    dr = {"skull": {"all": 2}} | (dr or {})
    locations = [{"id": place, "calc": {"dr": dr.get(place, {"all": 0})}} for place in body]
    sheet = {
        "version": version,
        "id": "Ainvented" if version >= 5 else "0000",
        "profile": {"name": name, "player_name": "A Player", "portrait": "UE9SVFJBSVQ="},
        "settings": {"hit_locations" if version < 4 else "body_type": {"locations": locations}},
        "attributes": attributes,
        "advantages" if version < 4 else "traits": list(traits),
        "skills": list(skills),
        "equipment": list(equipment),
    } | dict(more)

    def mark(table):
        if "ranged" in table:
            ranged = table.pop("ranged")
            kind = "ranged_weapon" if ranged else "melee_weapon"
            table |= {"id": "W1" if ranged else "w1"} if version >= 5 else {"type": kind}
        return table

    sheet = json.loads(json.dumps(sheet), object_hook=mark)
    return json.dumps(sheet if version >= 5 else {"type": "character"} | sheet)
