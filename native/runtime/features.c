/* A position as one player sees it, in the features that `expert/layout.py` names. Others' features
   are averaged, so that what is learnt serves any number of players. */

enum { MINE, THEIRS, SIDES };
/* A reading is one feature in proportion, and a share of the two knots that it lies between. */
enum { EXACT_KNOTS = 8, LAST_KNOT = 20, READING_FEATURES = 2 + 2 * LAST_KNOT };
enum { ALWAYS = FIRST_PLAIN, TO_DECIDE, IN_SEAT, FIRST_READING = IN_SEAT + SEATS };
/* The sites of one side of a zone. Then come one for each counter, and one for each fixed place. */
enum { LYING, EXPOSED, ZONE_SITES };
/* The sites of a formula: by how much one is ahead of the highest of the others, and of the lowest. */
enum { WIDEST_MARGIN = 4, MARGINS = 2 * WIDEST_MARGIN + 1, HOLDS = 2 * MARGINS };

typedef struct { float mean, spread; } Unit;
typedef struct { Term *terms; int count; float *amounts; } Features;

typedef struct {
  Unit units[SOME(READINGS)];
  /* The first site of each; and how many places of a zone have sites of their own. */
  int32_t zone_sites[ZONES][SIDES], fixed_places[ZONES], offer_sites[ACTIONS][SIDES], placing_sites[ACTIONS], beside_site;
  V counters;
  /* For each component, pairs of a formula that is printed on it and its first site. */
  V formulas[COMPONENTS];

  V player;
  /* The pieces that were in sight when the player began to think. */
  uint8_t is_known[PIECES];
  /* Whether the position rests on anything that was out of sight then. */
  int is_lucky;
  V readings[SEATS][SOME(READINGS)];
  /* Those of this position, and of the last. */
  Features now, before;
} View;

/* `amounts` is by feature, and has them all. `terms` only lists which are there. */
INLINE void note(Features *features, int32_t feature, float amount) {
  if (amount == 0) return;
  features->terms[features->count].index = feature, features->count += features->amounts[feature] == 0;
  features->amounts[feature] += amount;
}

INLINE void note_once(Features *features, int32_t feature) { note(features, feature, features->amounts[feature] == 0); }

FN void clear_features(Features *features) {
  while (features->count) features->amounts[features->terms[--features->count].index] = 0;
}

INLINE int side_of(const View *view, V player) { return player && player != view->player ? THEIRS : MINE; }
INLINE float share_for(Machine *m, int side) { return side == THEIRS ? 1 / (float)greatest(1, m->s.players - 1) : 1; }

FN void take_view(Machine *m, View *view) {
  view->player = m->s.player;
  for (V piece = 0; piece < PIECES; piece++) view->is_known[piece] = (uint8_t)sees(m, view->player, piece);
  EACH_GROUP(group) EACH_PIECE_ARGUMENT(position, &ACTION[group[ACTION_OF]])
    EACH(piece, group[OPTIONS + position]) view->is_known[*piece] = 1;
}

/* A formula may be read where its rules never would, and go wrong there. It then counts as 0. */
FN __attribute__((noinline)) V read_or_zero(Machine *m, Formula *formula, V self, V owner) {
  jmp_buf here, *outer = m->on_slip;
  V *mark = m->top;
  m->on_slip = &here;
  if (setjmp(here)) {
    if (m->shelved) copy_state(&m->s, &m->shelf[0]);
    m->on_slip = outer, m->top = mark;
    refuel(m);
    return 0;
  }
  V value = formula(m, self, owner);
  m->on_slip = outer;
  return value;
}

/* Looking leaves the dice as they were. */
FN void take_readings(Machine *m, View *view) {
  V rolls = m->s.rolls;
  refuel(m);
  for (int n = 0; n < READINGS; n++)
    for (V player = 1; player <= m->s.players; player++)
      if (READING[n].is_personal || player == view->player) view->readings[player][n] = read_or_zero(m, READING[n].read, 0, player);
  m->s.rolls = rolls;
}

/* Small numbers have a knot each, and greater ones two for each doubling. */
FN float knot_of(V number) {
  float size = (float)llabs(number), knot = EXACT_KNOTS;
  if (size <= EXACT_KNOTS) return (float)(LAST_KNOT + number);
  for (; size > 2 * EXACT_KNOTS && knot < LAST_KNOT; knot += 2) size /= 2;
  knot = clamped(knot + 2 * (size / EXACT_KNOTS - 1), LAST_KNOT);
  return LAST_KNOT + (number < 0 ? -knot : knot);
}

FN void note_readings(Machine *m, View *view) {
  static const float KNOT_WEIGHT = 0.5f, FARTHEST = 8;
  take_readings(m, view);
  for (V player = 1; player <= m->s.players; player++) {
    int side = side_of(view, player);
    float share = share_for(m, side);
    for (int n = 0; n < READINGS; n++) {
      if (side == THEIRS && !READING[n].is_personal) continue;
      V number = view->readings[player][n];
      float knot = knot_of(number), past = knot - (float)(int)knot;
      int32_t first = FIRST_READING + (SIDES * n + side) * READING_FEATURES;
      note(&view->now, first, share * clamped(((float)number - view->units[n].mean) / view->units[n].spread, FARTHEST));
      note(&view->now, first + 1 + (int)knot, share * KNOT_WEIGHT * (1 - past));
      note(&view->now, first + 2 + (int)knot, share * KNOT_WEIGHT * past);
    }
  }
}

