import json
from html.parser import HTMLParser

import pytest

from passado.simulation import charts
from passado.simulation.intervals import Estimate
from passado.simulation.summary import Seconds
from support.table import fighter

HOSTILE = '"><script>alert(1)</script><img src=x>{{7*7}}'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("flags", [(), ("--vary", f"b.side={HOSTILE} 2,Other")])
def test_the_page_stands_alone_and_names_stay_text(cli, tmp_path, flags):
    file, out = tmp_path / "<b>.json", tmp_path / "page.html"
    fighters = [fighter(HOSTILE, f"{HOSTILE} 1", 6), fighter("B", "Other", 5)]
    file.write_text(json.dumps({"title": f"</title>{HOSTILE}", "fighter": fighters}))
    assert cli("simulate", file, "-n", 5, "--seed", f"{HOSTILE}\x1b", "--out", out, *flags).code == 0
    page = Page(out)
    assert "svg" in page.tags
    assert page.tags.isdisjoint({"script", "img", "link"})
    assert page.attributes.isdisjoint({"src", "href"})
    assert f"{HOSTILE} 1" in page.text
    assert not any(sign in page.text for sign in ("\x1b", "url(", "@import"))


def test_the_page_shows_the_figures_that_are_printed(cli, examples, tmp_path):
    out = tmp_path / "page.html"
    found = cli("simulate", examples / "duel.toml", "-n", 20, "--seed", "s", "--out", out, "--json").json
    text = Page(out).text
    assert f"{max(found['wins'].values()) / 20:.1%} of 20 fights" in text
    assert all(f"--seed {seed}" in text for seed in found["seeds"].values())
    assert all(rule["moment"] in text for rule in found["house_rules"])


def test_a_page_replaces_a_page_and_never_a_log(cli, examples, tmp_path):
    duel, page, log = examples / "duel.toml", tmp_path / "page.html", tmp_path / "log.html"
    cli("fight", duel, "--seed", 1, "--log", log)
    kept = log.read_bytes()
    ran = cli("simulate", duel, "-n", 10**9, "--out", log)
    assert (ran.code, log.read_bytes()) == (2, kept)
    assert "was not overwritten" in ran.err

    for fights in (2, 3):
        assert cli("simulate", duel, "-n", fights, "--out", page).code == 0
    assert "of 3 fights" in Page(page).text


def test_a_missing_folder_is_refused_before_the_fights(cli, examples, tmp_path):
    ran = cli("simulate", examples / "duel.toml", "-n", 10**9, "--out", tmp_path / "nowhere/page.html")
    assert ran.code == 2
    assert "folder does not exist" in ran.err


def test_one_very_long_fight_does_not_flatten_the_histogram():
    seconds = Seconds(Estimate(0, 0, 0), median=2, usual=(2, 3), counts=[(2, 100), (3, 49), (600, 1)])
    columns = charts.histogram(seconds).columns
    assert [column.height for column in columns] == [0, 0, 100, 50]
    assert columns[-1].title == "3 or more seconds: 50 of 150 fights"
