"""What the page says while it waits. It is asked during another call, so it takes no lock."""

from ...playtest.bots.table import STUDYING
from ..names import player_name
from .state import ServerState


def waiting_for(state: ServerState) -> str:
    if (session := state.session) is None:
        return ""
    language, player = session.language, session.game.player
    if STUDYING.is_set():
        return language.phrase("The expert is studying these rules. That is needed only once…")
    if player and player not in session.people:
        name = player_name(session.game.position, player, language)
        return language.phrase("{player} is thinking…", player=name)
    return language.phrase("One moment…")


CALLS = (waiting_for,)
