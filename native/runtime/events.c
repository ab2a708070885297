/* Who hears an event and in what order, modifiers, and changes to tracks. */

typedef struct {
  int key, about_piece, about_player, is_arrival;
  /* Adds to each listener's turn for its place in the event's `order`. */
  void (*rank)(Machine *m, V subject, V player, V pieces, V *turns);
  /* What `repeat` tells of it, the subject aside. */
  const V *blanks;
} Event;

typedef struct { int modifiers, listeners, is_shared, has_follow_ups; V low, high; } Track;

static const Event EVENT[SOME(EVENTS)];

/* A listener as it stood when the event was told, in one number. */
INLINE V listener(V rule, V piece, V owner, V arrival) { return arrival << 34 | owner << 30 | piece << 15 | rule; }
INLINE V piece_of(V listener) { return listener >> 15 & 0x7fff; }

INLINE int acts_for(Machine *m, InForce entry, V player) {
  V owner = PLACED(entry.piece).owner;
  return !(RULE[entry.rule].personal && owner && owner != player);
}

/* `undoes` is UNSET, unless they are to run backwards. */
FN void tell(Machine *m, V listeners, V player, const V *details, V undoes) {
  if (!LENGTH(listeners)) return;
  require(m, ++m->cascade <= MOST_CASCADE);
  EACH(each, listeners) {
    V piece = piece_of(*each), owner = *each >> 30 & 15, arrival = *each >> 34;
    Listener *act = undoes == UNSET ? RULE[*each & 0x7fff].hear : RULE[*each & 0x7fff].undo;
    m->undoes = undoes;
    /* An earlier listener may have taken this one out of play. */
    if (act && (!arrival || PLACED(piece).arrival == arrival)) act(m, piece, owner ? owner : player, details);
  }
  m->cascade--;
}

/* Sorts the listeners from `first` on: by the event's order, then by seat from the player. */
FN void take_turns(Machine *m, V listeners, V first, const Event *event, V subject, V player) {
  V count = LENGTH(listeners) - first, *entries = ITEMS(listeners) + first;
  V pieces = new_list(m, count), *turns = reserve(m, count);
  spend(m, count * count / 8);
  for (V n = 0; n < count; n++) {
    V owner = entries[n] >> 30 & 15;
    turns[n] = (uint32_t)((owner ? owner : player) - player + SEATS * m->s.players) % (uint32_t)m->s.players;
    push(pieces, piece_of(entries[n]));
  }
  if (event && event->rank) event->rank(m, subject, player, pieces, turns);
  for (V n = 1; n < count; n++) {
    V entry = entries[n], turn = turns[n], place = n;
    for (; place && turns[place - 1] > turn; place--)
      entries[place] = entries[place - 1], turns[place] = turns[place - 1];
    entries[place] = entry, turns[place] = turn;
  }
}

FN void push_own_rules(Machine *m, V listeners, V subject, V key) {
  V rules = COMPONENT(subject).about_itself;
  for (V n = 0; n < LENGTH(rules); n += 2)
    if (ITEMS(rules)[n] == key) push(listeners, listener(ITEMS(rules)[n + 1], subject, PLACED(subject).owner, 0));
}

/* Nothing that a rule makes is kept unless it stores a list or has to wait. */
#define TIDYING(statement) \
  do { \
    V *mark = m->top; \
    V stored = m->stored; \
    statement; \
    if (m->stored == stored) m->top = mark; \
  } while (0)

