"""Entries that make and change characters."""

from rollbook.base.language import Language, Phrase
from rollbook.base.shapes import OmitEmpty, Ref, Shape
from rollbook.campaign.details.base import Facts, InPlay, OfSystem, PlayedBySystem
from rollbook.campaign.details.differences import sheet_differences
from rollbook.campaign.effects import LoggedEffect
from rollbook.campaign.kinds import EntryKind
from rollbook.campaign.state import Exposure, Profile
from rollbook.games.framework.sheets import Named, Problem

_CREATED = Phrase("New character: {name}.", "Новый персонаж: {name}.")
_ROLLED = Phrase("Rolled for the attributes: {faces}.", "Броски на атрибуты: {faces}.")
_RENAMED = Phrase("renamed from {name}", "прежнее имя — {name}")
_DESCRIPTION = Phrase("the description is changed", "описание изменено")
_TAGS = Phrase("the tags are changed", "метки изменены")
_EXTERNAL_ID = Phrase("the external id is changed", "внешний идентификатор изменён")
_OWNER = Phrase("the owner is changed", "владелец изменён")
_ARCHIVED = {True: Phrase("archived", "в архиве"), False: Phrase("back from the archive", "снова в игре")}
_EXPOSED = {
    Exposure.OPEN: Phrase("the sheet is now open to all", "лист теперь открыт всем"),
    Exposure.NAME_ONLY: Phrase("now known by name only", "теперь известно только имя"),
    Exposure.HIDDEN: Phrase("now hidden", "персонаж теперь скрыт"),
}
_ALIAS = Phrase("an alias for {name}", "прозвище, настоящее имя — {name}")
_NO_ALIAS = Phrase("it has no alias now", "прозвища больше нет")
_SHOWN = Phrase("{alias} turns out to be {name}.", "{alias} — это {name}.")
_UNCHANGED = Phrase("saved unchanged", "без изменений")


class CharacterCreatedDetail(PlayedBySystem):
    """A new character."""

    kind = EntryKind.CHARACTER_CREATED

    character: Named
    """Its id and name."""
    after: Profile
    """All that it began with."""
    faces: tuple[int, ...] = ()
    """The dice rolled for its sheet."""
    # A verifier compares their English wording too.
    warnings: tuple[Problem, ...] = ()
    """What the GM should look at."""
    copied_from: Ref | None = None
    """The character that it is a copy of."""

    def facts(self) -> Facts:
        return Facts(actor=self.character)

    def words(self, language: Language) -> str:
        created = _CREATED(language, name=self.character.name)
        if not self.faces:
            return created
        return f"{created} {_ROLLED(language, faces=', '.join(map(str, self.faces)))}"


class CharacterUpdatedDetail(OfSystem, InPlay):
    """A change of a character's sheet, name, owner or exposure."""

    kind = EntryKind.CHARACTER_UPDATED

    character: Named
    """Its id and its new name."""
    before: Profile
    """As it was."""
    after: Profile
    """As it became."""
    shown: OmitEmpty[bool] = False
    """Whether the old name was an alias, and this tells the true one."""

    def facts(self) -> Facts:
        return self.facts_with(actor=self.character)

    def words(self, language: Language) -> str:
        before, after = self.before, self.after
        if self.shown:
            return self.labelled(_SHOWN(language, alias=before.name, name=after.name))
        old, new = before.dossier, after.dossier
        had, has = old and old.true_name, new and new.true_name
        changes = [_ALIAS(language, name=has)] if has and has != had else []
        changes += [
            phrase(language, name=before.name)
            for changed, phrase in (
                (had and new and not has, _NO_ALIAS),
                (before.name not in (after.name, has), _RENAMED),
                (old and new and old.description != new.description, _DESCRIPTION),
                (old and new and old.tags != new.tags, _TAGS),
                (old and new and old.external_id != new.external_id, _EXTERNAL_ID),
                (before.owner_id != after.owner_id, _OWNER),
                (before.exposure != after.exposure, _EXPOSED[after.exposure]),
                (before.archived != after.archived, _ARCHIVED[after.archived]),
            )
            if changed
        ]
        if old and new:
            changes += sheet_differences(self.game, old.sheet, new.sheet, language)
        return self.labelled(f"{after.name}: {'; '.join(changes) or _UNCHANGED(language)}.")


class Vitals(Shape):
    """A character's life and conditions."""

    life: int | None
    """Null where the entry's readers may not know it."""
    conditions: tuple[str, ...]
    """Its conditions."""


class CharacterAdjustedDetail(InPlay):
    """Damage, healing or conditions, by hand."""

    kind = EntryKind.CHARACTER_ADJUSTED

    character: Named
    """Who was adjusted."""
    before: Vitals
    """As it was."""
    after: Vitals
    """As it became."""
    effects: tuple[LoggedEffect, ...]
    """The change really made."""
    follows: OmitEmpty[int | None] = None
    """The index of the public entry whose secret part this is. The two are voided together."""
    sealed: OmitEmpty[bool] = False
    """Whether its effect is on sealed conditions, which are kept apart from those that the rules read."""

    def facts(self) -> Facts:
        effects = () if self.sealed else self.effects
        return self.facts_with(actor=self.character, effects=effects, refers_to=self.follows)

    def words(self, language: Language) -> str:
        return self.labelled(" ".join(each.words(language) for each in self.effects))
