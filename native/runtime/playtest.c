/* Whole games with their paired reruns, as `workbench/playtest` plays them on the interpreter. */

enum { CHOSEN, GIVEN, SHARED };
/* What a row of differences is: a pair, or a clue with its `Topic`. */
enum { OF_PAIR, OF_STAGE, OF_COMPANY, OF_RULE, OF_TAKING };
enum { WHOLE = 2520, MOST_DEALS = 5000, ENOUGH_DEALS = 50, TRIES = 5, MOST_MOMENTS = 1 << 14, MOST_CHANCES = 1 << 18 };

/* What one game has shown of a component. `dealt` is one more than the moment before it first was. */
typedef struct { int32_t offered, taken, taken_at, chances, gifts, dealt; } Seen;
/* A moment at which a component could come to a player, or did. Moment 0 is the set-up. */
typedef struct { int32_t moment; Id component, piece, player; } Chance;
typedef struct { V decisions, is_stuck, winners, scores[SEATS], results[SEATS]; } Ending;

struct Playtest {
  V players, seed, settings[SOME(SETTINGS)], bots, budget, limit, insists, has_reruns;
  /* The foci, and the decisions within which each must be dealt. */
  V foci, dealt_by;
  /* For each component: its way, its share of reruns out of 2^53, and its blank. */
  V ways[COMPONENTS], rates[COMPONENTS], blanks[COMPONENTS];
  /* Its share of reruns for each rule, or -1 if it is not studied; and how many variants follow its blank. */
  V studies[COMPONENTS], variants[COMPONENTS];
  /* Whether an argument of an action takes a piece of a kind, and how often that has been tried. */
  uint8_t takes[ACTIONS][ARGUMENTS][WORDS], tries[ACTIONS][ARGUMENTS][WORDS];

  V moment, chance_count, unboxed_count, is_surveying;
  Seen seen[COMPONENTS];
  int32_t named_at[PIECES], moves[MOST_MOMENTS];
  Id unboxed[PIECES];
  uint8_t is_unboxed[PIECES], is_company[COMPONENTS];
  Chance chances[MOST_CHANCES];
  V ways_to_take[MOST_MOMENTS];
  Snapshot fork;
  Mind mind;
};

/* Sightings */

FN void note_chance(Machine *m, V component, V piece, V player) {
  Playtest *p = m->playtest;
  p->seen[component].chances++;
  if (!p->has_reruns) return;
  require(m, p->chance_count < MOST_CHANCES);
  p->chances[p->chance_count++] = (Chance){(int32_t)p->moment, (Id)component, (Id)piece, (Id)player};
}

FN void note_arrival(Machine *m, V component, V player, V way) {
  Playtest *p = m->playtest;
  if (p->ways[component] != way) return;
  note_chance(m, component, 0, player);
  p->seen[component].offered = p->seen[component].taken = 1;
}

FN void note_move(Machine *m, V piece, Placement origin) {
  Playtest *p = m->playtest;
  V zone = PLACED(piece).zone, owner = ZONE[zone].owner;
  if (origin.zone == BOX && !p->is_unboxed[piece]) p->is_unboxed[piece] = 1, p->unboxed[p->unboxed_count++] = (Id)piece;
  if (!owner || owner == origin.owner || owner > m->s.players) return;
  V component = component_named(m, m->box.components[origin.component].name, ITEMS(m->box.holds)[zone]);
  if (!m->box.components[component].copies) return;
  p->seen[component].gifts++;
  note_arrival(m, component, owner, GIVEN);
}

/* After each move: a piece counts as dealt if it is then out of the box. */
INLINE void note_deals(Machine *m) {
  Playtest *p = m->playtest;
  while (p->unboxed_count) {
    V piece = p->unboxed[--p->unboxed_count], component = m->box.printed[piece];
    p->is_unboxed[piece] = 0;
    if (PLACED(piece).zone == BOX || p->seen[component].dealt) continue;
    p->seen[component].dealt = (int32_t)p->moment + 1;
    note_arrival(m, component, 0, SHARED);
  }
}

/* A choice may be which of one's own hidden pieces to keep. */
INLINE int may_take(Machine *m, const Action *action, int position, V piece) {
  if (!action->run) return !PLACED(piece).arrival;
  return m->playtest->takes[action->name][position][PRINTED(piece).kind] && !PLACED(piece).owner;
}

INLINE int comes_to(Machine *m, V player, V piece) {
  return PLACED(piece).owner == player && PLACED(piece).component == m->box.printed[piece];
}

