"""One campaign under random play by every role, and all that its log must then be true to."""

import json
import re
import time
from collections import Counter, defaultdict
from datetime import datetime
from itertools import count
from tempfile import NamedTemporaryFile

from rollbook.audit.verifier.faults import Fault
from tests.audit.forgery import verify
from tests.harness.apis import Json, Refused
from tests.moves.test_any_game import new_table
from tests.operations.moves import OPERATIONS, Moves, filled
from tests.soak.client import Insistent

LURKER = "marker000x"
"""The name of a character that is played only in secret."""
LAST_WORD = "Good night."
MARKER = re.compile(r"marker\d+x")
MIX = {
    ("listEntries", "getEntry"): 14,
    ("roll", "rollCheck", "runCommand", "addNote"): 5,
    (*OPERATIONS, "listCharacters", "addMember", "lurk"): 1,
}
"""Of twenty requests, as at a table, most read the log's end and the rest are mostly rolls."""


class AnyGameMoves(Moves):
    """Takes sheets and checks from the forms, and so suits every game."""

    def check(self):
        move = self.pick(self.game.checks)
        return {"move": {"move": move.key, "values": filled(move, self.random)}}

    def createCharacter(self):
        return super().createCharacter() | {"sheet": self.game.sheet}

    def updateCampaign(self):
        sent = super().updateCampaign()
        if self.system == "custom":
            sent["options"]["custom"]["source"] = self.game.source + self.pick(["", "# again"])
        return sent

    def addMember(self):
        return {"name": "Newcomer", "role": self.pick(["PLAYER", "SPECTATOR"])}

    def runCommand(self):
        text = self.pick(
            ["2d6 + 1", "secret d20", "life -1", "next", "order", self.pick(self.game.checks).name]
        )
        return {"text": text, "characterId": self.character()}

    def listEntries(self):
        return {"last": 2}

    def getEntry(self):
        return {"index": self.entry()}

    def listCharacters(self):
        return {"first": 2}