FN void tell_of(Machine *m, const Event *event, V subject, V player, const V *details) {
  V count = m->s.in_force[event->key], n = 0;
  V listeners = new_list(m, count + 1 + LENGTH(COMPONENT(subject).about_itself));
  const InForce *entries = m->s.rules + KEY[event->key].start;
  /* One in the box may yet be fetched as the back of another, with other tags. */
  uint64_t tags = PLACED(subject).zone == BOX ? UINT64_MAX : TAGS(subject)[0];
  spend(m, count + LENGTH(COMPONENT(subject).about_itself));
  for (; n < count && !entries[n].piece; n++) push(listeners, entries[n].rule);
  push_own_rules(m, listeners, subject, event->key);
  V first = LENGTH(listeners);
  for (; n < count; n++) {
    V piece = entries[n].piece;
    uint64_t only_about = RULE[entries[n].rule].only_about;
    int hears = (piece != subject) & acts_for(m, entries[n], player) & (!only_about | ((only_about & tags) != 0));
    if (hears & RULE[entries[n].rule].only_near) hears = touches(m, subject, piece);
    push_if(listeners, listener(entries[n].rule, piece, PLACED(piece).owner, PLACED(piece).arrival), hears);
  }
  if (LENGTH(listeners) > first + !ORDERS_ROLL) take_turns(m, listeners, first, event, subject, player);
  tell(m, listeners, player, details, UNSET);
}

INLINE void emit(Machine *m, int number, V actor, const V *details) {
  const Event *event = &EVENT[number];
  V subject = event->about_piece ? details[0] : 0;
  if (event->about_piece && !subject) return;
  V player = event->about_player ? details[0] : PLACED(subject).owner ? PLACED(subject).owner : actor;
  if (event->is_arrival) PLACED(subject).arrived_by = (Id)(number + 1), outdate(m);
  if (event->key && (subject || m->s.in_force[event->key])) TIDYING(tell_of(m, event, subject, player, details));
}

/* Runs again, or backwards, what a piece did as it came. Backwards, so does what others gave. */
FN void repeat(Machine *m, V piece, V player, V undoes) {
  V number = PLACED(piece).arrived_by ? PLACED(piece).arrived_by : COMPONENT(piece).likely_arrival;
  if (!number) return;
  const Event *event = &EVENT[number - 1];
  V others = undoes == UNSET ? 0 : m->s.in_force[event->key];
  V details = list_of(m, event->blanks[0], event->blanks + 1);
  V listeners = new_list(m, LENGTH(COMPONENT(piece).about_itself) + others);
  ITEMS(details)[0] = piece;
  push_own_rules(m, listeners, piece, event->key);
  spend(m, others);
  for (V n = 0; n < others; n++) {
    InForce entry = m->s.rules[KEY[event->key].start + n];
    Placement giver = PLACED(entry.piece);
    if (entry.piece != piece && (RULE[entry.rule].is_per || giver.arrival < PLACED(piece).arrival))
      push(listeners, listener(entry.rule, entry.piece, giver.owner, giver.arrival));
  }
  tell(m, listeners, player, ITEMS(details), undoes);
}

FN void take_back(Machine *m, V piece, V track) {
  if (PLACED(piece).arrival) repeat(m, piece, PLACED(piece).owner ? PLACED(piece).owner : 1, track);
}

FN void run_field(Machine *m, V rule, V piece, V player) {
  V alone[] = {rule != 0, listener(rule, piece, player, 0)};
  tell(m, AS_LIST(alone), player, NULL, UNSET);
}

FN void tell_of_track(Machine *m, int key, const V *details, int has_moved) {
  V count = m->s.in_force[key], listeners = new_list(m, count), first = 0;
  spend(m, count);
  for (V n = 0; n < count; n++) {
    InForce entry = m->s.rules[KEY[key].start + n];
    if (!acts_for(m, entry, details[0]) || !(has_moved || RULE[entry.rule].hears_shortfall)) continue;
    push(listeners, listener(entry.rule, entry.piece, PLACED(entry.piece).owner, PLACED(entry.piece).arrival));
    first += !entry.piece;
  }
  if (LENGTH(listeners) > first + 1) take_turns(m, listeners, first, NULL, 0, details[0]);
  tell(m, listeners, details[0], details, UNSET);
}

/* `details` are the value's arguments and the player. A modifier changes nothing that is in force.
   Each that has effects adds itself, and the amount before it, to `follow_ups`. */
