"""Random rules for a small game that has one of everything: mostly well typed, sometimes not."""

import random
import re

GAME = """
game "Kites" { players: 2..3, score: height }
tag silk, paper
group cloth = silk, paper
group wind = calm, gale
kind kite {
  span: number = 1
  likes: wind = calm
  tails: list of wind = none
  twin: kite = none
  needs: condition = true
  trick: effects = height +1
}
counter knots = 0
counter tied = none
setting weather: wind = calm
track height { min: -50, max: 50 }
track lucky { start: false }
track mood { holds: wind }
track pet { start: none }
track flock { start: [] }
track leader { owner: game, start: P1 }
zone bag { holds: kite, seen_by: nobody }
zone rack { holds: kite, shape: row, size: 3 }
zone heap { holds: kite }
zone sky { owner: player, in_play: true, shape: hex }
event flown(piece) { arrival: true }
event gust(player, force: number)
value fee(piece) = piece.span { min: 0 }
value others = players where it != owner
step game {
  deal(bag, box kite)
  for player in players: move first(bag) to player.sky at (0, 0)
  for round in 1..3: for player in players: player.turn
}
step turn {
  for place in gaps(rack): move first(bag) to rack at place
  choose action
  emit gust(owner, 2)
}
action fly(kite in rack, cell in spaces(sky, kite)) {
  needs fee(kite) < 99
  needs fits(kite, sky, cell)
  move kite to sky at cell
  emit flown(kite)
}
action wait {}
kite "Plain" { copies: 4, tags: paper }
"""

# What each type can be written as. A capital letter stands for another expression.
FORMS = {
    "N": "0; 2; -3; height; amount_of; P.span; P.knots; P.place; P.arrival; W.height; C.q; fee(P);"
    "W.fee(P); (N + N); (N - N); (N * N); (N / N); abs(N); count(L); count(Z); count(U); min(N, N);"
    "max(M); sum(N for x in L); sum(x.span for x in L); max(x for x in M); M[N]; first(M);"
    "distance(C, C); distance(P, P); (if T then N else N); best(M by -it); try(height +N, height);"
    "cheapest(D, [D], N by 2); min(N for x in []); random(M); none",
    "T": "true; false; lucky; N < N; N == N; P == P; P != none; P is silk; P is not cloth; P in L;"
    'P in Z; W == W; W in U; not T; (T and T); (T or T); O == O; O in D; O is calm; P is "Plain";'
    'any(T for x in L); all(x is silk for x in L); fits(P, Z); raises(P, height); "Plain" in L;'
    "P.needs; C == C; L == L; Z == Z; N in M; P.name == P.twin; P is P.likes; fits(P, sky, C)",
    "P": "self; none; pet; P.tied; first(L); last(Z); random(L); best(L by span); Z[N]; sky[C];"
    'L[N]; "Plain"; P.twin; (if T then P else P); worst(L by T, N); first([]); [][N]',
    "L": "own; rival; every; flock; W.own; neighbours(P); (L where T); (L silk);"
    "(own where span > N);"
    "(L + L); (L - P); (Z + P); [P, P]; []; first(L, N); reversed(L); distinct(Z); uncovered(Z); Z;"
    "sorted(L by N); top(L by span); first(groups(L)); first(lines(L)); sum(L for x in L); P;"
    "list(P for x in M); random(L, N); (if T then L else Z); (box kite); [none]; none",
    "W": "owner; P1; P2; leader; P.owner; first(U); best(players by height); none",
    "U": "players; others; winners; [W]; (U where it != owner); list(x.owner for x in L)",
    "Z": "bag; rack; heap; sky; W.sky; box; (if T then Z else Z); none",
    "C": "(0, 1); (N, N); (N, N, N); P.cell; first(spaces(Z, P)); first(beside(P)); none",
    "M": "[1, 2]; (1..3); gaps(Z); [N, N]; list(x.span for x in L); (M where it > 1); []",
    "O": "calm; gale; weather; mood; P.likes; first(D); first(P.tags); ending; none",
    "D": "wind; P.tails; [O, O]; (D + O); P.tags; []",
    "E": "height +N; height -N; W.height +N; height = N; height * N; lucky = T; mood = O; pet = P;"
    "flock = L; flock +P; flock -L; leader = W; P.knots +N; P.tied = P; move P to heap;"
    "move L to Z; move P to Z at N; move P to sky at C; deal(Z, L); deal(Z, L, N); shuffle(Z);"
    'slide(Z); hide(L); reveal(L); turn_over(P, "Plain"); turn_over(P, P.twin); add_tag(P, O);'
    "remove_tag(P, silk);"
    "emit gust(W, N); repeat P; P.trick; P.trick(W); if T: E; for y in L: y.knots +N; as W: E;"
    "for y in M: height +y; choose y in L: pet = y; choose y in D: mood = y; end(U); end(U, O);"
    "let y = N, height +y; let y = L, flock = y; choose y in U: leader = y",
}
FORMS = {
    letter: [form.strip().replace("amount_of", "self.span") for form in forms.split(";")]
    for letter, forms in FORMS.items()
}
RULES = [
    "on flown: E", "on flown(x) if T: E", "on gust once per turn: E", "on height once per turn: E",
    "per L: E", "adjust fee(x) if T: +N", "adjust height: *N", "adjust others: -W",
    "adjust others: =U", "needs: T", "span: N", "trick: E", "likes: O", "tails: D", "only_if: T",
    "action tug(y in L) once per turn { needs T\nE }", "action name(y in M, z in D) { E }",
]  # fmt: skip
HOLE = re.compile(rf"\b[{''.join(FORMS)}]\b")


def random_game(seed, confusion):
    """`confusion` is the chance that an expression is of some other type than is wanted."""
    chance = random.Random(seed)

    def fill(form, depth):
        def expression(hole):
            letter = chance.choice(list(FORMS)) if chance.random() < confusion else hole[0]
            forms = [each for each in FORMS[letter] if depth > 0 or not HOLE.search(each)]
            return fill(chance.choice(forms or ["height +1"]), depth - 1)

        return HOLE.sub(expression, form)

    rule = fill(chance.choice(RULES), chance.randint(1, 3))
    return f'{GAME}kite "Odd" {{\n  copies: 8\n  tags: silk\n  {rule}\n}}\n'
