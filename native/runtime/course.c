/* From one decision to the next: frames, the legal moves, and games to come back to. */

/* A routine that has stopped is a frame in the arena: the frame below it, which routine it is, its
   resume point, and its variables. */
enum { BELOW, ROUTINE_OF, POINT, VARIABLES };
typedef struct { Routine *run; const Sort *sorts; int variables; } RoutineInfo;

/* A group of moves is in the arena too: the next group, its action, the piece that offers it, how
   many moves it has, and a list of options for each argument. */
enum { NEXT, ACTION_OF, OFFERER, SIZE, OPTIONS };
/* A `choose` counts as an action with no routine. Actions of one name have one `name`. */
typedef struct { Routine *run; int name, once, period, arguments; const Sort *sorts; } Action;

static const RoutineInfo ROUTINE[ROUTINES];
static const Action ACTION[ACTIONS];
static const Sort TRACK_SORT[SOME(TRACKS)], COUNTER_SORT[SOME(COUNTERS)];
FN V automatic_players(Machine *m);
FN V score(Machine *m, V self, V owner);
FN void start_tracks(Machine *m, const V *given_settings);

#define EACH_GROUP(group) for (V *group = LIST(m->s.groups); group; group = LIST(group[NEXT]))
#define EACH_PIECE_ARGUMENT(position, action) \
  for (int position = 0; position < (action)->arguments; position++) \
    if ((action)->sorts[position] == PIECES_HELD)

/* The routines stop from the innermost outwards, so `unwound` has the outermost first. */
FN int suspend(Machine *m, V routine, const V *point_and_variables) {
  V size = VARIABLES + ROUTINE[routine].variables, *frame = reserve(m, size);
  frame[BELOW] = AS_LIST(m->unwound), frame[ROUTINE_OF] = routine;
  for (V n = POINT; n < size; n++) frame[n] = point_and_variables[n - POINT];
  m->unwound = frame;
  m->stored++;
  return 1;
}

FN void stack_up(Machine *m, V *outermost_first) {
  for (V *frame = outermost_first, *next; frame; frame = next) {
    next = LIST(frame[BELOW]);
    frame[BELOW] = AS_LIST(m->s.stack);
    m->s.stack = frame;
  }
}

/* If a rule comes to a choice in mid-event, what is left of it waits. The latest is listed first. */
FN void run_inside(Machine *m, Routine *routine, const V *in) {
  V *outer = m->waiting_before;
  m->inside++, m->waiting_before = m->waiting;
  if (routine(m, in)) {
    V *link = reserve(m, 2);
    link[0] = AS_LIST(m->waiting), link[1] = AS_LIST(m->unwound);
    m->waiting = link, m->unwound = NULL;
  }
  m->inside--, m->waiting_before = outer;
}

INLINE int must_give_way(Machine *m) { return m->waiting && !m->inside; }

/* At a hook. In a what-if no choice is ever made, so none is waited for. */
INLINE int must_wait(Machine *m) { return m->inside && !m->shelved && m->waiting != m->waiting_before; }

FN __attribute__((noreturn)) void end_game(Machine *m, V winners, V ending) {
  m->s.winners = 0, m->s.ending = ending;
  EACH(player, winners) m->s.winners |= ((V)1 << *player) & ~1;
  longjmp(*m->on_end, 1);
}

FN V players_in(Machine *m, V bits) {
  V list = new_list(m, SEATS);
  for (V player = 1; player < SEATS; player++) push_if(list, player, bits >> player & 1);
  return list;
}

/* How many more times a `for` that is under way will go round. It keeps its count after its list. */
FN V rounds_left(Machine *m, V routine, int list) {
  for (const V *frame = m->s.stack; frame; frame = LIST(frame[BELOW]))
    if (frame[ROUTINE_OF] == routine && frame[VARIABLES + list]) return LENGTH(frame[VARIABLES + list]) - frame[VARIABLES + list + 1];
  return 0;
}

/* What `try` runs, after `suppose`. A rule that comes to a choice just stops there. */
FN __attribute__((noinline)) void attempt(Machine *m, Routine *routine, const V *in) {
  jmp_buf here, *outer = m->on_end;
  V *waiting = m->waiting, *waiting_before = m->waiting_before;
  int inside = m->inside, cascade = m->cascade, nesting = m->nesting;
  m->on_end = &here;
  if (!setjmp(here)) run_inside(m, routine, in);
  m->on_end = outer, m->waiting = waiting, m->waiting_before = waiting_before;
  m->inside = inside, m->cascade = cascade, m->nesting = nesting;
}

/* Listing moves */

INLINE void begin_offer(Machine *m, V player) {
  m->s.player = player <= m->s.players ? player : 0, m->s.groups = m->s.moves = 0;
  m->last_group = &m->s.groups;
}

