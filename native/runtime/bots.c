/* The bots of `workbench/playtest/bots`, move for move. A move is its index among the legal ones. */

enum { RANDOM, GREEDY, SEARCH, EXPERT };
enum { BUDGET = 600, WIDEST = 250, CANDIDATES = 4, TURNS_AHEAD = 5, FOLLOW_UPS = 3 };
enum { KNOWN_IDEAS = 3, WAYS = 8, NEW_IDEAS = 16, NEW_WAYS = 3, MOST_IDEAS = 1 << 12 };
static const double WIN = 1e10;

FN V estimate(Machine *m, V self, V owner);
FN V final_result(Machine *m, V self, V owner);

/* A move or an idea as a number that means the same in any game. */
typedef struct { uint64_t name, arguments[ARGUMENTS]; int count; } Signature;
typedef struct { V index; uint64_t idea, identity; double worth; } Attempt;
/* Some of the legal moves; with no `indices`, all of them. */
typedef struct { V count; const V *indices; } Choices;

typedef struct {
  Luck luck;
  V steps;
  /* How well a player stands after a move. */
  double (*judge)(Machine *m, V player);
  Signature follow_up;
  int has_follow_up;
  /* What each idea gained when it was last tried, in a hash table. */
  uint64_t ideas[2 * MOST_IDEAS];
  double gains[2 * MOST_IDEAS];
  int idea_count;
  Snapshot real, world, turn, best_turn, before[FOLLOW_UPS], best[FOLLOW_UPS];
} Mind;

FN uint64_t identity_of(V value, Sort sort) {
  if (value == UNSET) return PIECES_HELD;
  if (!DEPTH(sort)) return (uint64_t)value * 4 + sort;
  uint64_t hash = sort;
  EACH(item, value) hash = mixed(hash, identity_of(*item, INNER(sort)));
  return hash;
}

INLINE uint64_t name_of(const V *group) { return (uint64_t)ACTION[group[ACTION_OF]].name << 16 | (uint64_t)group[OFFERER]; }

FN Signature signature_of(Machine *m, V index) {
  select_move(m, index);
  const Action *action = &ACTION[m->action];
  Signature move = {.name = (uint64_t)action->name << 16 | (uint64_t)m->piece, .count = action->arguments};
  for (int n = 0; n < move.count; n++) move.arguments[n] = identity_of(m->arguments[n], action->sorts[n]);
  return move;
}

/* -1 if it is not legal now. */
FN V index_of(Machine *m, const Signature *move) {
  V start = 0;
  EACH_GROUP(group) {
    const Action *action = &ACTION[group[ACTION_OF]];
    V index = name_of(group) == move->name && action->arguments == move->count ? 0 : -1;
    for (int n = 0; n < move->count && index >= 0; n++) {
      V options = group[OPTIONS + n], place = 0;
      while (place < LENGTH(options) && identity_of(ITEMS(options)[place], action->sorts[n]) != move->arguments[n]) place++;
      index = place < LENGTH(options) ? index * LENGTH(options) + place : -1;
    }
    if (index >= 0) return start + index;
    start += group[SIZE];
  }
  return -1;
}

/* A move without its details. An action with no argument has none, as a piece may be none. */
INLINE uint64_t idea_of(Machine *m, uint64_t name, uint64_t first) { return mixed(name * 16 + (uint64_t)m->s.player, first) | 1; }

FN V depth_of(Machine *m) {
  V depth = 0;
  for (const V *frame = m->s.stack; frame; frame = LIST(frame[BELOW])) depth++;
  return depth;
}

/* How far a player is ahead of the others. Looking leaves the dice as they were. */
FN double standing(Machine *m, V player) {
  V rolls = m->s.rolls, total = 0, mine = 0, players = m->s.players;
  refuel(m);
  for (V other = 1; other <= players; other++) {
    V value = within(m, (V)1 << 48, m->s.stack ? estimate(m, 0, other) : score(m, 0, other));
    total += value, mine = other == player ? value : mine;
  }
  m->s.rolls = rolls;
  double lead = (double)mine - (double)(total - mine) / (double)greatest(1, players - 1);
  if (m->s.stack || !m->s.winners || players == 1) return lead;
  return lead + (m->s.winners >> player & 1 ? WIN / __builtin_popcountll((uint64_t)m->s.winners) : -WIN);
}

/* At most so many of the numbers below `count`, in a random order. Gives how many. */
FN V some(Mind *mind, V count, V most, V *picked) {
  V places[WIDEST], displaced[WIDEST], taken = least(most, count);
  for (V n = 0; n < taken; n++) {
    V other = n + luck_below(&mind->luck, count - n), here = n;
    picked[n] = other;
    for (V earlier = 0; earlier < n; earlier++) {
      if (places[earlier] == other) picked[n] = displaced[earlier];
      if (places[earlier] == n) here = displaced[earlier];
    }
    places[n] = other, displaced[n] = here;
  }
  return taken;
}

FN double finish(Machine *m, Mind *mind, int follow_ups);

