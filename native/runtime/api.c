/* What `engine.py` calls. Each takes numbers in `in`, writes a count and then numbers to `out`,
   which has `room` for so many, and gives false after a fault. */

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

typedef void Call(Machine *m, const V *in, V *out, V room);

FN __attribute__((noinline)) int guarded(Call *call, Machine *m, const V *in, V *out, V room) {
  m->stack_floor = (char *)((uintptr_t)__builtin_frame_address(0) - STACK_BYTES);
  m->is_watched = m->playtest->is_surveying = 0;
  if (setjmp(m->on_fault)) return 0;
  refuel(m);
  call(m, in, out, room);
  return 1;
}

#define API(name) \
  static Call name##_call; \
  EXPORT int ludex_##name(Machine *m, const V *in, V *out, V room) { \
    out[0] = 0; \
    return guarded(name##_call, m, in, out, room); \
  } \
  static void name##_call(Machine *m, const V *in, V *out, V room)

#define GIVE(number) write_value(m, out, room, (V)(number), 0)

EXPORT Machine *ludex_new(void) {
  Machine *m = calloc(1, sizeof *m);
  if (m && !(m->playtest = calloc(1, sizeof *m->playtest))) free(m), m = NULL;
  if (m) m->top = m->arena, m->memo_top = m->memo_arena, outdate(m);
  return m;
}

EXPORT void ludex_free(Machine *m) {
  for (void **block = m->allocations, **next; block; block = next) next = *block, free(block);
  free(m->playtest), free(m);
}

/* From any thread. Whatever the machine is doing faults at its next move. */
EXPORT void ludex_stop(Machine *m) { m->is_stopped = 1; }

API(open_box) { read_box(m, &in); }

/* One game */

API(start) { unbox(m, in[0], in[1], in + 2); }
API(hand_over) { read_position(m, &in); }
API(play) { play_first(m, in[0]); }
API(describe) { write_position(m, out, room, (int)in[0]); }

API(choose) {
  Luck luck = (Luck)in[2];
  Choices choices = in[3] ? (Choices){in[3], in + 4} : (Choices){m->s.moves, NULL};
  GIVE(choose(m, &m->playtest->mind, (int)in[0], choices, in[1], &luck));
}

API(evaluate) { write_value(m, out, room, FORMULA[in[0]](m, 0, 1), (int)in[1]); }

/* As a scenario's `do`. */
API(perform) {
  jmp_buf here;
  m->on_end = &here;
  if (setjmp(here)) {
    m->s.stack = NULL, m->s.moves = 0;
    return;
  }
  const V *floor = m->s.stack;
  run_inside(m, ROUTINE[in[0]].run, (V[]){0, 0, 1});
  run_stack(m, floor);
}

/* Play-tests */

API(plan) { read_plan(m, &in); }

API(seeds) {
  for (V number = in[0]; number < in[1]; number++) GIVE(seed_of(m, number));
}

/* What a random game shows of each component; nothing if it is stuck. */
API(observe) {
  m->playtest->is_surveying = 1;
  if (ending_after(m, play_course(m, UNSET, in[0], m->playtest->limit)).is_stuck) return;
  for (const Seen *seen = m->playtest->seen; seen < m->playtest->seen + COMPONENTS; seen++)
    GIVE(seen->offered), GIVE(seen->taken), GIVE(seen->chances), GIVE(seen->gifts), GIVE(seen->dealt);
}

/* The takings that random games show, as actions, positions and kinds. */
API(takings) {
  Playtest *p = m->playtest;
  EACH(seed, AS_LIST(in)) {
    Ending ending = ending_after(m, play_course(m, UNSET, *seed, p->limit));
    if (ending.is_stuck) continue;
    go_back_to(m, *seed, 1);
    for (V moment = 1; moment <= ending.decisions; moment++) try_takings(m), play(m, p->moves[moment]);
  }
  for (int action = 0; action < ACTIONS; action++)
    for (int position = 0; position < ARGUMENTS; position++)
      for (int kind = 0; kind < WORDS; kind++)
        if (p->takes[action][position][kind]) GIVE(action), GIVE(position), GIVE(kind);
}

/* Plays games from the number `in[0]` on, with the list of seeds that follows, until one faults or
   half the room is used. `out` has what those before it came to. */
API(trials) {
  enum { DEALS = 1, FINISHED, GAMES, DECISIONS, PAIR_NUMBERS, OFFERED, TAKEN = OFFERED + COMPONENTS, ROWS = TAKEN + COMPONENTS };
  Playtest *p = m->playtest;
  V count = in[1], width = 6 + 2 * p->players + SETTINGS, *pairs = out + ROWS + count * width;
  memset(out, 0, sizeof(V) * ROWS);
  Output made = {0, 0, out + ROWS, pairs, out + room};
  for (V n = 0; n < count && made.differences - pairs < made.end - made.differences; n++) {
    int has_ended = play_trial(m, in[0] + n, in[2 + n], &made);
    for (V each = 0; has_ended && each < COMPONENTS; each++)
      out[OFFERED + each] += p->seen[each].offered, out[TAKEN + each] += p->seen[each].taken;
    out[DEALS]++, out[FINISHED] += has_ended, out[GAMES] = made.games, out[DECISIONS] = made.decisions;
    out[PAIR_NUMBERS] = made.differences - pairs;
  }
}
