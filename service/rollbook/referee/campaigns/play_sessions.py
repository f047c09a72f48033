"""Renaming a play session, and cutting its dice."""

from rollbook.base.errors import NotFound
from rollbook.base.language import Phrase
from rollbook.base.shapes import Input, Int, Label, Name
from rollbook.campaign.details.campaign import CampaignImportedDetail
from rollbook.campaign.details.play_sessions import (
    DiceCutDetail,
    HiddenSeedDetail,
    PlaySessionClosedDetail,
    PlaySessionOpenedDetail,
    PlaySessionRenamedDetail,
)
from rollbook.referee.inputs import Entropy
from rollbook.referee.interpreter.sequels import after_opening
from rollbook.referee.situation import Ruling, Situation, without_dice
from rollbook.referee.ways_back import Again, leave_to_the_format, way_back

NO_PLAY_SESSION = Phrase("There is no play session {number}.", "Игровой встречи {number} нет.")


class RenamePlaySessionInput(Input):
    """A new title for a play session."""

    number: Int
    """The number of the play session."""
    title: Name
    """What to call it."""


def rename_play_session(situation: Situation, request: RenamePlaySessionInput) -> Ruling:
    """Gives any play session, open or closed, another title."""
    if not 1 <= request.number <= situation.history.play_session():
        raise NotFound(NO_PLAY_SESSION, "number", number=request.number)
    yield without_dice(PlaySessionRenamedDetail(number=request.number, title=request.title))


class CutDiceInput(Input):
    """A cut of the dice."""

    entropy: Entropy
    """Up to 64 of `A-Z a-z 0-9 _ -`. Something that the server could not have guessed is best."""
    commitment: Label | None = None
    """The public commitment that the sender saw. The cut is refused if the play session has changed."""


def cut_dice(situation: Situation, request: CutDiceInput) -> Ruling:
    """Mixes a player's own text into the rest of this play session's dice. A GM may not."""
    yield without_dice(DiceCutDetail(entropy=request.entropy))


@way_back(PlaySessionRenamedDetail)
def _rename_again(again: Again, told: PlaySessionRenamedDetail) -> Ruling:
    return again.ask(rename_play_session)


@way_back(DiceCutDetail)
def _cut_again(again: Again, told: DiceCutDetail) -> Ruling:
    return again.ask(cut_dice)


@way_back(PlaySessionOpenedDetail)
def _open_again(again: Again, told: PlaySessionOpenedDetail) -> Ruling | None:
    """The format judges the opening itself. One that a GM asked for may set something off."""

    def ruling() -> Ruling:
        yield without_dice(told)
        yield from after_opening(again.situation, again.entry.index)

    again.require_no_dice()
    return ruling() if again.situation.viewer.is_gm else None


leave_to_the_format(PlaySessionClosedDetail, HiddenSeedDetail, CampaignImportedDetail)
