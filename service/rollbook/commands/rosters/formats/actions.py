"""From a creature's traits and actions to the numbered weapons and abilities of its row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from rollbook.commands.rosters.formats import prose
from rollbook.commands.rosters.formats.markup import BRACKETS, entries_in, is_short, lines_of
from rollbook.commands.rosters.formats.multiattack import attack_count
from rollbook.commands.rosters.formats.prose import Attack, Save
from rollbook.commands.rosters.formats.spellcasting import casting_cells, spells_in
from rollbook.commands.rosters.weapons import tags_in_name
from rollbook.games.framework.names import fold_name

FREE, ACTION, BONUS_ACTION = range(3)
SECTIONS = {
    "traits": FREE,
    "special traits": FREE,
    "special abilities": FREE,
    "additional abilities": FREE,
    "actions": ACTION,
    "bonus actions": BONUS_ACTION,
    "reactions": FREE,
    "legendary actions": FREE,
    "mythic actions": FREE,
    "lair actions": FREE,
}
"""The time that the entries of each take."""
_SAME_FOR_ALL = ("multiattack", "magic resistance", "legendary resistance")
"""Any other name may be a spell's or a hero's feature's, and mean something else in a stat block."""
_CASTING = re.compile("(?i)spellcasting|^spells$")
_LONGEST_TEXT = 10_000
_LONGEST_NAME = 60
LONG_TEXTS = "in full"
"""The heading of the texts that a weapon or an ability cannot hold whole."""


@dataclass
class Action:
    name: str
    """With its limit in brackets, as in `Fire Breath (Recharge 5-6)`."""
    text: str = ""
    time: int = FREE
    attacks: list[Attack] = field(default_factory=list)
    save: Save | None = None
    is_known: bool = False
    """Whether it is what the game has under this name."""
    is_innate: bool = False


def _cut(text: str, most: int = _LONGEST_TEXT) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def action_of(name: str, text: str, time: int) -> Action:
    if time == FREE and text.startswith("As a bonus action"):
        time = BONUS_ACTION
    name = re.sub("(?i)^multi[ -]attack", "Multiattack", name)
    if limit := re.match(r"\(?(Recharge [1-6](?:[-–]6)?|\d/[Dd]ay(?:, or [^()]{1,30})?)(?:\.|\)\.?) ", text):
        name, text = f"{name} ({limit[1]})", text[limit.end() :]
    elif is_short(text) and not _limit(name) and (limit := re.search(r"(?i)\brecharge [2-6]", text)):
        name = f"{name} ({limit[0]})"
    brackets = name.partition("(")[2].removesuffix(")")
    read = prose.mended(_cut(f"{brackets}, {text}".rstrip(", ") if "DC" in brackets else text))
    attacks = prose.attacks_in(read)
    save = prose.save_in(read) if attacks or not prose.is_attack(read) else None
    return Action(name, text, time, attacks, None if _CASTING.search(name) else save)


def actions_in(section: str, lines: Iterable[str]) -> list[Action]:
    return [action_of(name or section, text, SECTIONS[section]) for name, text in entries_in(lines)]


def with_options(name: str, text: str, time: int) -> list[Action]:
    """Returns an action whose name is given apart, and then its options and others that its text holds."""
    entries = entries_in(lines_of(text))
    options = [each for each in entries if each[0] and (_is_option(each[0], name) or _is_apart(*each, name))]
    own = "\n".join(". ".join(filter(None, each)) for each in entries if each not in options)
    return [action_of(title, each, time) for title, each in [(name, own), *options]]


def _short(name: str) -> str:
    return " ".join(re.sub(BRACKETS, " ", name[:400]).split()).strip(".:") or name


def _is_option(name: str, of: str) -> bool:
    """Returns whether one is to the other as Fire Breath is to Breath Weapons."""
    last = fold_name(_short(name).rpartition(" ")[2])
    return _short(name) != _short(of) and last in (fold_name(each).removesuffix("s") for each in of.split())


