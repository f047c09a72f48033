"""Creating and reading characters."""

from rollbook.dice.source import throw
from rollbook.errors import Conflict, InvalidInput, NotFound, RuleViolation, at
from rollbook.log.access import sheet_audience
from rollbook.log.details.campaign import CampaignUpdatedDetail
from rollbook.log.details.characters import CharacterCreatedDetail
from rollbook.log.kinds import EntryKind
from rollbook.log.state import CampaignSettings, Dossier, Exposure, Profile
from rollbook.operations.campaign.members import no_such_member
from rollbook.operations.server.systems import placed
from rollbook.referee.inputs import SheetInput
from rollbook.rules.sheets import Named
from rollbook.runtime.reader import Reader
from rollbook.runtime.runner import GM_OR_PLAYER, writes
from rollbook.runtime.tokens import new_id
from rollbook.runtime.writer import Writer
from rollbook.shapes import Bool, Id, Input, Int, Name
from rollbook.store import characters
from rollbook.store.searches import Criteria
from rollbook.views.answers import character_recorded
from rollbook.views.characters import Character, character_view, views_of
from rollbook.views.members import member_views
from rollbook.views.paging import Page, Paging, bad_cursor, page_of

MOST_CHARACTERS = 5000


async def require_member(reader: Reader, member_id: str | None) -> None:
    if member_id is not None and not await member_views(reader, [member_id]):
        raise no_such_member("ownerId")


async def require_free_external_id(
    reader: Reader, external_id: str | None, holder: str | None = None
) -> None:
    if external_id is None:
        return
    if await characters.holder_of_external_id(reader.db, reader.campaign_id, external_id) not in (
        None,
        holder,
    ):
        raise Conflict(
            f'The external id "{external_id}" is taken in this campaign. Use another.', "externalId"
        )


async def _require_room(reader: Reader, external_id: str | None) -> None:
    if await characters.count_characters(reader.db, reader.campaign_id) >= MOST_CHARACTERS:
        raise InvalidInput(f"A campaign has at most {MOST_CHARACTERS:,} characters. Reuse an old one.")
    await require_free_external_id(reader, external_id)


class CreateCharacterInput(Input):
    """A new character."""

    name: Name
    """Its name."""
    sheet: SheetInput
    """Its sheet. A non-player character needs only the values that get used."""
    owner_id: Id | None = None
    """A player's own id by default; none for a GM, which makes a non-player character."""
    exposure: Exposure | None = None
    """OPEN with an owner, HIDDEN without."""
    external_id: Name | None = None
    """The tabletop's own id for it; unique in the campaign."""


@writes(GM_OR_PLAYER, character_recorded)
async def create_character(writer: Writer, request: CreateCharacterInput) -> None:
    """Creates a character. The creation limits bind a player, but not a GM."""
    reader, system = writer.reader, writer.reader.game
    own = None if writer.viewer.is_gm else writer.viewer.member_id
    owner_id = own if request.owner_id is None else request.owner_id
    usual = Exposure.HIDDEN if owner_id is None else Exposure.OPEN
    if owner_id != own:
        reader.require_gm("choose a character's owner", "ownerId")
        await require_member(reader, owner_id)
    if request.exposure not in (None, usual):
        reader.require_gm("choose a character's exposure", "exposure")
    asked = request.sheet.of(system, "sheet")
    with at(f"sheet.{system.id}"):
        draft = system.sheets.draft(asked, reader.settings.house)
    if draft.problems and not writer.viewer.is_gm:
        problems = placed(draft.problems, system.id)
        raise RuleViolation(" ".join(problem.message for problem in problems), problems[0].field)
    await _require_room(reader, request.external_id)

    profile = Profile(name=request.name, owner_id=owner_id, exposure=request.exposure or usual, dossier=None)
    audience = sheet_audience(profile)
    dice = writer.dice(audience)
    faces = throw(dice, *draft.dice)
    sheet = system.sheets.with_rolled(draft.sheet, faces) if faces else draft.sheet
    created = CharacterCreatedDetail(
        **writer.ruled,
        character=Named(id=new_id(), name=request.name),
        after=profile.but(dossier=Dossier(sheet=sheet, external_id=request.external_id)),
        faces=faces,
        warnings=placed(draft.warnings, system.id),
    )
    writer.record(created, audience, dice)


class CopyCharacterInput(Input):
    """A character to copy."""

    character_id: Id
    """The original."""
    name: Name
    """The copy's name."""
    external_id: Name | None = None
    """The tabletop's own id for the copy."""


@writes(GM_OR_PLAYER, character_recorded)
async def copy_character(writer: Writer, request: CopyCharacterInput) -> None:
    """Makes an unhurt character with another's sheet, owner and exposure."""
    original = await writer.own_character(request.character_id)
    await _require_room(writer.reader, request.external_id)
    dossier = original.dossier.but(external_id=request.external_id)
    profile = original.profile.but(name=request.name, archived=False, dossier=dossier)
    named = Named(id=new_id(), name=request.name)
    writer.record(
        CharacterCreatedDetail(**writer.ruled, character=named, after=profile), sheet_audience(profile)
    )


class CharacterQuery(Input):
    character_id: Id
    """The character."""
    as_of: Int | None = None
    """As it stood just after that entry."""


async def _settings_as_of(reader: Reader, index: int) -> CampaignSettings:
    changes = reader.search(Criteria(kinds=(EntryKind.CAMPAIGN_UPDATED,)))
    for row in await changes.page(reader.db, 1, start=index + 1):
        if isinstance(next_change := row.read().data, CampaignUpdatedDetail):
            return next_change.before
    return reader.settings


async def get_character(reader: Reader, request: CharacterQuery) -> Character:
    """One character, now or in the past. The past shows no more than the caller was allowed to see then."""
    character = await reader.character(request.character_id)
    if request.as_of is None:
        return (await views_of(reader, [character]))[0]
    if not 0 <= request.as_of < reader.size:
        raise InvalidInput(f"There is no entry {request.as_of}. The newest is {reader.size - 1}.", "asOf")
    past = await characters.character_as_of(
        reader.db, reader.campaign_id, reader.game, character.id, request.as_of
    )
    if past is None or not reader.viewer.knows_of(past):
        raise NotFound(f"There was no such character as of entry {request.as_of}.", "asOf")
    owner = (await member_views(reader, [past.owner_id])).get(past.owner_id or "")
    return character_view(reader, past, owner, await _settings_as_of(reader, request.as_of), request.as_of)


class CharactersQuery(Paging):
    external_id: Name | None = None
    """Only the one with this external id."""
    archived: Bool = False
    """The archived ones, in place of those in play."""


async def list_characters(reader: Reader, request: CharactersQuery) -> Page[Character]:
    """The characters that the caller knows of, oldest first."""
    after = -1
    if request.after is not None:
        # The cursor is an id: the index of a sealed entry would tell what that entry is.
        try:
            after = (await reader.character(request.after)).created
        except NotFound:
            raise bad_cursor("after") from None
    search = characters.CharacterSearch(
        reader.campaign_id, reader.viewer, archived=request.archived, external_id=request.external_id
    )
    found = await search.page(reader.db, reader.game, after, request.size + 1)
    return page_of(
        request, await views_of(reader, found), [each.id for each in found], lambda: search.count(reader.db)
    )
