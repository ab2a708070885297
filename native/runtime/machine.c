/* The state of a game, and the machine that plays on it. The sizes come from the rules. */

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define FN static __attribute__((unused))
#define INLINE static inline __attribute__((unused, always_inline))
/* C has no empty arrays. */
#define SOME(count) ((count) ? (count) : 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Every value of the language is one of these, and 0 is the blank of each type but lists.
   A list is the address of its length, which its items follow. */
typedef int64_t V;
typedef uint16_t Id;

#define LIST(list) ((V *)(intptr_t)(list))
#define LENGTH(list) (LIST(list)[0])
#define ITEMS(list) (LIST(list) + 1)
#define AS_LIST(address) ((V)(intptr_t)(address))
#define EACH(item, list) \
  for (const V *item = ITEMS(list), *item##_end = item + LENGTH(list); item < item##_end; item++)

static const V no_items[1] = {0};
#define EMPTY AS_LIST(no_items)

/* What a variable holds, for whatever must look inside it: how deep its lists are, and what
   is at the bottom of them. */
typedef uint8_t Sort;
enum { NUMBERS, PIECES_HELD, STRINGS, CELLS };
#define DEPTH(sort) ((sort) >> 2)
#define BOTTOM(sort) ((sort) & 3)
#define INNER(sort) ((Sort)((sort) - 4))

enum { BOX = 0, ARENA = 1 << 19, KEPT = 1 << 17, UNTIDY = 4000, SHELF = 160, STACK_BYTES = 300000 };
#define UNSET INT64_MIN

typedef struct Machine Machine;
/* A step, an action, or the effects of a rule. `in` is its resume point (0 to start it), then its
   variables. It gives true if it had to stop, having left its frame with `suspend`. */
typedef int Routine(Machine *m, const V *in);
typedef V Formula(Machine *m, V self, V owner);
typedef void Listener(Machine *m, V self, V owner, const V *details);

typedef enum { PILE, TABLEAU, HEXES, CARRIED } Shape;
typedef enum { SEEN_BY_ALL, SEEN_BY_OWNER, SEEN_BY_NOBODY } Visibility;

typedef struct {
  Shape shape;
  Visibility seen_by;
  /* `name` is the number of the first zone of its name; `map` says which is its, if it has one. */
  int name, owner, in_play, is_box, start, capacity, map;
  Formula *plan;
} Zone;

typedef struct {
  /* A trigger, a `per`, or what follows a modifier; and the same run backwards. */
  Listener *hear, *undo;
  /* Gives UNSET if it does not apply. */
  V (*adjust)(Machine *m, V self, V owner, const V *details, V amount, V cause);
  void (*offer)(Machine *m, V self, V owner);
  /* `personal`: it acts only for its owner. `is_passing`: it has no part in taking back. */
  uint8_t personal, phase, hears_shortfall, is_per, is_passing;
  /* It does nothing about a piece that its own does not touch. */
  uint8_t only_near;
  /* If not 0, it does nothing about a piece that has none of these tags. */
  uint64_t only_about;
} Rule;

/* Where the rules in force under one key are listed. */
typedef struct { int start, capacity; } Key;
typedef struct { Id rule, piece; } InForce;
typedef struct { int32_t run; Id rule, piece, player, period; } Use;

typedef struct {
  Id zone, component;
  /* In a tableau, from 1. */
  Id place;
  uint8_t owner;
  /* Whether it differs at all from a piece as it was printed, in the box. */
  uint8_t touched;
  int32_t arrival;
  /* One more than the event that `repeat` repeats, and than the zone that it was put in. */
  Id arrived_by, put_in;
  /* A bit for each player. */
  uint16_t shown;
  /* In a tableau it is the place that lies face down. */
  uint8_t is_carried, is_face_down;
} Placement;

/* Where in a zone a piece is to go: to a place, or if it is carried, onto a place or a piece. */
#define NO_PLACE UNSET
typedef struct { V place; Id carrier; uint8_t is_cell, is_carried, is_under; } Spot;

/* A hex zone, a column in each word: cell (q, r) is bit r + 32 of word q + 32. */
typedef struct { uint64_t occupied[64], closed[64], frontier[64]; int low, high, large; } Map;

typedef struct {
  V seed, rolls, winners, ending;
  int32_t players, arrivals, is_staged, uses, has_deals, carried_count;
  /* The innermost frame; and the legal moves: who is to decide, their groups, and how many. */
  V *stack;
  V player, groups, moves;
  V settings[SOME(SETTINGS)];
  V tracks[SOME(TRACKS)][SEATS];
  int32_t runs[PERIODS], shuffles[ZONES];
  Id count[ZONES], grid[ZONES], owned[SEATS], in_force[KEYS];
  /* By the number of a zone's name. */
  V deals[ZONES];
  /* `ROLL_TYPES` numbers for each roll that a scenario has fixed, and how many are behind us. */
  V fixed_rolls, fixed_taken;
  Use used[SOME(USES)];
  /* Two states of one version agree in all that follows, and in what is remembered of them. */
  V version;
  Placement pieces[PIECES];
  V counters[SOME(COUNTERS)][PIECES];
  uint64_t tags[RETAGGED][TAG_WORDS];
  V cells[SOME(CELL_HOLDERS)];
  Spot rests[CARRIABLE];
  Id carried[CARRIABLE];
  uint8_t face_down[SOME(TABLEAU_SLOTS)];
  InForce rules[SOME(RULES_IN_FORCE)];
  /* Past the slots of the tableaux, only what is in use is kept up: see `copy_state`. */
  Id slots[SLOTS];
  Id own[SEATS][SOME(OWNED)];
  Map maps[SOME(MAPS)];
} State;

/* A game to come back to, with the lists that it holds. */
typedef struct { State state; V length; V lists[KEPT]; } Snapshot;

/* A piece at the middle of a map, turned each way: the cells that it covers, and those in which
   another would touch it. None of them is farther out than `span`. */
typedef struct { V bodies[6], reaches[6], span; } Turnings;

typedef struct {
  V name, kind, first, copies, sample, printed_copies, back, hash;
  /* What `fits` gives if its `needs` is no formula; and the next component of its name. */
  V needs, needs_formula, only_if, namesake;
  /* Pairs of a key and a rule: those in force while it is in play, and those about itself. */
  V in_force, about_itself;
  /* The arrival event that `repeat` takes if none has told of it, plus one. */
  V likely_arrival;
  V covers, notches, raises, lowers;
  const Turnings *turnings;
} Component;

/* `covers` has so many indices for each place, of those that lie on it. The spare ones are 0. */
enum { MOST_COVERS = 3 };
typedef struct { V places, plan, *rows, *columns, *covers; } Grid;

/* All that is printed. It is given when a machine is made, so changing it compiles nothing. */
typedef struct {
  Component components[COMPONENTS];
  V fields[SOME(FIELDS)][COMPONENTS], counters[SOME(COUNTERS)][COMPONENTS];
  Id formulas[SOME(FIELDS)][COMPONENTS];
  uint64_t tags[COMPONENTS][TAG_WORDS], keys[PIECES], place_keys[256];
  Id printed[PIECES];
  /* `named` gives the first component of each name. `labels` are the bytes that name each zone. */
  V named, conditional, game_rules, tags_in_order, pieces_by_key, labels, holds, copy_numbers;
} Box;

/* A value as it was at one `version`. A list of a zone's says which zone, and for which piece. */
typedef struct { V version, value, zone, piece; } Memo;

typedef struct Playtest Playtest;
typedef struct Expert Expert;

struct Machine {
  State s;
  V *top;
  V fuel;
  int inside, cascade, nesting, shelved, sorting_the_box, is_watched;
  V last_version;
  Memo memos[SOME(MEMOS)][SEATS], spaces, uncovered;
  V *memo_top;
  /* The frames left by the routines that are stopping, and the stacks of rules that must wait. */
  V *unwound, *waiting, *waiting_before;
  /* Counts the lists that were put where they outlast the rule that made them. */
  V stored;
  /* While a piece is taken back: the track to undo, or 0 for all. */
  V undoes;
  /* Counts the times that a formula has looked at a cell, and not just handed it on. */
  V looks;
  /* The move that is being made, and how far the listing of moves has got. */
  V action, piece, arguments[ARGUMENTS], *last_group;
  /* `on_slip` is set while a bot only asks what a move or a formula would come to. */
  jmp_buf *on_end, *on_slip, on_fault;
  char *stack_floor;
  volatile int is_stopped;
  Box box;
  State boxed;
  Grid grids[256];
  int grid_count;
  void *allocations;
  Playtest *playtest;
  /* NULL until it has been taught. */
  Expert *expert;
  State shelf[SHELF];
  V arena[ARENA], memo_arena[KEPT], spare[KEPT];
};

/* A number that the expert looks at: a track, a count, a part of the estimate. */
typedef struct { Formula *read; int is_personal; } Reading;

/* The compiled rules define these. */
static const Zone ZONE[ZONES];
static const Key KEY[KEYS];
static const Reading READING[SOME(READINGS)];
static const Rule RULE[RULES];
static Formula *const FORMULA[FORMULAS];

#define PLACED(piece) (m->s.pieces[piece])
#define COMPONENT(piece) (m->box.components[PLACED(piece).component])
#define TAGS(piece) (RETAGGED > 1 ? m->s.tags[(piece) % RETAGGED] : m->box.tags[PLACED(piece).component])

/* Gives the game up, whatever the reason. The interpreter will play it, and word any error. */
FN __attribute__((noreturn, cold, noinline)) void fault(Machine *m) {
  if (m->fuel < 0 || m->is_stopped) m->on_slip = NULL;
  longjmp(*(m->on_slip ? m->on_slip : &m->on_fault), 1);
}

INLINE void require(Machine *m, int condition) {
  if (UNLIKELY(!condition)) fault(m);
}

INLINE void spend(Machine *m, V work) { require(m, (m->fuel -= work) >= 0); }

/* At the start of whatever may lead back to itself, or stand in a long chain. */
INLINE void enter(Machine *m, V work) {
  spend(m, work);
  require(m, (char *)__builtin_frame_address(0) > m->stack_floor);
}

INLINE V within(Machine *m, V limit, V number) {
  require(m, number >= -limit && number <= limit);
  return number;
}

/* No value is past MOST_SUM, so two can be added without overflow. */
INLINE V add(Machine *m, V a, V b) { return within(m, MOST_SUM, a + b); }

INLINE V multiply(Machine *m, V limit, V a, V b) {
  V product;
  require(m, !__builtin_mul_overflow(a, b, &product));
  return within(m, limit, product);
}

INLINE V divide(Machine *m, V a, V b) {
  require(m, b != 0);
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

INLINE V remainder_of(Machine *m, V a, V b) { return a - b * divide(m, a, b); }
INLINE V least(V a, V b) { return a < b ? a : b; }
INLINE V greatest(V a, V b) { return a > b ? a : b; }

/* After any change to the pieces or the rules in force. */
INLINE void outdate(Machine *m) { m->s.version = ++m->last_version; }

/* Most of a state is room that its game has not used. An empty map is cleared before it is read. */
FN void copy_state(State *to, const State *from) {
  if (to->version == from->version) {
    memcpy(to, from, offsetof(State, version));
    return;
  }
  memcpy(to, from, offsetof(State, slots) + sizeof(Id) * TABLEAU_SLOTS);
  for (int seat = 0; seat < SEATS; seat++)
    if (from->owned[seat]) memcpy(to->own[seat], from->own[seat], sizeof(Id) * from->owned[seat]);
  for (const Zone *zone = ZONE; zone < ZONE + ZONES; zone++) {
    size_t count = from->count[zone - ZONE];
    if (!count || zone->shape == TABLEAU) continue;
    memcpy(to->slots + zone->start, from->slots + zone->start, sizeof(Id) * count);
    if (zone->shape == HEXES) to->maps[zone->map] = from->maps[zone->map];
  }
}

/* Memory that lasts as long as the machine. */
FN void *allocate(Machine *m, size_t bytes) {
  void **block = calloc(1, 2 * sizeof(V) + bytes);
  require(m, block != NULL);
  block[0] = m->allocations;
  m->allocations = block;
  return (V *)block + 2;
}

/* A formula that is printed on a piece. */
FN V work_out(Machine *m, V formula, V self, V owner) {
  require(m, ++m->nesting <= MOST_NESTING);
  V value = FORMULA[formula](m, self, owner);
  m->nesting--;
  return value;
}
