/* The expert's judgement of a decision: it tries the moves, and asks its network how each game
   would end. See docs/bots.md. */

enum { MOST_CANDIDATES = 80, PLACES_KEPT = 4, SECOND_LOOKS = 3, LUCKY_TRIES = 18, LUCKY_CANDIDATES = 6, USUAL_MOVE = 10000 };
/* A lead that is greater by its usual spread is worth as much as this share of a win. */
static const float POINTS_WEIGHT = 0.25f, BROKEN = -1e9f;

/* The final lead, in its unit, and the share of the win. */
typedef struct { float of[OUTPUTS]; } Forecast;

/* Moves that differ only in their cell, with the likeliest of them first. */
typedef struct {
  V indices[PLACES_KEPT], cells[PLACES_KEPT];
  float leanings[PLACES_KEPT];
  int count, deals;
  int32_t placing;
  V piece;
  double worth;
  /* The reading that is its player's fad, after the move. */
  V fad;
} Candidate;

typedef struct Tree Tree;
typedef struct Pupil Pupil;

struct Expert {
  Network net;
  View view;
  Unit lead;
  /* It could learn nothing, and plays as the simpler bots do. */
  int is_untaught;
  Activity activity;
  Term *changes;
  /* The pieces on the map that the player builds on, and how the piece at hand likes each. */
  Id map[64][64];
  float likings[PIECES];
  int32_t liked_by[PIECES];
  Candidate candidates[MOST_CANDIDATES];
  int count;
  Tree *tree;
  /* Only while it plays to learn. */
  Pupil *pupil;
  int fads[SEATS];
};

FN float whim(Machine *m, Mind *mind);
FN void study_places(Machine *m, Mind *mind, Candidate *candidate, int other, double worth);

/* From 0 up to 1. */
INLINE float some_of(Luck *luck) { return (float)luck_below(luck, 1024) / 1024; }

/* Judging a position */

FN float final_lead(Machine *m, V player) {
  V rolls = m->s.rolls;
  float lead = 0;
  refuel(m);
  for (V each = 1; each <= m->s.players; each++)
    lead += (float)final_result(m, 0, each) * (each == player ? 1 : -share_for(m, THEIRS));
  m->s.rolls = rolls;
  return lead;
}

FN Forecast outcome(Machine *m, V player) {
  const Unit *unit = &m->expert->lead;
  float wins = m->s.winners >> player & 1 ? 1 / (float)__builtin_popcountll((uint64_t)m->s.winners) : 0;
  /* A game that nobody wins is better than one that another does, and worse than one that all do. */
  if (!m->s.winners && m->s.players > 1) wins = 0.5f / (float)m->s.players;
  return (Forecast){{(final_lead(m, player) - unit->mean) / unit->spread, wins}};
}

/* One position is much like the last, so only what differs is added up. */
FN Forecast forecast(Machine *m) {
  Expert *x = m->expert;
  if (!m->s.stack) return x->view.is_lucky = 1, outcome(m, x->view.player);
  look(m, &x->net, &x->view);
  const Features *now = &x->view.now, *before = &x->view.before;
  int count = 0;
  for (int n = 0; n < now->count; n++) {
    int32_t feature = now->terms[n].index;
    x->changes[count] = (Term){feature, now->amounts[feature] - before->amounts[feature]};
    count += x->changes[count].amount != 0, before->amounts[feature] = now->amounts[feature];
  }
  for (int n = 0; n < before->count; n++) {
    int32_t feature = before->terms[n].index;
    x->changes[count] = (Term){feature, now->amounts[feature] - before->amounts[feature]};
    count += x->changes[count].amount != 0, before->amounts[feature] = 0;
  }
  for (int n = 0; n < now->count; n++) before->amounts[now->terms[n].index] = 0;
  add_features(&x->net, &x->activity.first, x->changes, count);
  run_network(&x->net, &x->activity);
  return (Forecast){{x->activity.outputs[POINTS], x->activity.outputs[WINS]}};
}

/* Sums of floats depend on their order, and no decision may depend on the one before. */
FN void begin_afresh(Machine *m) {
  Expert *x = m->expert;
  clear_features(&x->view.now), x->activity.first = (Row){0};
  take_view(m, &x->view);
}

INLINE double worth_of(Forecast forecast) { return forecast.of[WINS] + POINTS_WEIGHT * forecast.of[POINTS]; }