FN void add_group(Machine *m, V action, V piece, const V *options) {
  V *group = reserve(m, OPTIONS + ACTION[action].arguments), size = 1;
  for (int n = 0; n < ACTION[action].arguments; n++)
    size = multiply(m, MOST_MOVES, size, LENGTH(group[OPTIONS + n] = options[n]));
  group[NEXT] = 0, group[ACTION_OF] = action, group[OFFERER] = piece, group[SIZE] = size;
  m->s.moves = within(m, MOST_MOVES, m->s.moves + size);
  *m->last_group = AS_LIST(group), m->last_group = group;
  m->stored++;
}

/* The options of a choice of several. `stop`, which comes last, is the answer that ends an `up to`. */
FN V picks_among(Machine *m, V items, Sort sort, int up_to, V stop) {
  V options = new_list(m, LENGTH(items) + 1);
  EACH(item, items) {
    int is_none = !*item && sort == PIECES_HELD;
    push_if(options, *item, !is_none && !place_in(m, *item, options, DEPTH(sort)));
  }
  push_if(options, stop, up_to && LENGTH(options));
  return options;
}

FN V picks_left(Machine *m, V options, V pick, V stop) {
  V left = new_list(m, LENGTH(options));
  EACH(option, options) push_if(left, *option, *option != pick && *option != stop);
  return left;
}

FN void offer_actions(Machine *m, int key) {
  for (V n = 0; m->s.player && n < m->s.in_force[key]; n++) {
    InForce entry = m->s.rules[KEY[key].start + n];
    if (acts_for(m, entry, m->s.player)) RULE[entry.rule].offer(m, entry.piece, m->s.player);
  }
}

/* Makes the move with this index the one at hand. */
FN void select_move(Machine *m, V index) {
  V *group = LIST(m->s.groups);
  for (; index >= group[SIZE]; group = LIST(group[NEXT])) index -= group[SIZE];
  m->action = group[ACTION_OF], m->piece = group[OFFERER];
  uint32_t left = (uint32_t)index;
  for (int n = ACTION[m->action].arguments - 1; n >= 0; n--) {
    uint32_t count = (uint32_t)LENGTH(group[OPTIONS + n]);
    m->arguments[n] = ITEMS(group[OPTIONS + n])[left % count];
    left /= count;
  }
}

FN int holds_the_move(Machine *m, const V *group) {
  const Action *action = &ACTION[group[ACTION_OF]], *wanted = &ACTION[m->action];
  if (action->name != wanted->name || group[OFFERER] != m->piece || action->arguments != wanted->arguments) return 0;
  for (int n = 0; n < action->arguments; n++) {
    Sort sort = action->sorts[n];
    if (sort != wanted->sorts[n] || !place_in(m, m->arguments[n], group[OPTIONS + n], DEPTH(sort))) return 0;
  }
  return 1;
}

/* A move is only a name, a piece and arguments. If two actions offer the same one, it is the first's. */
FN void prefer_first_namesake(Machine *m) {
  const V *group = LIST(m->s.groups);
  while (!holds_the_move(m, group)) group = LIST(group[NEXT]);
  m->action = group[ACTION_OF];
}

/* Whether the game must wait for the move. An automatic player's is selected at once. */
INLINE int must_ask(Machine *m) {
  if (!place_in(m, m->s.player, automatic_players(m), 0)) return 1;
  spend(m, 10);
  select_move(m, 0);
  m->s.moves = 0;
  return 0;
}

FN int run_action(Machine *m) {
  const Action *action = &ACTION[m->action];
  V in[3 + ARGUMENTS] = {0, m->piece, m->s.player};
  memcpy(in + 3, m->arguments, sizeof m->arguments);
  if (action->once) use_up(m, action->once, action->period, m->piece, m->s.player);
  return action->run(m, in);
}

/* Tidying the arena. What is live is copied to `spare`, as it will lie when it is copied back. */

INLINE int is_scratch(Machine *m, V list) {
  return (uintptr_t)list - (uintptr_t)m->arena < sizeof m->arena + sizeof m->memo_arena;
}

FN V *keep_block(Machine *m, const V *block, V size, V *used) {
  require(m, size <= KEPT - *used);
  V *copy = m->spare + *used;
  *used += size;
  for (V n = 0; n < size; n++) copy[n] = block[n];
  return copy;
}

#define AS_KEPT(copy) AS_LIST(m->arena + ((copy) - m->spare))

FN V keep(Machine *m, V value, int depth, V *used) {
  if (!depth || !is_scratch(m, value)) return value;
  V *copy = keep_block(m, LIST(value), LENGTH(value) + 1, used);
  for (V n = 1; depth > 1 && n <= copy[0]; n++) copy[n] = keep(m, copy[n], depth - 1, used);
  return AS_KEPT(copy);
}

FN void forget(Machine *m) { m->memo_top = m->memo_arena, outdate(m); }

