"""Each game's scenes, shuffled and with any dice: play never fails halfway, and no honest log is accused."""

import io
import os
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
import tomli

from rollbook.audit.seals import Written, in_the_open, under_seal
from rollbook.audit.verifier.format.spool import EntrySpool
from rollbook.audit.verifier.replay import archive
from rollbook.audit.verifier.replay.judge import Judge
from rollbook.audit.verifier.replay.versions import EntryVersions
from rollbook.base.errors import Refusal
from rollbook.campaign.access import Viewer
from rollbook.campaign.details import read_detail
from rollbook.campaign.details.rolls import NOTATION_VERSION
from rollbook.campaign.entry import REFEREE_VERSION
from rollbook.commands.moves.commands import RunCommandInput, run_command
from rollbook.commands.scenes.memory import GM
from rollbook.commands.scenes.playing import Performance
from rollbook.games.custom.bundled import KEYS, bundled_source
from rollbook.games.custom.file.scene_parts import ScenePart
from rollbook.games.custom.game import game_of
from rollbook.referee.amendments.voids import VoidEntryInput, void_entry
from rollbook.referee.combat.rounds import ResolveRoundInput, resolve_round

EVENINGS = int(os.environ.get("ROLLBOOK_TEST_SEEDS", "1")) * 3


def scenes_of(key):
    files = sorted(Path(__file__).parent.glob(f"{key}.*toml"))
    return [
        ScenePart.model_validate(each) for file in files for each in tomli.loads(file.read_text())["scenes"]
    ]


def entries_of(table):
    return [table.history.entry(index).entry for index in range(table.history.next_index())]


def judge(table, reader):
    """Judges the log as that member's export would be."""
    spool, settings = EntrySpool(io.BytesIO()), table.state.settings
    judging = Judge(settings, spool)
    judging._state.members.update(table.state.members)
    for entry in entries_of(table):
        data = read_detail(entry.kind, entry.data.model_dump(mode="json"))
        entry = replace(entry, time="2030-01-01T00:00:00.000Z", data=data)
        written = in_the_open(entry) if entry.audience is None else under_seal(entry, bytes(32))
        if reader.may_open(entry.audience):
            spool.append(written)
            judging.follow(entry, EntryVersions(REFEREE_VERSION, NOTATION_VERSION, settings.game))
        else:
            spool.append(Written(written.leaf))
            judging.miss_an_entry()
    judging.require_nothing_owed()


class Evening:
    """Two scenes' casts at one table, and the commands of both, said by and of anybody."""

    def __init__(self, key, seed, recast=lambda part: part):
        self.random = chance = random.Random(f"{key} {seed}")
        scenes = chance.sample(scenes_of(key) * 2, 2)
        cast = {each.name: recast(each) for scene in scenes for each in scene.cast}
        self.names = list(cast)
        self.commands = [each for scene in scenes for each in scene.play]
        fight = tuple(cast) if chance.random() < 0.7 else ()
        scene = scenes[0].model_copy(update={"cast": tuple(cast.values()), "fight": fight})
        self.performance = Performance(game_of(bundled_source(key)), scene)
        self.table = self.performance.table

    def request(self, command):
        chance, table, pick = self.random, self.table, self.random.random()
        if pick < 0.08:
            index = max(0, table.history.next_index() - chance.randint(1, 5))
            return void_entry, VoidEntryInput(index=index, reason="no"), GM
        if pick < 0.11 and (running := table.history.running()):
            ids = running[0].character_ids
            orders = [{"attackerId": each, "targetIds": [chance.choice(ids)]} for each in ids]
            return resolve_round, ResolveRoundInput(encounter_id=running[0].id, orders=orders), GM
        if pick < 0.3:
            who = chance.choice(self.names)
            text = chance.choice(
                ["next", "next", "pass", f"damage 2d6 to {who}", f"heal 9 to {who}", f"as {who} life -4"]
            )
            return run_command, RunCommandInput(text=text), GM
        if pick < 0.5:
            text = re.sub(
                "|".join(map(re.escape, self.names)), lambda _: chance.choice(self.names), command.say
            )
            return run_command, RunCommandInput(text=chance.choice(["", "force ", "secret "]) + text), GM
        return run_command, *self.performance.request(command)

    def play(self, steps):
        """Yields the entries of each request, or its refusal, with who asked.

        Each has a seed of its own, so the number of dice in one does not change what is asked next.
        """
        seeds = [self.random.random() for _ in range(steps)]
        for command, seed in zip(self.commands * steps, seeds, strict=False):
            self.random.seed(seed)
            size, drawn = self.table.history.next_index(), []

            def die(sides, drawn=drawn):
                drawn.append(self.random.randint(1, sides))
                return drawn[-1]

            asker = GM
            try:
                rule, request, asker = self.request(command)
                yield self.table.play(rule, request, asker, further=die), asker
            except Refusal as refusal:
                assert (self.table.history.next_index(), drawn) == (size, []), refusal
                yield refusal, asker


@pytest.mark.parametrize("key", KEYS)
def test_any_evening_verifies_for_the_gm_and_each_player(key, monkeypatch):
    monkeypatch.setattr(archive, "BATCH", 8)  # So that voids read what was put away.
    for seed in range(EVENINGS):
        evening = Evening(key, seed)
        assert len(list(evening.play(40))) == 40
        for member_id, member in evening.table.state.members.items():
            judge(evening.table, Viewer(member_id, member.role))