def _is_apart(name: str, text: str, of: str) -> bool:
    """Returns whether an entry is an action of its own, though it stands in another's text."""
    is_played = _limit(name) or re.search(r"^(Melee|Ranged) [\w ]{1,30}: ?\+\d|Saving Throw: DC", text)
    return bool(is_played) and _short(name) != _short(of)


def _limit(name: str) -> dict[str, str]:
    brackets = name.partition("(")[2].lower()
    if found := re.search(r"(?:recharges?:? (?:on (?:a )?)?|^(?=[2-5][-–]6\)))([1-6])", brackets):
        return {"recharge": found[1]}
    if found := re.search(
        r"(\d{1,2}) ?(?:/|per) ?(day|turn|short|long|rest)|recharges? (?:after|on).{0,20}?(short|long)",
        brackets,
    ):
        period = found[2] or found[3]
        refill = (
            "anyTurn"
            if period == "turn"
            else "longRest"
            if period in ("day", "long")
            else "shortRest, longRest"
        )
        return {"uses": found[1] or "1", "refill": refill}
    return {}


def _shares(action: Action, group: str) -> bool:
    """Returns whether it spends the uses of the action before it, of which it is an option."""
    return bool(action.save) and not _limit(action.name) and _is_option(action.name, group)


def _save_inputs(save: Save) -> dict[str, object]:
    inputs: dict[str, object] = {"dc": save.dc, "save": f"{save.ability}Save", "half": int(save.half)}
    for keys, part in zip([("damage", "type"), ("extra", "extraType")], save.damage, strict=False):
        inputs |= zip(keys, part, strict=True)
    ends = inputs["save"] if save.is_repeated else ""
    return inputs | {"condition": save.condition, "rounds": save.rounds or "", "ends": ends}


def _pattern(action: Action) -> tuple[str, dict[str, object]]:
    """Returns the pattern of the game that plays an action, and its inputs."""
    name, text = _short(action.name).lower(), _cut(action.text or action.name)
    if action.is_known or name in _SAME_FOR_ALL:
        return "", {"slots": 0} if action.is_innate else {}
    if name == "regeneration" and (
        found := re.search(
            r"(?i)(\d+) (?:hit points|HP)(?: at the start| ?(?:/|per |each )(?:turn|round))", text
        )
    ):
        stops = " ".join(re.findall(r"(?:takes|unless) ([^.]{0,80})", text.lower()))
        inputs: dict[str, object] = {each: 1 for each in ("fire", "acid", "radiant") if each in stops}
        return "regenerates", inputs | {"regained": found[1], "undying": int("dies only if" in text)}
    if action.save and len(action.save.damage) <= 2:
        return "saveForDamage", _save_inputs(action.save) | {"time": action.time}
    return "feature", {"time": action.time}


class _Cells:
    def __init__(self) -> None:
        self.cells: dict[str, str] = {}
        self._rows: Counter[str] = Counter()
        self._names: Counter[tuple[str, str]] = Counter()

    def has(self, table: str, name: str) -> bool:
        return (table, fold_name(name)) in self._names

    def fitted(self, text: str) -> str:
        """Returns as much as a weapon or an ability holds, and keeps the whole of a longer text."""
        if len(text) > _LONGEST_TEXT:
            self.cells[LONG_TEXTS] = f"{self.cells.get(LONG_TEXTS, '')}\n{text}".lstrip()
        return _cut(text)

    def add(self, table: str, name: str, fields: Mapping[str, str]) -> None:
        name = _cut(name, _LONGEST_NAME)
        self._rows[table] += 1
        self._names[key := (table, fold_name(name))] += 1
        fields = {table: f"{name} {self._names[key]}" if self._names[key] > 1 else name, **fields}
        self.cells |= {f"{heading} {self._rows[table]}": text for heading, text in fields.items() if text}

    def ability(
        self, name: str, text: str, like: str, inputs: Mapping[str, object], limit: Mapping[str, str]
    ) -> None:
        pairs = ", ".join(f"{key}={each}" for key, each in inputs.items() if each != "")
        fields = {"like": like, "inputs": pairs, **limit, "text": text}
        self.add("ability", name, {f"ability {key}": each for key, each in fields.items()})

    def weapons(self, action: Action, text: str, *, is_magical: bool) -> None:
        name, limit = _short(action.name), _limit(action.name)
        for attack in action.attacks:
            tags = [*attack.tags, *tags_in_name(action.name)]
            tags += ["magical"] * is_magical + ["limited"] * bool(limit)
            fields = {
                "to hit": f"{attack.to_hit:+}",
                "damage": prose.written(attack.damage),
                "weapon tags": ", ".join(dict.fromkeys(tags)),
                "weapon text": text,
            }
            self.add("weapon", called := f"{name} {attack.variant}".strip(), fields)
            if limit:
                self.ability(called, "", "limitedAttack", {}, limit)
        if save := action.save:
            effect = (save.damage[0][1] if save.damage else save.condition) or "effect"
            self.ability(f"{name} {effect}", text, "saveOnHit", _save_inputs(save), {})