FN void tidy(Machine *m) {
  State *s = &m->s;
  V used = 0, stack = AS_LIST(s->stack);
  for (int track = 0; track < TRACKS; track++)
    for (int seat = 0; DEPTH(TRACK_SORT[track]) && seat < SEATS; seat++)
      s->tracks[track][seat] = keep(m, s->tracks[track][seat], DEPTH(TRACK_SORT[track]), &used);
  for (int counter = 0; counter < COUNTERS; counter++)
    for (int piece = 0; DEPTH(COUNTER_SORT[counter]) && piece < PIECES; piece++)
      s->counters[counter][piece] = keep(m, s->counters[counter][piece], DEPTH(COUNTER_SORT[counter]), &used);
  for (int zone = 0; s->has_deals && zone < ZONES; zone++) s->deals[zone] = keep(m, s->deals[zone], 1, &used);
  s->fixed_rolls = keep(m, s->fixed_rolls, 1, &used);
  for (V *link = &stack; *link;) {
    const RoutineInfo *routine = &ROUTINE[LIST(*link)[ROUTINE_OF]];
    V *copy = keep_block(m, LIST(*link), VARIABLES + routine->variables, &used);
    for (int n = 0; n < routine->variables; n++)
      copy[VARIABLES + n] = keep(m, copy[VARIABLES + n], DEPTH(routine->sorts[n]), &used);
    *link = AS_KEPT(copy), link = &copy[BELOW];
  }
  s->stack = LIST(stack), s->groups = s->moves ? s->groups : 0;
  for (V *link = &s->groups; *link;) {
    const Action *action = &ACTION[LIST(*link)[ACTION_OF]];
    V *copy = keep_block(m, LIST(*link), OPTIONS + action->arguments, &used);
    for (int n = 0; n < action->arguments; n++)
      copy[OPTIONS + n] = keep(m, copy[OPTIONS + n], 1 + DEPTH(action->sorts[n]), &used);
    *link = AS_KEPT(copy), link = &copy[NEXT];
  }
  memcpy(m->arena, m->spare, sizeof(V) * (size_t)used);
  m->top = m->arena + used;
  forget(m);
}

FN void save(Machine *m, Snapshot *snapshot) {
  tidy(m);
  copy_state(&snapshot->state, &m->s), snapshot->length = m->top - m->arena;
  memcpy(snapshot->lists, m->arena, sizeof(V) * (size_t)snapshot->length);
}

FN void restore(Machine *m, const Snapshot *snapshot) {
  copy_state(&m->s, &snapshot->state), m->top = m->arena + snapshot->length;
  memcpy(m->arena, snapshot->lists, sizeof(V) * (size_t)snapshot->length);
  forget(m);
}

/* Playing */

FN void refuel(Machine *m) {
  require(m, !m->is_stopped);
  m->fuel = FUEL;
  m->inside = m->cascade = m->nesting = m->shelved = m->sorting_the_box = 0;
  m->waiting = m->waiting_before = m->unwound = NULL;
}

/* Until somebody must decide, or the stack is down to `floor`. */
FN void run_stack(Machine *m, const V *floor) {
  for (m->s.moves = 0; !m->s.moves;) {
    for (; m->waiting; m->waiting = LIST(m->waiting[0])) stack_up(m, LIST(m->waiting[1]));
    const V *frame = m->s.stack;
    if (frame == floor) return;
    m->s.stack = LIST(frame[BELOW]);
    if (ROUTINE[frame[ROUTINE_OF]].run(m, frame + POINT)) stack_up(m, m->unwound);
    m->unwound = NULL;
  }
}

/* A game that runs out is won on score. */
FN void end_on_score(Machine *m) {
  V players = players_in(m, ((V)2 << m->s.players) - 1), scores = new_list(m, SEATS);
  EACH(player, players) push(scores, score(m, 0, *player));
  end_game(m, HAS_SCORE ? top(m, players, scores, 1) : EMPTY, 0);
}

FN __attribute__((noinline)) void play_on(Machine *m) {
  jmp_buf here;
  m->on_end = &here;
  if (setjmp(here)) {
    m->s.stack = NULL, m->s.moves = 0;
    return;
  }
  run_stack(m, NULL);
  if (!m->s.stack) end_on_score(m);
}

FN void play(Machine *m, V index) {
  refuel(m);
  if (m->top - m->arena > UNTIDY || m->memo_top - m->memo_arena > UNTIDY) tidy(m);
  select_move(m, index);
  if (HAS_NAMESAKES && ACTION[m->action].run) prefer_first_namesake(m);
  play_on(m);
}

/* Everything in the box, about to begin the main step, which is the first routine. */
FN void unbox(Machine *m, V seed, V players, const V *given_settings) {
  refuel(m);
  copy_state(&m->s, &m->boxed), m->top = m->arena;
  m->s.seed = seed, m->s.players = (int32_t)players;
  forget(m);
  start_tracks(m, given_settings);
  m->s.stack = reserve(m, VARIABLES + ROUTINE[0].variables);
  memset(m->s.stack, 0, sizeof(V) * (size_t)(VARIABLES + ROUTINE[0].variables));
  m->s.stack[VARIABLES + 1] = 1;
}
