from passado import open_fight, parse_encounter
from passado_events import types as ev


def test_two_who_keep_typing_the_same_die_act_in_the_order_they_joined():
    twins = [
        {"name": name, "side": name, "st": 10, "dx": 10, "iq": 10, "ht": 10, "dice": "table"} for name in "BA"
    ]
    with open_fight(parse_encounter({"surprise": "none", "fighter": twins}), seed="1") as fight:
        for _ in range(2 * 8):
            fight.enter_dice(fight.questions()[0].id, 3)
        assert [event.fighters for event in fight.log().events if type(event) is ev.OrderSettled] == [
            ("b", "a")
        ]