FN void note_offers(Machine *m) {
  Playtest *p = m->playtest;
  EACH_GROUP(group) {
    const Action *action = &ACTION[group[ACTION_OF]];
    EACH_PIECE_ARGUMENT(position, action) EACH(piece, group[OPTIONS + position]) {
      V component = m->box.printed[*piece];
      p->seen[component].offered |= !PLACED(*piece).arrival;
      if (!(p->has_reruns || p->is_surveying) || !*piece || p->named_at[*piece] == p->moment) continue;
      if (p->ways[component] == CHOSEN && may_take(m, action, position, *piece))
        p->named_at[*piece] = (int32_t)p->moment, note_chance(m, component, *piece, 0);
    }
  }
}

FN void play_watched(Machine *m, V index) {
  Playtest *p = m->playtest;
  V player = m->s.player, taken[ARGUMENTS], count = 0;
  note_offers(m);
  select_move(m, index);
  EACH_PIECE_ARGUMENT(position, &ACTION[m->action])
    if (may_take(m, &ACTION[m->action], position, m->arguments[position])) taken[count++] = m->arguments[position];
  require(m, p->moment < MOST_MOMENTS);
  p->moves[p->moment] = (int32_t)index;
  play(m, index);
  while (count--) {
    Seen *seen = &p->seen[m->box.printed[taken[count]]];
    if (!seen->taken_at && comes_to(m, player, taken[count])) seen->taken = 1, seen->taken_at = (int32_t)p->moment;
  }
  note_deals(m);
}

/* Playing */

/* The bots change seats from game to game. With no number, all are random. */
INLINE V bots_move(Machine *m, V number, Choices choices, Luck *luck) {
  Playtest *p = m->playtest;
  if (number == UNSET) return choose(m, &p->mind, RANDOM, choices, p->budget, luck);
  V count = LENGTH(p->bots), seat = count > 1 ? ((m->s.player + number - 2) % count + count) % count : 0;
  return choose(m, &p->mind, (int)ITEMS(p->bots)[seat], choices, p->budget, luck);
}

/* After a move: adds its fuel to the game's, which has a limit too. */
INLINE void count_fuel(Machine *m, V *spent, V decisions) {
  *spent += FUEL - m->fuel;
  require(m, *spent <= GAME_FUEL + decisions * LIGHT_MOVE);
}

/* The game itself, for at most so many decisions. Gives how many it took. */
FN V play_course(Machine *m, V number, V seed, V limit) {
  Playtest *p = m->playtest;
  Luck luck = (Luck)seed;
  memset(p->seen, 0, sizeof p->seen), memset(p->named_at, 0, sizeof p->named_at);
  memset(p->is_unboxed, 0, sizeof p->is_unboxed);
  p->moment = p->chance_count = p->unboxed_count = m->is_watched = 0;
  unbox(m, seed, p->players, p->settings);
  m->is_watched = 1;
  refuel(m), play_on(m), note_deals(m);
  for (V spent = 0; m->s.moves && p->moment < limit;) {
    count_fuel(m, &spent, p->moment);
    p->moment++;
    play_watched(m, bots_move(m, number, (Choices){m->s.moves, NULL}, &luck));
  }
  m->is_watched = 0;
  return p->moment;
}

/* Looking leaves the dice as they were. */
FN void for_each_player(Machine *m, Formula *formula, V *values) {
  V rolls = m->s.rolls;
  refuel(m);
  for (V player = 1; player <= m->s.players; player++) values[player] = within(m, (V)1 << 44, formula(m, 0, player));
  m->s.rolls = rolls;
}

FN Ending ending_after(Machine *m, V decisions) {
  Ending ending = {.decisions = decisions, .is_stuck = m->s.stack != NULL, .winners = m->s.winners};
  if (ending.is_stuck) return ending;
  for_each_player(m, score, ending.scores), for_each_player(m, final_result, ending.results);
  return ending;
}

/* Passing deals over, unlike stacking them, leaves the piece wherever chance puts it. */
FN V seed_of(Machine *m, V number) {
  Playtest *p = m->playtest;
  uint64_t luck = mixed((uint64_t)p->seed, (uint64_t)number), drawn = luck % (uint64_t)LENGTH(p->foci);
  for (uint64_t attempt = 0;; attempt++) {
    require(m, attempt < MOST_DEALS);
    V seed = (V)(mixed(luck, attempt) % MOST_NUMBER), focus = ITEMS(p->foci)[drawn];
    if (!focus || (attempt == ENOUGH_DEALS && !p->insists)) return seed;
    play_course(m, UNSET, seed, ITEMS(p->dealt_by)[drawn]);
    if (p->seen[focus].dealt) return seed;
  }
}

