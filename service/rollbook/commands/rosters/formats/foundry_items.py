"""Reading a Foundry actor's weapons, features and spells, with or without the activities of `dnd5e` 4."""

import re
from contextlib import suppress

from rollbook.base.errors import InvalidInput
from rollbook.commands.rosters.formats.actions import ACTION, BONUS_ACTION, FREE, Action, with_options
from rollbook.commands.rosters.formats.foundry_actor import FoundryActor, flags, is_attuned, system
from rollbook.commands.rosters.formats.nodes import Node
from rollbook.commands.rosters.formats.prose import ABILITIES, DAMAGE_TYPES, Attack, Damage, Save, written

_TIMES = {"action": ACTION, "bonus": BONUS_ACTION}
_PERIODS = {"sr": "Short Rest", "lr": "Long Rest", "day": "Day", "dawn": "Day", "dusk": "Day", "turn": "Turn"}
_TAGS = {"fin": "finesse", "thr": "thrown", "mgc": "magical", "sil": "silvered", "ada": "adamantine"}
_TRAININGS = {"simpleM": "sim", "simpleR": "sim", "martialM": "mar", "martialR": "mar"}
_DIE = re.compile(r"(?<![\w.])\d{0,3}d\d{1,3}\b")


def unlinked(text: str, name: str) -> str:
    """Returns a description without Foundry's links and rolls, but with their words."""
    text = re.sub(r"\[\[lookup @name[^\[\]]{0,30}\]\](\{[^{}]{0,50}\})?", lambda _: name, text)
    text = re.sub(
        r"(?:[@&][\w;]{1,20}\[[^\[\]]{0,300}\]|\[\[[^\[\]]{0,300}\]\])\{([^{}]{0,200})\}", r"\1", text
    )
    return re.sub(
        r"&(?:amp;)?[Rr]eference\[(\w+)[^\[\]]{0,99}\]|\[\[/(?:r|roll|damage|save|item) ([^\[\]]{0,99})\]\]",
        r"\1\2",
        text,
    )


def casting_ability(actor: FoundryActor) -> str:
    of_classes = (system(each)["spellcasting.ability"].text for each in actor.classes)
    return next(filter(None, of_classes), actor.text("attributes.spellcasting"))