/* A long move counts as several, so that a budget takes much the same time in any game. */
INLINE void count_work(Machine *m) { m->playtest->mind.steps += (FUEL - m->fuel) / USUAL_MOVE; }

FN double by_the_network(Machine *m, V player) {
  (void)player;
  return count_work(m), worth_of(forecast(m));
}

FN double as_a_novice(Machine *m, V player) { return count_work(m), standing(m, player); }

/* Leaves the machine in the game that follows. A move in which a rule goes wrong is avoided. */
FN __attribute__((noinline)) double tried(Machine *m, Mind *mind, V index) {
  jmp_buf here;
  restore(m, &mind->world);
  V rolls = m->s.rolls;
  m->on_slip = &here;
  if (setjmp(here)) return m->on_slip = NULL, BROKEN;
  double worth = try_move(m, mind, index, FOLLOW_UPS);
  m->on_slip = NULL, m->expert->view.is_lucky |= m->s.rolls != rolls;
  return worth;
}

/* Picking cells. There are too many to try, so it learns which pieces go well beside which. */

#define ON_MAP(x, cell) (x)->map[q_of(cell) + MIDDLE][r_of(cell) + MIDDLE]

FN void chart(Machine *m, Expert *x) {
  V zone = ZONES - 1;
  while (zone && (ZONE[zone].shape != HEXES || (ZONE[zone].owner && ZONE[zone].owner != m->s.player))) zone--;
  memset(x->map, 0, sizeof x->map), memset(x->liked_by, 0, sizeof x->liked_by);
  for (V n = 0; zone && n < m->s.count[zone]; n++) {
    V piece = SLOTS_OF(zone)[n], *mark = m->top, body = body_of(m, piece, CELL(piece));
    EACH(cell, body) ON_MAP(x, *cell) = x->view.is_known[piece] ? (Id)piece : 0;
    m->top = mark;
  }
}

/* What would touch a piece at a cell, with 0 for each free side. */
#define EACH_BESIDE(other, piece, cell) \
  EACH(side, PRINTED((cell) & 2 ? (piece) : 0).turnings->reaches[way_of(cell)]) \
    for (V at = *side + shift_to(cell), other = is_near(at) ? ON_MAP(m->expert, at) : 0; at; at = 0)

FN float leaning(Machine *m, Expert *x, const Candidate *candidate, V cell) {
  float total = 0;
  EACH_BESIDE(other, candidate->piece, cell) {
    if (x->liked_by[other] != candidate->placing) {
      const Row *beside = weight_of(&x->net, feature_at(&x->net, x->view.beside_site, PLACED(other).component));
      x->likings[other] = dot(weight_of(&x->net, candidate->placing), beside), x->liked_by[other] = candidate->placing;
    }
    total += x->likings[other];
  }
  return total;
}

FN void keep_place(Candidate *candidate, V index, V cell, float leaning) {
  int n = candidate->count < PLACES_KEPT ? candidate->count++ : PLACES_KEPT;
  for (; n && candidate->leanings[n - 1] < leaning; n--)
    if (n < PLACES_KEPT)
      candidate->indices[n] = candidate->indices[n - 1], candidate->cells[n] = candidate->cells[n - 1],
      candidate->leanings[n] = candidate->leanings[n - 1];
  if (n < PLACES_KEPT) candidate->indices[n] = index, candidate->cells[n] = cell, candidate->leanings[n] = leaning;
}

/* The indices are in order. */
FN int is_among(Choices choices, V index) {
  V low = 0, high = choices.indices ? choices.count : 0;
  while (low < high) {
    V middle = (low + high) / 2;
    if (choices.indices[middle] < index) low = middle + 1;
    else high = middle;
  }
  return !choices.indices || (low < choices.count && choices.indices[low] == index);
}