FN V adjusted(Machine *m, int key, const V *details, V player, V amount, V cause, V follow_ups, int undoes) {
  require(m, ++m->nesting <= MOST_NESTING);
  spend(m, m->s.in_force[key]);
  for (V n = 0; n < m->s.in_force[key]; n++) {
    InForce entry = m->s.rules[KEY[key].start + n];
    const Rule *rule = &RULE[entry.rule];
    if (!acts_for(m, entry, player) || (undoes && rule->is_passing)) continue;
    V owner = PLACED(entry.piece).owner ? PLACED(entry.piece).owner : player;
    V changed = rule->adjust(m, entry.piece, owner, details, amount, cause);
    if (changed == UNSET) continue;
    if (rule->hear) push(follow_ups, listener(entry.rule, entry.piece, owner, 0)), push(follow_ups, amount);
    amount = changed;
  }
  m->nesting--;
  return amount;
}

FN void follow_up(Machine *m, V follow_ups, V player, V cause) {
  for (V n = 0; n < LENGTH(follow_ups); n += 2) {
    V alone[] = {1, ITEMS(follow_ups)[n]}, details[] = {player, ITEMS(follow_ups)[n + 1], cause};
    tell(m, AS_LIST(alone), player, details, UNSET);
  }
}

INLINE V allowed(Machine *m, Track track, V number) {
  return within(m, MOST_NUMBER, least(greatest(number, track.low), track.high));
}

INLINE void change_track(Machine *m, int number, Track track, V player, V amount, V cause, int undoes) {
  if (!amount || !player) return;
  V modifiers = m->s.in_force[track.modifiers];
  V follow_ups = track.has_follow_ups && modifiers ? new_list(m, 2 * modifiers) : EMPTY;
  if (modifiers) amount = adjusted(m, track.modifiers, &player, player, amount, cause, follow_ups, undoes);
  amount = undoes ? -amount : amount;
  V *held = &m->s.tracks[number][track.is_shared ? 0 : player], before = *held;
  V after = *held = allowed(m, track, before + amount), shortfall = greatest(0, after - (before + amount));
  if (track.has_follow_ups) follow_up(m, follow_ups, player, cause);
  if (m->s.in_force[track.listeners] && (after != before || shortfall)) {
    V details[] = {player, after - before, cause, before, shortfall};
    TIDYING(tell_of_track(m, track.listeners, details, after != before));
  }
}

INLINE void set_track(Machine *m, int number, Track track, V player, V value, V cause, int depth, int is_number) {
  if (!player) return;
  V *held = &m->s.tracks[number][track.is_shared ? 0 : player], before = *held;
  *held = value = is_number ? allowed(m, track, value) : value;
  m->stored += depth > 0;
  if (m->s.in_force[track.listeners] && !are_equal(m, value, before, depth)) {
    V details[] = {player, is_number ? value - before : 0, cause, before, 0};
    TIDYING(tell_of_track(m, track.listeners, details, 1));
  }
}

/* `once per` */

FN int is_used(Machine *m, V rule, V period, V piece, V player) {
  spend(m, m->s.uses);
  for (const Use *use = m->s.used; use < m->s.used + m->s.uses; use++)
    if (use->rule == rule && use->piece == piece && use->player == player && use->run == m->s.runs[period]) return 1;
  return 0;
}

FN void use_up(Machine *m, V rule, V period, V piece, V player) {
  Use *use = m->s.used;
  while (use < m->s.used + m->s.uses && use->run == m->s.runs[use->period]) use++;
  if (use == m->s.used + m->s.uses) require(m, m->s.uses++ < USES);
  *use = (Use){m->s.runs[period], (Id)rule, (Id)piece, (Id)player, (Id)period};
}

INLINE void begin_period(Machine *m, int period) { require(m, ++m->s.runs[period] < MOST_NUMBER); }
