from ludex import Game

from .compare import at, rules_of, same

# A Leader's turn is a move of the record, so the game is stopped before each.
LEADER_TURN = "leader_turn"


def replay(record):
    solo = "leader" in record
    game, until = start(record), LEADER_TURN if solo else None
    for number, move in enumerate(record["moves"], 1):
        with at(f"move {number} ({move['action']})"):
            if move["action"] == "leader":
                leader_turn(game, move)
            else:
                same("the player", str(game.player), move["player"])
                same("the number of legal moves", len(game.legal_moves()), move["legal"])
                game.play(chosen(game, move), until)
            same("coins", game.value("[P1.coins, P2.coins]"), move["coins"])
            same("the pawn", game.value("pawn"), move["pawn"])
    with at("the end"):
        compare_result(game, record["result"])


def start(record):
    deal = record["deal"]
    deals = {
        "layout": [card for age in deal["ages"] for card in age],
        "offer": deal["wonders"],
        "board": deal["tokens"],
        "drawn": deal["box"][:3],
    }
    if "leader" not in record:
        return Game(rules_of("duel"), deals=deals)
    deals["decisions"] = [f"Decision {n}" for shuffle in deal["decisions"] for n in shuffle]
    return Game(rules_of("duel.solo"), settings={"leader": record["leader"]}, deals=deals)


def chosen(game, move):
    action, arguments = move["action"], move["args"]
    if "slot" not in arguments:
        (option,) = arguments.values()
        return game.move("choose", option)
    same(
        "the card in that slot", game.value(f"layout[{arguments['slot']}].name"), arguments["card"]
    )
    wonder = [arguments["wonder"]] if action == "wonder" else []
    return game.move(action, arguments["card"], *wonder)


def leader_turn(game, move):
    arguments = move["args"]
    same("the player", move["player"], "P2")
    same("the player who decides", game.player, None)
    same(
        "the card in that slot", game.value(f"layout[{arguments['slot']}].name"), arguments["card"]
    )
    tokens = len(game.value("P2.tokens"))
    game.resume(LEADER_TURN)
    same("the Decision card", game.value("decision.name"), f"Decision {arguments['decision']}")
    same("the Leader's card", game.value("last(P2.city).name"), arguments["card"])
    taken = [token.name for token in game.value("P2.tokens")[tokens:]]
    same("the Leader's new tokens", taken, [arguments["token"]] if "token" in arguments else [])


def compare_result(game, result):
    same("whether the game is over", game.over, True)
    winner = "shared" if len(game.winners) > 1 else str(game.winners[0])
    same("the winner", winner, result["winner"])
    same("the victory", game.ending, result["victory"])
    if game.ending == "civilian":
        same("points", game.value("[P1.points, P2.points]"), result["points"])
        same("blue points", game.value("[P1.blue_points, P2.blue_points]"), result["blue"])