/* Leaves the machine in the game that follows. */
FN double try_move(Machine *m, Mind *mind, V index, int follow_ups) {
  V player = m->s.player, depth = depth_of(m);
  mind->steps++;
  play(m, index);
  int asks_again = follow_ups && m->s.moves && m->s.player == player && depth_of(m) > depth;
  return asks_again ? finish(m, mind, follow_ups - 1) : mind->judge(m, player);
}

/* Makes a choice that a move has led to. The last best answer usually serves again. */
FN double finish(Machine *m, Mind *mind, int follow_ups) {
  V again = mind->has_follow_up ? index_of(m, &mind->follow_up) : -1, picked[1 << 2 * (FOLLOW_UPS - 1)];
  if (again >= 0) return try_move(m, mind, again, follow_ups);
  V count = some(mind, m->s.moves, 1 << 2 * follow_ups, picked);
  Signature best_move = {.count = 0};
  double best = 0;
  save(m, &mind->before[follow_ups]);
  for (V n = 0; n < count; n++) {
    restore(m, &mind->before[follow_ups]);
    Signature move = signature_of(m, picked[n]);
    double worth = try_move(m, mind, picked[n], follow_ups);
    if (!n || worth > best) best = worth, best_move = move, save(m, &mind->best[follow_ups]);
  }
  restore(m, &mind->best[follow_ups]);
  mind->follow_up = best_move, mind->has_follow_up = 1;
  return best;
}

FN Attempt attempt_from(Machine *m, Mind *mind, const Snapshot *game, V index) {
  restore(m, game);
  Signature move = signature_of(m, index);
  Attempt attempt = {index, idea_of(m, move.name, move.count ? move.arguments[0] : PIECES_HELD), move.name, 0};
  for (int n = 0; n < move.count; n++) attempt.identity = mixed(attempt.identity, move.arguments[n]);
  attempt.worth = try_move(m, mind, index, FOLLOW_UPS);
  return attempt;
}

FN void sort_best_first(Attempt *attempts, V count) {
  for (V n = 1; n < count; n++) {
    Attempt attempt = attempts[n];
    V place = n;
    for (; place && attempts[place - 1].worth < attempt.worth; place--) attempts[place] = attempts[place - 1];
    attempts[place] = attempt;
  }
}

FN void imagine(Machine *m, Mind *mind) {
  restore(m, &mind->real);
  redeal(m, &mind->luck);
  save(m, &mind->world);
}

FN V ranked(Machine *m, Mind *mind, Choices choices, V most, Attempt *attempts) {
  V picked[WIDEST], count = some(mind, choices.count, most, picked);
  for (V n = 0; n < count; n++)
    attempts[n] = attempt_from(m, mind, &mind->world, choices.indices ? choices.indices[picked[n]] : picked[n]);
  sort_best_first(attempts, count);
  return count;
}

FN int slot_for(const Mind *mind, uint64_t idea) {
  int slot = (int)(idea >> 20) & (2 * MOST_IDEAS - 1);
  while (mind->ideas[slot] && mind->ideas[slot] != idea) slot = (slot + 1) & (2 * MOST_IDEAS - 1);
  return slot;
}

/* The attempts are in order, best first, so each idea is left with its best. */
FN void remember(Machine *m, Mind *mind, const Snapshot *game, const Attempt *attempts, V count) {
  restore(m, game);
  double before = standing(m, m->s.player);
  for (V n = count - 1; n >= 0; n--) {
    int slot = slot_for(mind, attempts[n].idea);
    require(m, mind->ideas[slot] || ++mind->idea_count < MOST_IDEAS);
    mind->ideas[slot] = attempts[n].idea, mind->gains[slot] = attempts[n].worth - before;
  }
}

/* The moves that begin with one first argument lie side by side. */
typedef struct { uint64_t idea; V start, size; } Stretch;
enum { MOST_STRETCHES = 2048 };

FN V stretches_of(Machine *m, Stretch *stretches) {
  V count = 0, start = 0;
  EACH_GROUP(group) {
    const Action *action = &ACTION[group[ACTION_OF]];
    V firsts = action->arguments ? LENGTH(group[OPTIONS]) : 1;
    require(m, count + firsts <= MOST_STRETCHES);
    for (V n = 0; n < firsts; n++, start += group[SIZE] / firsts) {
      uint64_t first = action->arguments ? identity_of(ITEMS(group[OPTIONS])[n], action->sorts[0]) : PIECES_HELD;
      stretches[count++] = (Stretch){idea_of(m, name_of(group), first), start, group[SIZE] / firsts};
    }
  }
  return count;
}

