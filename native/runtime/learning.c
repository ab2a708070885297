/* The expert plays itself, and makes examples of its games by temporal differences. This has what
   `expert/` calls, in the manner of `api.c`. */

enum { LONGEST_LESSON = 2000, MOST_MOVES_TRIED = 200000, WHIMS_IN_1000 = 300 };
/* How much of a target is what happened later, and not the next forecast. */
static const float LAMBDA = 0.7f, GREATEST_ZEAL = 0.3f, PLACING_GAIN = 20, FIXED_POINT = 65536;

typedef struct { Example *example; V player; Forecast forecast; int is_experiment; } Turn;

struct Pupil {
  /* Examples are written from `next` on. Those for which there is no room are left out. */
  V *next, *end;
  int is_novice;
  /* Of 1,000 moves, how many are picked at random. */
  V experiments;
  float zeal[SEATS];
  Turn turns[LONGEST_LESSON];
  Trainer *trainer;
};

INLINE int is_practising(Machine *m, Mind *mind) { return m->expert->pupil && m->expert->pupil->next && mind->judge == by_the_network; }

/* It tries cells that it does not lean to now and then, or it would never learn better. */
FN float whim(Machine *m, Mind *mind) {
  return MAPS && is_practising(m, mind) && luck_below(&mind->luck, 1000) < WHIMS_IN_1000 ? 1.0f : 0;
}

INLINE V size_of_example(V features) { return (V)(sizeof(Example) / sizeof(V)) + features; }

FN Example *new_example(Pupil *pupil, V room) {
  return size_of_example(room) > pupil->end - pupil->next ? NULL : memset(pupil->next, 0, sizeof(Example));
}

FN void study_places(Machine *m, Mind *mind, Candidate *candidate, int other, double worth) {
  Expert *x = m->expert;
  if (!MAPS || !is_practising(m, mind) || worth < BROKEN / 2 || candidate->worth < BROKEN / 2) return;
  Example *example = new_example(x->pupil, 1 + 12 + 2 * LENGTH(PRINTED(candidate->piece).turnings->reaches[0]));
  if (!example || luck_below(&mind->luck, 3)) return;
  example->is_placing = 1, example->targets[0] = PLACING_GAIN * (float)(worth - candidate->worth);
  example->features[example->count++] = (Term){candidate->placing, 1};
  restore(m, &mind->world);
  for (int sign = 1; sign >= -1; sign -= 2) {
    V cell = candidate->cells[sign > 0 ? other : 0];
    EACH_BESIDE(piece, candidate->piece, cell)
      example->features[example->count++] = (Term){feature_at(&x->net, x->view.beside_site, PLACED(piece).component), (float)sign};
  }
  x->pupil->next += size_of_example(example->count);
}

/* The position that a move has really led to, as its player would have foreseen it. */
FN Example *example_of_position(Pupil *pupil, Features *features) {
  Example *example = new_example(pupil, features->count);
  for (int n = 0; example && n < features->count; n++) {
    int32_t feature = features->terms[n].index;
    example->features[example->count++] = (Term){feature, features->amounts[feature]};
  }
  if (example) pupil->next += size_of_example(example->count);
  return example;
}

/* A plan that pays only if it is kept to is never found by single experiments. So a player
   may have a fad for a whole game: one of its own readings, which it raises even at some cost. */
FN void take_up_fads(Machine *m, Mind *mind) {
  for (V player = 1; player <= m->s.players; player++) {
    int fad = m->expert->fads[player] = (int)luck_below(&mind->luck, READINGS);
    m->expert->pupil->zeal[player] = READING[fad].is_personal ? GREATEST_ZEAL * some_of(&mind->luck) : 0;
  }
}

FN V rank_to_try(Expert *x, Luck *luck) {
  if (luck_below(luck, 1000) < x->pupil->experiments) return luck_below(luck, x->count);
  double zeal = x->pupil->zeal[x->view.player] / x->view.units[x->fads[x->view.player]].spread;
  const Candidate *best = x->candidates;
  for (const Candidate *each = best; each < x->candidates + x->count; each++)
    if (each->worth - best->worth > zeal * (double)(best->fad - each->fad)) best = each;
  return best - x->candidates;
}

