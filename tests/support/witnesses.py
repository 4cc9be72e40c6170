"""Witnesses for tests, written from docs/proof.md with nothing of Passado's signing."""

import random
from hashlib import sha256

from nacl.signing import SigningKey

from passado import shares
from passado.fights import journal_of
from passado.journal import STEP
from passado_events import types as ev


class Witness:
    """The same `name` gives the same key and chains. They are short, to save time."""

    def __init__(self, fight, name="one", length=600):
        self.fight, self._length = fight, length
        self._rng = random.Random(name)
        self._pair = SigningKey(self._rng.randbytes(32))
        self.key = bytes(self._pair.verify_key).hex()
        self.links = []

    def sign(self, text):
        return self._pair.sign(text.encode()).signature.hex()

    def joining(self):
        """With a new chain."""
        chain = [self._rng.randbytes(32)]
        for _ in range(self._length):
            chain.append(sha256(chain[-1]).digest())
        self.links, self.cuts = [link.hex() for link in reversed(chain)], []
        return self._presence("join")

    def leaving(self):
        return self._presence("leave")

    def _presence(self, verb):
        anchor = self.links[0]
        signature = self.sign(f"passado {verb}\n{self.fight}\n{anchor}\n")
        return {"key": self.key, "anchor": anchor, "signature": signature}

    def share(self, seq, link):
        """For the cut_asked with that seq and hex hash."""
        if seq not in self.cuts:
            self.cuts.append(seq)
        share = self.links[self.cuts.index(seq) + 1]
        signature = self.sign(f"passado cut\n{self.fight}\n{seq}\n{link}\n{share}\n")
        return {"key": self.key, "share": share, "signature": signature}


def take_share(journal, seq, **share):
    for refusal in shares.take(journal, [(seq, ev.Share(**share))], STEP).values():
        raise refusal


def close_cut(journal, seq):
    shares.close_cut(journal, seq, STEP)


def answer_at_once(journal):
    """The witnesses give their shares in this thread, until their links run out."""
    seq, link = journal.cutting, journal.head.hash.hex()
    for known in list(journal.state.witnesses.present.values()):
        witness = _JOINED[known.anchor]
        if len(witness.cuts) < len(witness.links) - 1:
            take_share(journal, seq, **witness.share(seq, link))


_JOINED = {}  # by anchor


def attend(fight, witness, by="spectator"):
    """The witness joins, and from then on the fight's calls get its shares without waiting."""
    journal, said = journal_of(fight), witness.joining()
    journal.await_shares, _JOINED[said["anchor"]] = answer_at_once, witness
    return journal.submit(lambda now: [ev.WitnessJoined(by=by, **said)])


def resume(fight, witness):
    """The witness joined in another process, and has missed no cut since."""
    journal = journal_of(fight)
    journal.await_shares, _JOINED[witness.joining()["anchor"]] = answer_at_once, witness
    witness.cuts = [seq for seq, one in enumerate(journal.state.log.events, 1) if type(one) is ev.CutAsked]


def come_or_go(fight, rng):
    """Some have few links, and so will go missing."""
    journal = journal_of(fight)
    present = list(journal.state.witnesses.present.values())
    if present and rng.random() < 0.3:
        said = _JOINED[rng.choice(present).anchor].leaving()
        journal.submit(lambda now: [ev.WitnessLeft(by="gm", **said)])
    else:
        attend(fight, Witness(fight.id, rng.random(), rng.choice([3, 40])), rng.choice(["gm", "spectator"]))