class Campaign:
    def __init__(self, wires, game):
        self.table = table = new_table(wires, game, api=Insistent, physicalDice=True)
        delegate = table.join("Bot", "GM", delegate=True)
        acting = [delegate.acting(each) for each in (table.gm, table.player)]
        self.members = [*[table.gm] * 4, *[table.player, table.other] * 2, table.spectator, *acting]
        form = table.gm.getSheetForm().nodes
        self.sheet = {"fields": [{"key": each.key, "values": each.default} for each in form if each.default]}
        self.source = table.gm.getCampaign().options.get("source")
        self.characters, self.encounters, self.numbers = {}, [], count()
        self.owners = defaultdict(set)
        """All who have ever owned each character, or were to."""
        table.gm.createCharacter(name=LURKER, externalId=LURKER, sheet=self.sheet)
        self.lurker = table.gm.listCharacters().nodes[0].id
        for member in table.player, table.other, table.gm, table.gm:
            member.createCharacter(name="Somebody", sheet=self.sheet, resources=[{"name": "gold", "set": 9}])
        self._look_at_characters()
        moves = table.gm.listMoves(characterId=[*self.characters][-1]).nodes
        self.checks = [each for each in moves if each.kind == "CHECK"]
        self.first = table.gm.getCampaign().headIndex + 1
        self.acknowledged, self.shown, self.receipts = [], [], []
        self.failures, self.refusals = 0, []
        self.made, self.overheard = Counter(), defaultdict(set)
        self.secrets = {LURKER: lambda: ()}
        """For each marker, what gives the members who may hear it beside the GM, once play is over."""

    @property
    def entries(self):
        return {each.index: each for each in self.acknowledged[-60:] if LURKER not in each.summary}

    def living(self):
        return self.characters

    def marker(self):
        return f"marker{next(self.numbers)}x"

    def _look_at_characters(self):
        listed = [each for each in self.table.gm.listCharacters(first=12).nodes if each.id != self.lurker]
        for each in listed:
            self.owners[each.id].add(each.ownerId)
        self.characters = {each.id: {"owner": each.ownerId} for each in listed} or self.characters

    def move(self, random):
        member = random.choice(self.members).through(Insistent)
        [operations] = random.choices([*MIX], MIX.values())
        operation = random.choice(operations)
        began = time.time()
        try:
            if operation == "lurk":
                member, operation = self.table.gm.through(Insistent), "roll"
                sent = {"expression": "d20", "characterId": self.lurker, "visibility": "BLIND"}
            elif self.lurker in json.dumps(sent := getattr(AnyGameMoves(self, member, random), operation)()):
                return
            self._note_secrets(member, sent)
            self._note(operation, member.call(operation, sent, None))
        except Refused as refusal:
            self.refusals.append((began, time.time(), f"{operation} by {member.id}, {refusal}"))
        self.overheard[member.id].update(MARKER.findall(member.heard))

    def _note_secrets(self, member, sent):
        text, visibility = json.dumps(sent), sent.get("visibility")
        if "ownerId" in sent:
            self.owners[sent.get("characterId")].add(sent["ownerId"])

        def audience():
            owners = [owner for each in self.owners if each and each in text for owner in self.owners[each]]
            return [member.id, *owners] if visibility == "PRIVATE" else []

        if visibility in ("PRIVATE", "BLIND"):
            self.secrets |= dict.fromkeys(MARKER.findall(text), audience)

    def listen(self):
        """Follows the log as a spectator, until `close` has ended the play."""
        spectator = self.table.spectator
        for index, text in enumerate(spectator.follow()):
            entry = json.loads(text, object_hook=Json).entry
            assert entry.index == index, "a stream lost or doubled an entry"
            self.shown.append(entry)
            self.overheard[spectator.id].update(MARKER.findall(text))
            if LAST_WORD in text:
                return

    def close(self):
        """Call it when every request has its answer."""
        self.closing = self.table.gm.nextPlaySession().entries[0].index
        self.last = self.table.gm.addNote(text=LAST_WORD).entries[0].index

    def _note(self, operation, answer):
        self.made[operation] += 1
        written = answer.get("entries", [])
        self.acknowledged += written
        self.shown += [answer] if operation == "getEntry" else written
        self.shown += answer.nodes if operation == "listEntries" else []
        self.encounters += [each.encounterId for each in written if each.kind == "ENCOUNTER_STARTED"]
        if written and written[0].index % 25 == 0:
            self.receipts.append(answer.receipt)
        if operation.endswith("Character") and written:
            self._look_at_characters()

    def fail(self, why):
        """A long run goes on past it."""
        print(why, flush=True)
        self.failures += 1

    def refused(self, entry):
        written = datetime.fromisoformat(entry.time).timestamp()
        return [what for began, ended, what in self.refusals if began <= written <= ended]

    def audit(self):
        """Returns the number of entries."""
        gm, log, closing = self.table.gm, [], self.closing
        while len(log) <= self.last:
            log += gm.listEntries(first=200, **({"after": len(log) - 1} if log else {})).nodes
        told = Counter(each.index for each in self.acknowledged)
        for entry in log[self.first : closing]:
            if (times := told.pop(entry.index, 0)) != 1:
                self.fail(
                    f"This was acknowledged {times} times: {entry}. Refused about then: {self.refused(entry)}"
                )
        assert not told, "an acknowledged entry was lost"
        for shown in self.shown:
            kept = log[shown.index]
            assert shown.time == kept.time
            assert shown.kind == "SEALED" or _faces(shown) == _faces(kept), "a die was shown, and drawn again"
        revealed = {log[each.refersTo].label for each in log if each.kind == "REVEALED"}
        for member in gm, self.table.player, self.table.other, self.table.spectator:
            exported = member.export()
            known = {*self.overheard[member.id], *MARKER.findall(exported)} & self.secrets.keys() - revealed
            assert member is gm or all(member.id in self.secrets[each]() for each in known), "a secret leaked"
            try:
                findings = verify(exported.encode(), *self.receipts)
            except Fault as fault:
                with NamedTemporaryFile("w", encoding="utf-8", suffix=".jsonl", delete=False) as file:
                    file.write(exported)
                self.fail(f"{file.name} does not verify: {fault}")
                continue
            assert (findings.warnings, findings.not_checked) == ((), 0)
        assert self.overheard[self.table.spectator.id] <= {*MARKER.findall(exported)}, "a name leaked"
        return len(log)


def _faces(entry):
    return [(each.sides, each.face) for each in entry.dice]