FN Turn take_turn(Machine *m, Mind *mind) {
  Expert *x = m->expert;
  Turn turn = {.player = m->s.player};
  V index = 0;
  if (m->s.moves > 1) {
    weigh_moves(m, mind, (Choices){m->s.moves, NULL});
    V rank = rank_to_try(x, &mind->luck);
    index = x->candidates[rank].indices[0], turn.is_experiment = rank != 0;
  } else {
    begin_afresh(m);
  }
  play(m, index);
  turn.forecast = forecast(m);
  if (m->s.stack) turn.example = example_of_position(x->pupil, &x->view.now);
  return turn;
}

/* What follows an experiment says nothing of the moves before it. A novice has no forecasts. */
FN void set_targets(Machine *m, Pupil *pupil, Turn *end) {
  Forecast targets[SEATS];
  int is_cut[SEATS] = {0};
  for (V player = 1; player <= m->s.players; player++) targets[player] = outcome(m, player);
  for (Turn *turn = end; turn-- > pupil->turns;) {
    float *target = targets[turn->player].of;
    for (int n = 0; n < OUTPUTS; n++) {
      if (is_cut[turn->player]) target[n] = turn->forecast.of[n];
      if (turn->example) turn->example->targets[n] = target[n];
      if (!pupil->is_novice) target[n] += (1 - LAMBDA) * (turn->forecast.of[n] - target[n]);
    }
    is_cut[turn->player] = turn->is_experiment && !pupil->is_novice;
  }
}

/* `in` has the seed, the players and the settings. */
FN void begin_game(Machine *m, Mind *mind, const V *in, int is_novice) {
  mind->luck = (Luck)in[0], mind->steps = 0, mind->judge = is_novice ? as_a_novice : by_the_network;
  unbox(m, in[0], in[1], in + 2), refuel(m), play_on(m);
}

INLINE int goes_on(Machine *m, const Mind *mind, V turns) { return m->s.moves && turns < LONGEST_LESSON && mind->steps < MOST_MOVES_TRIED; }

/* Calls */

FN Features new_features(Machine *m, V count) {
  return (Features){allocate(m, 2 * sizeof(Term) * (size_t)count), 0, allocate(m, sizeof(float) * (size_t)count)};
}

FN Unit read_unit(const V **in) {
  *in += 2;
  return (Unit){(float)(*in)[-2] / FIXED_POINT, (float)(*in)[-1] / FIXED_POINT};
}

FN void read_sites(const V **in, int32_t *sites, size_t bytes) {
  for (size_t n = 0; n < bytes / sizeof *sites; n++) sites[n] = (int32_t)NEXT_NUMBER;
}

/* See `Layout.numbers`. */
API(lay_out) {
  Expert *x = allocate(m, sizeof *x);
  Network *net = &x->net;
  View *view = &x->view;
  net->plain = (int32_t)*in++, net->sites = (int32_t)*in++, net->traits = (int32_t)*in++;
  require(m, net->plain == FIRST_READING + SIDES * READINGS * READING_FEATURES);
  x->lead = read_unit(&in);
  for (int n = 0; n < READINGS; n++) view->units[n] = read_unit(&in);
  read_sites(&in, view->zone_sites[0], sizeof view->zone_sites), read_sites(&in, view->fixed_places, sizeof view->fixed_places);
  read_sites(&in, &view->beside_site, sizeof view->beside_site);
  for (V action = 0, actions = *in++; action < actions; action++)
    read_sites(&in, view->offer_sites[action], sizeof *view->offer_sites), read_sites(&in, &view->placing_sites[action], sizeof(int32_t));
  view->counters = read_lasting(m, &in, 1);
  for (int n = 0; n < COMPONENTS; n++) {
    view->formulas[n] = read_lasting(m, &in, 1), net->trait_counts[n] = (int)*in++;
    net->traits_of[n] = allocate(m, sizeof(Term) * (size_t)net->trait_counts[n]);
    for (int each = 0; each < net->trait_counts[n]; each++, in += 2) net->traits_of[n][each] = (Term){(int32_t)in[0], (float)in[1] / FIXED_POINT};
  }
  size_t features = (size_t)feature_count(net);
  net->features = allocate(m, sizeof(Row) * features), net->editions = allocate(m, sizeof(int32_t) * features);
  view->now = new_features(m, (V)features), view->before = new_features(m, (V)features);
  x->changes = allocate(m, 4 * sizeof(Term) * features);
  m->expert = x;
}

/* The weights stay Python's, and must not change while they are in use. */
API(use_weights) { m->expert->net.weights = (Row *)LIST(in[0]), m->expert->net.edition++, m->expert->is_untaught = (int)in[1]; }