/* The moves from `first` on, `stride` apart, one for each of the cells. */
FN Candidate candidate_of(Machine *m, Mind *mind, Choices choices, V first, V stride, V cells) {
  Expert *x = m->expert;
  select_move(m, first);
  Candidate candidate = {.piece = m->piece};
  EACH_PIECE_ARGUMENT(position, &ACTION[m->action]) candidate.piece = m->arguments[position];
  candidate.placing = feature_at(&x->net, x->view.placing_sites[ACTION[m->action].name], PLACED(candidate.piece).component);
  /* Cells that seem alike take turns at coming first. */
  V count = LENGTH(cells), offset = count > 1 ? luck_below(&mind->luck, count) : 0;
  float noise = whim(m, mind);
  for (V each = 0; each < count; each++) {
    V n = each + offset < count ? each + offset : each + offset - count, cell = ITEMS(cells)[n];
    if (!is_among(choices, first + n * stride)) continue;
    float chance = noise == 0 ? 0 : noise * some_of(&mind->luck);
    keep_place(&candidate, first + n * stride, cell, MAPS && count > 1 ? leaning(m, x, &candidate, cell) + chance : 0);
  }
  return candidate;
}

/* Of too many, each has the same chance to be kept. They end in a random order, which settles ties. */
FN void list_candidates(Machine *m, Mind *mind, Choices choices) {
  static const V no_cell[] = {1, 0};
  Expert *x = m->expert;
  V start = 0, met = 0;
  if (MAPS) chart(m, x);
  EACH_GROUP(group) {
    const Action *action = &ACTION[group[ACTION_OF]];
    V stride = 1, cells = AS_LIST(no_cell);
    int position = action->arguments - 1;
    for (; position >= 0 && action->sorts[position] != CELLS; position--) stride *= LENGTH(group[OPTIONS + position]);
    if (position >= 0) cells = group[OPTIONS + position];
    for (V n = 0; n < group[SIZE] / LENGTH(cells); n++) {
      Candidate candidate = candidate_of(m, mind, choices, start + n / stride * stride * LENGTH(cells) + n % stride, stride, cells);
      V place = candidate.count ? luck_below(&mind->luck, ++met) : MOST_CANDIDATES;
      if (place >= MOST_CANDIDATES) continue;
      if (met <= MOST_CANDIDATES) x->candidates[met - 1] = x->candidates[place];
      x->candidates[place] = candidate;
    }
    start += group[SIZE];
  }
  x->count = (int)least(met, MOST_CANDIDATES);
}

/* Weighing the moves */

FN void rank_candidates(Candidate *candidates, int count) {
  for (int n = 1; n < count; n++) {
    Candidate candidate = candidates[n];
    int place = n;
    for (; place && candidates[place - 1].worth < candidate.worth; place--) candidates[place] = candidates[place - 1];
    candidates[place] = candidate;
  }
}

FN void try_other_places(Machine *m, Mind *mind, Candidate *candidate) {
  for (int n = 1; n < candidate->count; n++) {
    double worth = tried(m, mind, candidate->indices[n]);
    study_places(m, mind, candidate, n, worth);
    if (worth > candidate->worth) candidate->worth = worth, candidate->indices[0] = candidate->indices[n], candidate->cells[0] = candidate->cells[n];
  }
}

/* One deal may flatter a move, so the best are tried in more, all in the same ones. */
FN void try_other_deals(Machine *m, Mind *mind, int count) {
  Candidate *candidates = m->expert->candidates;
  for (int deal = 0; deal < LUCKY_TRIES / count; deal++) {
    imagine(m, mind);
    for (Candidate *each = candidates; each < candidates + count; each++)
      each->worth += (tried(m, mind, each->indices[0]) - each->worth) / (++each->deals + 1);
  }
  rank_candidates(candidates, count);
}

/* Leaves the candidates best first, and the game in `mind->real`. */
FN void weigh_moves(Machine *m, Mind *mind, Choices choices) {
  Expert *x = m->expert;
  save(m, &mind->real), imagine(m, mind), begin_afresh(m);
  list_candidates(m, mind, choices);
  mind->has_follow_up = x->view.is_lucky = 0;
  for (Candidate *each = x->candidates; each < x->candidates + x->count; each++) {
    each->worth = tried(m, mind, each->indices[0]);
    each->fad = x->view.readings[x->view.player][x->fads[x->view.player]];
  }
  rank_candidates(x->candidates, x->count);
  for (int n = 0; n < x->count && n < SECOND_LOOKS; n++) try_other_places(m, mind, &x->candidates[n]);
  rank_candidates(x->candidates, x->count);
  if (x->view.is_lucky && x->count > 1) {
    try_other_deals(m, mind, (int)least(x->count, LUCKY_CANDIDATES));
    try_other_deals(m, mind, (int)least(x->count, LUCKY_CANDIDATES / 2));
  }
  restore(m, &mind->real);
}