def _spells(actions: Iterable[Action]) -> Iterator[Action]:
    for action in actions:
        for name, limit in spells_in(_cut(action.text)):
            limit = limit or action.name.partition("(")[2].rstrip(")") if limit == "" else limit
            yield Action(f"{name} ({limit})" if limit else name, is_known=True, is_innate=limit is not None)


def numbered(actions: list[Action]) -> dict[str, str]:
    """Returns the cells of all that a creature can do."""
    row, traits = _Cells(), " ".join(each.text for each in actions)
    casting = [each for each in actions if _CASTING.search(each.name) and not each.is_known]
    is_magical = "weapon attacks are magical" in traits
    attack_names = {"attack", *(fold_name(_short(each.name)) for each in actions if each.attacks)}
    group = None
    for action, following in pairwise([*actions, *_spells(casting), Action("")]):
        name, limit = _short(action.name), _limit(action.name)
        is_renamed = _cut(name, _LONGEST_NAME) != action.name and bool(action.text or not action.is_known)
        text = row.fitted(f"{action.name}. {action.text}".strip() if is_renamed else action.text)
        if action.attacks:
            row.weapons(action, text, is_magical=is_magical)
            continue
        if action.is_known and row.has("ability", name):
            continue
        if name.lower() in ("multiattack", "extra attack") and (
            count := attack_count(_cut(action.text or action.name.partition("(")[2].rstrip(")")), traits)
        ):
            row.cells.setdefault("attacks", str(count))
        like, inputs = _pattern(action)
        # A legendary Bite or Attack must not take the name that is typed to make one.
        name += " action" if fold_name(name) in attack_names else ""
        if group and _shares(action, group):
            inputs["shares"] = group
        elif limit and not action.save and _shares(following, name):
            # By the name of them all, it plays the first of its options.
            group, (like, inputs) = name, _pattern(following)
            text = _cut(f"{text}\n{following.name}. {following.text}")
        else:
            group = None
        row.ability(name, text, like, inputs, {} if like == "regenerates" or action in casting else limit)
    for each in sorted(casting, key=lambda each: "innate" not in each.name.lower()):
        row.cells |= casting_cells(_cut(f"{each.name} {each.text}"))
    return row.cells


def section_of(heading: str) -> str | None:
    name = " ".join(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", heading[:50]).lower()))
    name = re.sub("^leg ?(?=action)", "legendary ", name)
    return next((each for each in (name, f"{name}s") if each in SECTIONS), None)


def kind_cells(text: str) -> dict[str, str]:
    """Parts `Small humanoid (goblinoid), neutral evil`."""
    sizes = "tiny|small|medium|large|huge|gargantuan"
    found = re.fullmatch(rf"(?i)((?:{sizes})(?: or \w+)?),? ((?:[^,(]|\([^()]*\))+)(?:, ?(.*))?", text[:300])
    return (
        dict(zip(("size", "type", "alignment"), found.groups(""), strict=True)) if found else {"type": text}
    )


def record_of(cells: Mapping[str, str], actions: list[Action]) -> dict[str, str]:
    """Returns a creature's row. A cell that is given goes before what its actions' texts say."""
    given = {heading: text for heading, text in cells.items() if text}
    given["name"] = " ".join(given.get("name", "").split())
    return given | numbered(actions) | given