/* Takes the machine back to a moment of the game that has just been played. */
FN void go_back_to(Machine *m, V seed, V moment) {
  unbox(m, seed, m->playtest->players, m->playtest->settings);
  if (moment) refuel(m), play_on(m);
  for (V n = 1; n < moment; n++) play(m, m->playtest->moves[n]);
}

/* Reruns. A move of -1 is the set-up. */

FN void play_first(Machine *m, V index) { index < 0 ? (refuel(m), play_on(m)) : play(m, index); }

FN Ending play_out(Machine *m, V number, Luck luck, V first) {
  V decisions = 0;
  for (V spent = 0; m->s.moves && decisions < m->playtest->limit; decisions++) {
    count_fuel(m, &spent, decisions);
    play(m, bots_move(m, number, (Choices){m->s.moves, NULL}, &luck));
  }
  return ending_after(m, decisions + (first >= 0));
}

FN Choices ways_to_take(Machine *m, V piece) {
  Choices choices = {0, m->playtest->ways_to_take};
  require(m, m->s.moves <= MOST_MOMENTS);
  for (V index = 0; index < m->s.moves; index++) {
    int takes = 0;
    select_move(m, index);
    EACH_PIECE_ARGUMENT(position, &ACTION[m->action])
      takes |= m->arguments[position] == piece && may_take(m, &ACTION[m->action], position, piece);
    if (takes) m->playtest->ways_to_take[choices.count++] = index;
  }
  return choices;
}

/* These two are as in `outcomes.py`. */
FN V lead_of(Machine *m, const Ending *ending, V player) {
  V total = 0, players = m->s.players, mine = ending->results[player];
  for (V each = 1; each <= players; each++) total += ending->results[each];
  return player ? WHOLE * mine - WHOLE / greatest(1, players - 1) * (total - mine) : WHOLE / players * total;
}

FN V share_of(const Ending *ending, V player) {
  return ending->winners >> player & 1 ? WHOLE / __builtin_popcountll((uint64_t)ending->winners) : 0;
}

typedef struct { V games, decisions, *results, *differences, *end; } Output;
typedef struct { V number, component, topic, detail, points, wins; } Difference;

FN void note_difference(Machine *m, Output *out, Difference row) {
  require(m, out->differences + sizeof row / sizeof(V) <= out->end);
  memcpy(out->differences, &row, sizeof row);
  out->differences += sizeof row / sizeof(V);
}

/* Counts a game, or the real rerun with a component. One that is stuck has UNSET for its points. */
FN int is_finished(Machine *m, Output *out, const Ending *ending, V number, V component) {
  out->games++, out->decisions += ending->decisions;
  if (ending->is_stuck) note_difference(m, out, (Difference){number, component, OF_PAIR, 0, UNSET, 0});
  return !ending->is_stuck;
}

/* Where the reruns of a pair part from their game, and how the real one ended. */
typedef struct { V number, component, piece, player, first; Luck luck; Ending real; } Fork;

INLINE int is_drawn(Luck luck, uint64_t purpose, V rate) { return (V)(mixed(luck, purpose) % ((uint64_t)1 << 53)) < rate; }

FN void note_company(Machine *m, V player) {
  for (V piece = 1; piece < PIECES; piece++)
    if (PLACED(piece).owner ? PLACED(piece).owner == player : PLACED(piece).arrival != 0)
      m->playtest->is_company[PLACED(piece).component] |= COMPONENT(piece).copies != 0;
}

/* Plays the rerun with a control in the component's place. Unless that is stuck, gives how the real one differs. */
FN int differs_from(Machine *m, const Fork *fork, V control, Output *out, Difference *found) {
  restore(m, &m->playtest->fork), refuel(m);
  const Component *printed = &m->box.components[fork->component];
  for (V each = printed->first; !fork->piece && each < printed->first + printed->copies; each++)
    if (!PLACED(each).owner) turn_over(m, each, control);
  turn_over(m, fork->piece, control);
  play_first(m, fork->first);
  Ending other = play_out(m, fork->number, fork->luck, fork->first);
  out->games++, out->decisions += other.decisions;
  found->points = lead_of(m, &fork->real, fork->player) - lead_of(m, &other, fork->player);
  found->wins = share_of(&fork->real, fork->player) - share_of(&other, fork->player);
  return !other.is_stuck;
}