/* What was good a moment ago is likely good still, so only that and the new are tried. */
FN void quick_turn(Machine *m, Mind *mind) {
  Stretch stretches[MOST_STRETCHES];
  Attempt known[MOST_STRETCHES], tried[KNOWN_IDEAS * WAYS + NEW_IDEAS * NEW_WAYS];
  uint64_t fresh[MOST_STRETCHES];
  V count = stretches_of(m, stretches), knowns = 0, freshes = 0, tries = 0, picked[NEW_IDEAS], best = 0;
  for (V n = 0; n < count; n++) {
    V earlier = 0;
    while (stretches[earlier].idea != stretches[n].idea) earlier++;
    int slot = slot_for(mind, stretches[n].idea);
    if (earlier == n && mind->ideas[slot]) known[knowns++] = (Attempt){0, stretches[n].idea, 0, mind->gains[slot]};
    if (earlier == n && !mind->ideas[slot]) fresh[freshes++] = stretches[n].idea;
  }
  sort_best_first(known, knowns);
  knowns = least(knowns, KNOWN_IDEAS), freshes = some(mind, freshes, NEW_IDEAS, picked);
  mind->has_follow_up = 0;
  save(m, &mind->turn);
  for (V each = 0; each < knowns + freshes; each++) {
    uint64_t idea = each < knowns ? known[each].idea : fresh[picked[each - knowns]];
    V total = 0, ways[WAYS];
    for (V n = 0; n < count; n++) total += stretches[n].idea == idea ? stretches[n].size : 0;
    V taken = some(mind, total, each < knowns ? WAYS : NEW_WAYS, ways);
    for (V way = 0; way < taken; way++, tries++) {
      const Stretch *at = stretches;
      for (; at->idea != idea || ways[way] >= at->size; at++) ways[way] -= at->idea == idea ? at->size : 0;
      tried[tries] = attempt_from(m, mind, &mind->turn, at->start + ways[way]);
      if (!tries || tried[tries].worth > tried[best].worth) best = tries, save(m, &mind->best_turn);
    }
  }
  sort_best_first(tried, tries);
  remember(m, mind, &mind->turn, tried, tries);
  restore(m, &mind->best_turn);
}

FN double rollout(Machine *m, Mind *mind, V player) {
  double total = 0;
  for (int turn = 0; turn < TURNS_AHEAD; turn++) {
    if (m->s.moves) quick_turn(m, mind);
    total += standing(m, player);
  }
  return total / TURNS_AHEAD;
}

/* The same piece in its second-best place is a poor second opinion, so such moves go last. */
FN V varied(const Attempt *attempts, V count, Attempt *candidates) {
  V found = 0;
  for (int pass = 0; pass < 2; pass++)
    for (V n = 0; n < count && found < CANDIDATES; n++) {
      int is_met = 0;
      for (V other = 0; other < found; other++)
        is_met |= pass ? candidates[other].identity == attempts[n].identity : candidates[other].idea == attempts[n].idea;
      if (!is_met) candidates[found] = attempts[n], candidates[found++].worth = 0;
    }
  return found;
}

FN V search(Machine *m, Mind *mind, Choices choices, V budget) {
  Attempt attempts[WIDEST], candidates[CANDIDATES];
  V player = m->s.player, count = ranked(m, mind, choices, least(budget, WIDEST), attempts);
  memset(mind->ideas, 0, sizeof mind->ideas);
  mind->idea_count = 0;
  remember(m, mind, &mind->world, attempts, count);
  count = varied(attempts, count, candidates);
  while (mind->steps < budget && count > 1) {
    /* Each candidate meets the same deal and the same luck. */
    Luck luck = next_luck(&mind->luck);
    for (V n = 0; n < count; n++) {
      attempt_from(m, mind, &mind->world, candidates[n].index);
      mind->luck = luck;
      candidates[n].worth += rollout(m, mind, player);
    }
    imagine(m, mind);
    if (count > 2 && 2 * mind->steps > budget) sort_best_first(candidates, count--);
  }
  sort_best_first(candidates, count);
  return candidates[0].index;
}

FN V by_the_estimate(Machine *m, Mind *mind, int bot, Choices choices, V budget) {
  Attempt attempts[WIDEST];
  mind->judge = standing;
  save(m, &mind->real);
  imagine(m, mind);
  V index = bot == SEARCH ? search(m, mind, choices, budget) : (ranked(m, mind, choices, WIDEST, attempts), attempts[0].index);
  restore(m, &mind->real);
  return index;
}

FN V experts_move(Machine *m, Mind *mind, Choices choices, V budget);

/* A budget of 0 is the bot's usual one. */
FN __attribute__((noinline)) V think(Machine *m, Mind *mind, int bot, Choices choices, V budget) {
  int is_watched = m->is_watched;
  m->is_watched = 0, mind->steps = 0, mind->has_follow_up = 0;
  V index = bot == EXPERT ? experts_move(m, mind, choices, budget) : by_the_estimate(m, mind, bot, choices, budget ? budget : BUDGET);
  m->is_watched = is_watched;
  return index;
}

/* Each takes one draw a decision, which keeps the two games of a pair in step. */
INLINE V choose(Machine *m, Mind *mind, int bot, Choices choices, V budget, Luck *luck) {
  if (bot == RANDOM || choices.count == 1) {
    V n = luck_below(luck, choices.count);
    return choices.indices ? choices.indices[n] : n;
  }
  mind->luck = next_luck(luck);
  return think(m, mind, bot, choices, budget);
}