class Item:
    def __init__(self, document: Node, actor: FoundryActor) -> None:
        self._actor, self._kind, self._data = actor, document["type"].text, system(document)
        self._name = document["name"].text.removeprefix(f"{actor.document.creature} - ")
        self._activities = self._data["activities"].items
        self._properties = flags(self._data["properties"])
        self._is_attuned = is_attuned(document)
        self.activation = (self._activities or [self._data])[0]["activation.type"].text

    def actions(self) -> list[Action]:
        """Returns what Foundry would roll, but for an NPC what its text prints, if that has numbers."""
        data, actor, name = self._data, self._actor, f"{self._name}{self._limit()}"
        if self._kind == "spell":
            is_innate = (data["method"].text or data["preparation.mode"].text) in ("innate", "atwill")
            return [Action(name if is_innate else self._name, is_known=True, is_innate=is_innate)]
        if self._kind not in ("weapon", "feat"):
            return []
        time = _TIMES.get(self.activation, FREE)
        action, *options = with_options(
            name, unlinked(data["description.value"].text, actor.document.creature), time
        )
        # What has a formula that cannot be worked out is played as its text says, or else kept as that text.
        with suppress(InvalidInput):
            attacks = [each for each in self._attacks() if each.damage or self._kind == "weapon"]
            is_printed = (
                action.attacks or action.save or options or re.search(r"DC \d.{0,30} sav", action.text)
            )
            if actor.is_hero or not is_printed:
                action.attacks = attacks or action.attacks
                action.save = None if actor.is_hero and attacks else self._save(action)
            elif attacks and action.attacks and attacks[0][:2] != action.attacks[0][:2]:
                action.text += f"\nFoundry: {attacks[0].to_hit:+}, {written(attacks[0].damage)}."
        action.is_known = actor.is_hero and not (action.attacks or action.save)
        return [action, *options]

    def _limit(self) -> str:
        uses = (next((each for each in [self._data, *self._activities] if each["uses.max"]), self._data))[
            "uses"
        ]
        recovery = (uses["recovery"].items or [uses])[0]
        period = recovery["period"].text or uses["per"].text
        if least := recovery["formula"].text if period == "recharge" else self._data["recharge.value"].text:
            return f" (Recharge {least}-6)".replace("6-6", "6")
        with suppress(InvalidInput):
            if period in _PERIODS and (most := self._actor.worked_out(uses["max"].text)) > 0:
                return f" ({most}/{_PERIODS[period]})"
        count = self._actor.text("resources.legres.max")
        if self._name.casefold() == "legendary resistance" and count.isdecimal() and count != "0":
            return f" ({count}/Day)"
        return ""

    def _activity(self, kind: str) -> Node | None:
        return next((each for each in self._activities if each["type"].text == kind), None)

    def _amount(self, formula: str, modifier: int) -> str:
        """Returns dice and one number."""
        text = self._actor.filled(re.sub(r"\[[^\[\]]*\]", "", formula[:300]).replace("@mod", str(modifier)))
        if re.search(rf"[(*/-] ?{_DIE.pattern}|{_DIE.pattern} ?[*/]", text):
            return str(self._actor.worked_out(text))
        terms = re.sub(r"\+[ +]*(?=[+-]|$)", "", _DIE.sub("0", text))
        number, dice = self._actor.worked_out(terms), "+".join(_DIE.findall(text))
        return f"{dice}{number:+}".removesuffix("+0") if dice else str(max(0, number))

    def _parts(self, parts: list[Node]) -> list[tuple[str, str]]:
        """Returns the formula and the type of each."""
        read = []
        for part in parts:
            if isinstance(part.value, list):
                formula, kind = [*(each.text for each in part.items), "", ""][:2]
            else:
                dice = (
                    f"{part['number'].text or 1}d{part['denomination'].text}"
                    if part["denomination"].number
                    else ""
                )
                formula = (
                    part["custom.formula"].text
                    if part["custom.enabled"]
                    else f"{dice}+{part['bonus'].text}".strip("+")
                )
                kind = part["types"].text.partition(";")[0]
            if formula and kind not in ("healing", "temphp"):
                read.append((formula, kind if re.fullmatch(DAMAGE_TYPES, kind) else ""))
        return read

    def _damage(self, parts: list[tuple[str, str]], modifier: int) -> Damage:
        return tuple((self._amount(formula, modifier), kind) for formula, kind in parts)

    def _is_proficient(self) -> bool:
        data, actor = self._data, self._actor
        if data["proficient"].is_given or data["proficient"].value is False:
            return bool(data["proficient"])
        trained = {
            *flags(actor.data["traits.weaponProf.value"]),
            *actor.added("traits.weaponProf.value"),
            "natural",
        }
        kind = data["type.value"].text or data["weaponType"].text
        is_trained = not trained.isdisjoint(
            (_TRAININGS.get(kind, kind), data["type.baseItem"].text or data["baseItem"].text)
        )
        return is_trained or not actor.is_hero or self._kind != "weapon"

    def _attacks(self) -> list[Attack]:
        data, actor, way = self._data, self._actor, self._data["actionType"].text
        attack, ability = data["attack"], data["ability"].text
        parts = self._parts(data["damage.parts"].items)
        if activity := self._activity("attack"):
            attack, ability = activity["attack"], activity["attack.ability"].text
            is_ranged = attack["type.value"].text == "ranged" or (
                not attack["type.value"] and data["type.value"].text.endswith("R")
            )
            is_spell = attack["type.classification"].text == "spell"
            way = f"{'r' if is_ranged else 'm'}{'s' if is_spell else 'w'}ak"
            parts = self._parts(
                [data["damage.base"]] if activity["damage.includeBase"].value is not False else []
            )
            parts = [
                (f"{text}+@mod" if _DIE.search(actor.filled(text)) and "@mod" not in text else text, kind)
                for text, kind in parts
            ]
            parts += self._parts(activity["damage.parts"].items)
        if way not in ("mwak", "rwak", "msak", "rsak"):
            return []
        if ability == "spellcasting" or (not ability and way[1] == "s"):
            ability = casting_ability(actor)
        is_either = "fin" in self._properties
        usual = ["str", "dex"] if is_either else ["dex" if way[0] == "r" else "str"]
        modifier = max(map(actor.modifier, [ability] if ability else usual))
        magic = actor.worked_out(data["magicalBonus"].text) if self._is_attuned else 0
        to_hit = actor.worked_out(
            (attack["bonus"].text or data["attackBonus"].text).replace("@mod", str(modifier))
        )
        if not attack["flat"]:
            to_hit += (
                modifier
                + actor.proficiency * self._is_proficient()
                + magic
                + actor.number(f"bonuses.{way}.attack")
            )
        for formula, kind in parts[:1]:
            path = f"bonuses.{way}.damage"
            parts[0] = (
                "+".join(filter(None, [formula, str(magic), actor.text(path), *actor.added(path)])),
                kind,
            )
        tags = [
            "ranged" if way[0] == "r" else "melee",
            *(name for key, name in _TAGS.items() if key in self._properties),
        ]
        first = Attack(
            to_hit, self._damage(parts, modifier), (*tags, *(["magical"] if magic or way[1] == "s" else []))
        )
        if "ver" not in self._properties or not (
            first.damage and (die := re.match(r"(\d*)d(\d+)", first.damage[0][0]))
        ):
            return [first]
        versatile = data["damage.versatile"]
        given = _DIE.match(
            versatile.text
            if isinstance(versatile.value, str)
            else "".join(each for each, _ in self._parts([versatile]))
        )
        amount = (given[0] if given else f"{die[1]}d{int(die[2]) + 2}") + first.damage[0][0][die.end() :]
        return [
            first,
            first._replace(damage=((amount, first.damage[0][1]), *first.damage[1:]), variant="two-handed"),
        ]

    def _save(self, action: Action) -> Save | None:
        actor, activity = self._actor, self._activity("save")
        source = activity or self._data
        save = source["save"]
        if not (ability := ABILITIES.get(save["ability"].text[:3])):
            return action.save
        basis = save["dc.calculation"].text if activity else save["scaling"].text
        if basis in ("", "flat"):
            dc = actor.worked_out(save["dc.formula"].text if activity else save["dc"].text)
        else:
            dc = (
                8
                + actor.proficiency
                + actor.modifier(basis if basis in ABILITIES else casting_ability(actor))
            )
        if not dc or (action.attacks and not activity):
            return action.save
        modifier = actor.modifier(basis if basis in ABILITIES else self._data["ability"].text)
        half = source["damage.onSave"].text == "half" if activity else "half" in action.text
        return Save(dc, ability, self._damage(self._parts(source["damage.parts"].items), modifier), half)