/* The machine is at the end of the pair's blank rerun. */
FN void study(Machine *m, const Fork *fork, Difference row, V stage, Output *out) {
  Playtest *p = m->playtest;
  note_company(m, fork->player);
  row.topic = OF_STAGE, row.detail = stage, note_difference(m, out, row);
  for (row.topic = OF_COMPANY, row.detail = 1; row.detail < COMPONENTS; row.detail++)
    if (p->is_company[row.detail] && row.detail != row.component) note_difference(m, out, row);
  if (!is_drawn(fork->luck, 2, p->studies[row.component])) return;
  for (row.topic = OF_RULE, row.detail = 0; row.detail < p->variants[row.component]; row.detail++)
    if (differs_from(m, fork, p->blanks[row.component] + 1 + row.detail, out, &row)) note_difference(m, out, row);
}

/* A piece on offer is taken whether or not the bot would have, so its taste plays no part. */
FN void play_pair(Machine *m, V number, V seed, V component, Luck luck, Output *out) {
  Playtest *p = m->playtest;
  const Chance *chance = p->chances;
  for (V skip = (V)(luck % (uint64_t)p->seen[component].chances); chance->component != component || skip--;) chance++;
  go_back_to(m, seed, chance->moment);
  Luck taste = luck + 1;
  V piece = chance->piece, player = piece ? m->s.player : chance->player, is_studied = p->studies[component] >= 0;
  V first = piece ? bots_move(m, number, ways_to_take(m, piece), &taste) : chance->moment ? p->moves[chance->moment] : -1;
  save(m, &p->fork);
  play_first(m, first);
  int has_come = !piece || comes_to(m, player, piece);
  Fork fork = {number, component, piece, player, first, luck, play_out(m, number, luck, first)};
  if (!is_finished(m, out, &fork.real, number, component) || !has_come) return;
  if (is_studied) memset(p->is_company, 0, sizeof p->is_company), note_company(m, player);
  Difference pair = {.number = number, .component = component, .topic = OF_PAIR};
  if (!differs_from(m, &fork, p->blanks[component], out, &pair)) return;
  note_difference(m, out, pair);
  if (is_studied) study(m, &fork, pair, 10 * chance->moment / (p->moment + 1), out);
}

/* Gives whether the game came to an end. */
FN int play_trial(Machine *m, V number, V seed, Output *out) {
  Playtest *p = m->playtest;
  Ending ending = ending_after(m, play_course(m, number, seed, p->limit));
  if (!is_finished(m, out, &ending, number, 0)) return 0;
  V automatic = 0, players = automatic_players(m), *row = out->results;
  EACH(player, players) automatic |= ((V)1 << *player) & ~1;
  *row++ = number, *row++ = seed, *row++ = ending.decisions, *row++ = m->s.ending;
  *row++ = ending.winners, *row++ = automatic;
  for (V player = 1; player <= p->players; player++) *row++ = ending.scores[player];
  for (V player = 1; player <= p->players; player++) *row++ = ending.results[player];
  for (int setting = 0; setting < SETTINGS; setting++) *row++ = m->s.settings[setting];
  out->results = row;
  for (V component = 1; p->has_reruns && component < COMPONENTS; component++) {
    const Seen *seen = &p->seen[component];
    if (seen->taken_at && p->studies[component] >= 0)
      note_difference(m, out, (Difference){number, component, OF_TAKING, seen->taken_at, 0, 0});
    if (!seen->chances) continue;
    Luck luck = mixed((uint64_t)seed, (uint64_t)m->box.components[component].hash);
    if (is_drawn(luck, 1, p->rates[component])) play_pair(m, number, seed, component, luck, out);
  }
  return 1;
}

/* Tries each argument of each action a few times, to see if it takes the piece that it names. */
FN void try_takings(Machine *m) {
  Playtest *p = m->playtest;
  V player = m->s.player, start = 0;
  save(m, &p->fork);
  /* The groups lie in the same places after each restoring. */
  EACH_GROUP(group) {
    const Action *action = &ACTION[group[ACTION_OF]];
    EACH_PIECE_ARGUMENT(position, action) for (V n = 0; n < LENGTH(group[OPTIONS + position]); n++) {
      V piece = ITEMS(group[OPTIONS + position])[n], kind = PRINTED(piece).kind, stride = 1;
      uint8_t *takes = &p->takes[action->name][position][kind], *tries = &p->tries[action->name][position][kind];
      if (!piece || *takes || *tries >= TRIES || PLACED(piece).owner) continue;
      for (int later = position + 1; later < action->arguments; later++) stride *= LENGTH(group[OPTIONS + later]);
      play(m, start + n * stride);
      ++*tries, *takes = (uint8_t)comes_to(m, player, piece);
      restore(m, &p->fork);
    }
    start += group[SIZE];
  }
}
