from ludex import Game

from .compare import at, rules_of, same

TRACKS = ["money", "income", "reputation", "population"]


def replay(record):
    game, seats = start(record), seats_of(record)
    tracks = TRACKS + ["stars"] * (record["deal"]["star_order"] is not None)
    for number, decision in enumerate(record["decisions"], 1):
        with at(f"decision {number} ({decision['action']})"):
            same("the player", str(game.player), seats[decision["player"]])
            same("the number of legal moves", len(game.legal_moves()), decision["legal"])
            game.play(chosen(game, decision), until="final_scoring")
            after = [game.value(f"[{', '.join(f'{p}.{t}' for t in tracks)}]") for p in seats]
            same("/".join(tracks), after, decision["after"])
    with at("final scoring"):
        compare_final(game, record["final"], seats)


def seats_of(record):
    """Each seat's player. P1 always starts, so the Star pile's order renames the seats."""
    seats = range(record["players"])
    order = record["deal"]["star_order"] if record["mode"] == "standard" else None
    return [f"P{(order or seats).index(seat) + 1}" for seat in seats]


def start(record):
    deal = record["deal"]
    sets = [*record["sets"], *["borders"] * bool(deal["borders"])]
    modes = [record["mode"]] * (record["mode"] != "standard")
    rules = rules_of("suburbia", *(f"suburbia.{module}" for module in sets + modes))
    settings = {"star_track": deal["star_order"] is not None} if "five_star" in sets else {}
    secret = sorted(zip(seats_of(record), deal["secret_goals"], strict=False))
    deals = {"goals": deal["public_goals"], "border_pile": deal["borders"]}
    game = Game(
        rules,
        record["players"],
        settings=settings,
        deals={zone: names for zone, names in deals.items() if names},
        until="open_market",
    )
    while game.player:
        game.play(game.legal_moves()[0], until="open_market")
    for player, goal in secret:
        game.put([goal], f"{player}.secret", at=1)
    for letter, tiles in deal["stacks"].items():
        zone = f"stack_{letter.lower()}"
        same(f"the size of stack {letter}", game.value(f"count({zone})"), len(tiles))
        game.put(tiles, zone, at=1)
    for award, zone in (("bonus", "bonuses"), ("challenge", "challenges")):
        if deal[award]:
            game.put([deal[award]], zone, at=1)
        elif {"inc", "nightlife"} & {*sets}:
            game.put([piece.name for piece in game.value(zone)], "judged")
    game.resume()
    return game


def chosen(game, decision):
    action, arguments = decision["action"], decision["args"]
    piece = arguments.get("name") or arguments.get("position") or arguments.get("offer")
    if "anchor" in arguments:
        place = [(*arguments["anchor"], arguments["orientation"])]
    else:
        place = [tuple(arguments["cell"])] if "cell" in arguments else []
    if "position" in arguments:
        piece = game.value(f"market[{piece}]")
    if action == "discard" and game.legal_moves()[0].action == "choose":
        action = "choose"
    action = (
        "swap_lake" if arguments.get("as") == "lake" else {"basic": "build"}.get(action, action)
    )
    return game.move(action, *[piece] * (piece is not None), *place)


def compare_final(game, final, seats):
    same("the player who decides", game.player, None)
    before = [game.value(f"{p}.population + {p}.money / 5") for p in seats]
    game.resume()
    scores = [game.value(f"{p}.population") for p in seats]
    same("goal points", [a - b for a, b in zip(scores, before, strict=True)], final["goal_points"])
    same("scores", scores, final["scores"])
    same("money left", [game.value(f"{p}.money") for p in seats], final["money_left"])
    same("winners", sorted(seats.index(str(p)) for p in game.winners), final["winners"])