/* How far a piece is within reach: its free sides, its way along a row, or that nothing covers it. */
INLINE float exposure(Machine *m, V zone, V piece) {
  if (lies_in(m, piece, HEXES)) {
    const uint64_t *column = &COLUMN(MAP(zone)->frontier, CELL(piece));
    int r = (int)r_of(CELL(piece)) + MIDDLE, sides = 0;
    for (int way = 0; way < 6; way++) sides += column[DQ[way]] >> (r + DR[way]) & 1;
    return (float)sides / 4;
  }
  if (!lies_in(m, piece, TABLEAU)) return 0;
  const Grid *grid = GRID(zone);
  if (grid->rows[grid->places - 1] == 1) return (float)PLACED(piece).place / (float)grid->places;
  const V *covers = grid->covers + MOST_COVERS * (PLACED(piece).place - 1);
  for (int n = 0; n < MOST_COVERS; n++)
    if (covers[n] && SLOTS_OF(zone)[covers[n]]) return 0;
  return 1;
}

INLINE int margin_of(V lead) {
  V size = llabs(lead), step = size < 3 ? size : size < 6 ? 3 : WIDEST_MARGIN;
  return (int)(WIDEST_MARGIN + (lead < 0 ? -step : step));
}

/* A formula on a piece that nobody has played is what the players are to be measured by. */
FN void note_formulas(Machine *m, const Network *net, View *view, V piece) {
  V component = PLACED(piece).component, pairs = view->formulas[component];
  for (V n = 0; n < LENGTH(pairs); n += 2) {
    V mine = 0, highest = -MOST_SUM, lowest = MOST_SUM, site = ITEMS(pairs)[n + 1];
    for (V player = 1; player <= m->s.players; player++) {
      V value = read_or_zero(m, FORMULA[ITEMS(pairs)[n]], piece, player);
      if (player == view->player) mine = value;
      else highest = greatest(highest, value), lowest = least(lowest, value);
    }
    note(&view->now, feature_at(net, site + HOLDS, component), mine != 0);
    if (m->s.players == 1) continue;
    note(&view->now, feature_at(net, site + margin_of(mine - highest), component), 1);
    note(&view->now, feature_at(net, site + MARGINS + margin_of(mine - lowest), component), 1);
  }
}

/* A piece that the move has only just turned up is one of many that it might have, and counts as
   unknown. One that has come into play has had its effect, and there is no undoing that. */
INLINE void note_piece(Machine *m, const Network *net, View *view, V zone, V piece) {
  const Placement *now = &PLACED(piece);
  int side = side_of(view, now->owner), site = view->zone_sites[zone][side];
  int is_shown = view->is_known[piece] || (now->arrival && sees(m, view->player, piece));
  V component = is_shown ? now->component : 0;
  float share = share_for(m, side);
  view->is_lucky |= !view->is_known[piece] && (is_shown || (ZONE[zone].shape == PILE && sees(m, view->player, piece)));
  note(&view->now, feature_at(net, site + LYING, component), share);
  if (ZONE[zone].shape != PILE) note(&view->now, feature_at(net, site + EXPOSED, component), share * exposure(m, zone, piece));
  for (V n = 0; component && n < LENGTH(view->counters); n++) {
    V count = counter_of(m, piece, (int)ITEMS(view->counters)[n]);
    if (count) note(&view->now, feature_at(net, site + ZONE_SITES + n, component), share * (knot_of(count) - LAST_KNOT));
  }
  if (view->fixed_places[zone] && lies_in(m, piece, TABLEAU))
    note(&view->now, feature_at(net, site + ZONE_SITES + LENGTH(view->counters) + now->place - 1, component), share);
  if (LENGTH(view->formulas[component]) && !now->owner != !now->arrival) note_formulas(m, net, view, piece);
}

FN void note_pieces(Machine *m, const Network *net, View *view) {
  for (V zone = 1; zone < ZONES; zone++) {
    const Id *slots = SLOTS_OF(zone);
    for (V n = 0, length = extent(m, zone); n < length; n++)
      if (slots[n] && (ZONE[zone].seen_by != SEEN_BY_NOBODY || view->is_known[slots[n]])) note_piece(m, net, view, zone, slots[n]);
  }
  for (int n = 0; n < m->s.carried_count; n++) note_piece(m, net, view, PLACED(m->s.carried[n]).zone, m->s.carried[n]);
}

/* What whoever decides next can do, as far as it is with pieces in sight. */
FN void note_options(Machine *m, const Network *net, View *view) {
  EACH_GROUP(group) {
    const Action *action = &ACTION[group[ACTION_OF]];
    int32_t first = feature_at(net, view->offer_sites[action->name][side_of(view, m->s.player)], 0), names_pieces = 0;
    EACH_PIECE_ARGUMENT(position, action) {
      names_pieces = 1;
      EACH(piece, group[OPTIONS + position]) if (view->is_known[*piece]) note_once(&view->now, first + PLACED(*piece).component);
    }
    if (!names_pieces) note_once(&view->now, first);
  }
}

FN void look(Machine *m, const Network *net, View *view) {
  Features spare = view->before;
  view->before = view->now, view->now = spare;
  clear_features(&view->now);
  note(&view->now, ALWAYS, 1), note(&view->now, TO_DECIDE, m->s.player == view->player);
  note(&view->now, IN_SEAT + (int32_t)view->player, 1);
  note_readings(m, view), note_pieces(m, net, view), note_options(m, net, view);
}