/* For each distinct move, best first: its index, and its forecast lead and wins in fixed point. */
API(appraise) {
  enum { DEALS = 8 };
  Expert *x = m->expert;
  Mind *mind = &m->playtest->mind;
  require(m, x != NULL);
  mind->luck = (Luck)in[0], mind->judge = by_the_network;
  weigh_moves(m, mind, (Choices){m->s.moves, NULL});
  Forecast sums[MOST_CANDIDATES] = {0};
  int deals = x->view.is_lucky ? DEALS : 1;
  for (int deal = 0; deal < deals; deal++) {
    imagine(m, mind);
    for (int n = 0; n < x->count; n++) {
      Forecast after = tried(m, mind, x->candidates[n].indices[0]) < BROKEN / 2 ? (Forecast){0} : forecast(m);
      for (int each = 0; each < OUTPUTS; each++) sums[n].of[each] += after.of[each] / (float)deals;
    }
  }
  for (int n = 0; n < x->count; n++)
    GIVE(x->candidates[n].indices[0]), GIVE(FIXED_POINT * clamped(x->lead.mean + x->lead.spread * sums[n].of[POINTS], 1e13f)),
    GIVE(FIXED_POINT * sums[n].of[WINS]);
  restore(m, &mind->real);
}

/* A game by the estimate alone. Gives every player's readings at each decision, then each one's lead. */
API(measure) {
  Mind *mind = &m->playtest->mind;
  View *view = &m->expert->view;
  begin_game(m, mind, in, 1);
  for (int turn = 0; goes_on(m, mind, turn); turn++) {
    weigh_moves(m, mind, (Choices){m->s.moves, NULL}), take_readings(m, view);
    for (int n = 0; n < READINGS; n++) GIVE(view->readings[m->s.player][n]);
    play(m, m->expert->candidates[0].indices[0]);
  }
  require(m, !m->s.stack);
  for (V player = 1; player <= m->s.players; player++) GIVE(final_lead(m, player));
}

FN Pupil *pupil_of(Machine *m) { return m->expert->pupil = m->expert->pupil ? m->expert->pupil : allocate(m, sizeof(Pupil)); }

/* `in` has whether it is a novice, its experiments, then a game. Gives the moves that it tried, then
   the examples. */
API(practise) {
  Pupil *pupil = pupil_of(m);
  Mind *mind = &m->playtest->mind;
  Turn *turn = pupil->turns;
  out[1] = 0, pupil->next = out + 2, pupil->end = out + room, pupil->is_novice = (int)in[0], pupil->experiments = in[1];
  begin_game(m, mind, in + 2, pupil->is_novice), take_up_fads(m, mind);
  while (goes_on(m, mind, turn - pupil->turns)) *turn++ = take_turn(m, mind), out[1] = mind->steps;
  require(m, !m->s.stack);
  set_targets(m, pupil, turn);
  out[0] = pupil->next - out - 1;
}

FN Trainer *trainer_of(Machine *m) {
  Pupil *pupil = pupil_of(m);
  if (pupil->trainer) return pupil->trainer;
  V features = feature_count(&m->expert->net), rows = row_count(&m->expert->net);
  Trainer *t = allocate(m, sizeof *t);
  t->features = (Slopes){allocate(m, sizeof(Row) * (size_t)features), new_features(m, features)};
  t->weights = (Slopes){allocate(m, sizeof(Row) * (size_t)rows), new_features(m, rows)};
  t->velocities = allocate(m, sizeof(Row) * (size_t)rows);
  t->squares = allocate(m, sizeof(float) * (size_t)rows), t->steps = allocate(m, sizeof(float) * (size_t)rows);
  return pupil->trainer = t;
}

/* `in` has the luck, the rate in millionths, the share of the examples to learn from in hundredths,
   and a list of the addresses and lengths of what `practise` gave. */
API(train) {
  m->top = m->arena;
  V examples = new_list(m, ARENA - 1);
  for (const V *part = in + 4; part < in + 4 + in[3]; part += 2)
    for (const V *at = LIST(part[0]); at < LIST(part[0]) + part[1]; at += size_of_example(((const Example *)at)->count))
      if (LENGTH(examples) < ARENA - 1) push(examples, AS_LIST(at));
  train(m, &m->expert->net, trainer_of(m), examples, 1 + LENGTH(examples) * in[2] / (100 * BATCH), (float)in[1] / 1e6f, (Luck)in[0]);
}
