/* Hex zones. A game that strays 30 cells from the middle is left to the interpreter. */

/* A cell is packed so that cells sort as their numbers do; 0 is no cell. */
enum { BIAS = 1 << 19, MIDDLE = 32, REACH = 30 };

INLINE V cell_at(V q, V r) { return (q + BIAS) << 42 | (r + BIAS) << 22 | 1; }
INLINE V turned_at(V q, V r, V turns) { return (cell_at(q, r) | (turns + BIAS) << 2) + 1; }
INLINE V q_of(V cell) { return cell ? (cell >> 42) - BIAS : 0; }
INLINE V r_of(V cell) { return cell ? (cell >> 22 & 0xfffff) - BIAS : 0; }
INLINE V turns_of(V cell) { return cell & 2 ? (cell >> 2 & 0xfffff) - BIAS : 0; }
INLINE V coordinate(Machine *m, V number) { return within(m, BIAS / 2, number); }

static const int DQ[6] = {1, 0, -1, -1, 0, 1}, DR[6] = {0, 1, 1, 0, -1, -1};

#define MAP(zone) (&m->s.maps[ZONE[zone].map])
#define SLOTS_OF(zone) (m->s.slots + ZONE[zone].start)
#define CELL(piece) (m->s.cells[MAPS ? (piece) : 0])
#define PRINTED(piece) (m->box.components[m->box.printed[piece]])
#define IS_LARGE(piece) (LARGE_PIECES && LENGTH(PRINTED(piece).covers))

INLINE V distance(V a, V b) {
  V dq = q_of(a) - q_of(b), dr = r_of(a) - r_of(b);
  return a && b ? greatest(greatest(llabs(dq), llabs(dr)), llabs(dq + dr)) : 0;
}

INLINE int is_near(V cell) { return llabs(q_of(cell)) <= REACH && llabs(r_of(cell)) <= REACH; }
INLINE uint64_t bit_of(V cell) { return (uint64_t)1 << (r_of(cell) + MIDDLE); }
#define COLUMN(board, cell) (board)[q_of(cell) + MIDDLE]

INLINE V step_towards(int way) { return cell_at(DQ[way], DR[way]) - cell_at(0, 0); }

/* The offsets are all near, so packed cells can be added as they are. */
FN V turned(Machine *m, V offsets, int way) {
  V cells = new_list(m, LENGTH(offsets)), along = step_towards(way), across = step_towards((way + 1) % 6);
  EACH(offset, offsets) push(cells, cell_at(0, 0) + q_of(*offset) * along + r_of(*offset) * across);
  return cells;
}

FN V edge_of(Machine *m, V body) {
  V edge = new_list(m, 6 * LENGTH(body));
  EACH(inner, body) for (int way = 0; way < 6; way++) {
    V cell = *inner + step_towards(way);
    push_if(edge, cell, !place_in(m, cell, body, 0) && !place_in(m, cell, edge, 0));
  }
  return edge;
}

FN Turnings *turnings_of(Machine *m, V covers, V notches) {
  Turnings *shape = allocate(m, sizeof *shape);
  V *mark = m->top, hex[] = {1, cell_at(0, 0)};
  for (int way = 0; way < 6; way++) {
    V body = shape->bodies[way] = lasting(m, turned(m, LENGTH(covers) ? covers : AS_LIST(hex), way), 1);
    V reach = LENGTH(notches) ? turned(m, notches, way) : edge_of(m, body);
    shape->reaches[way] = lasting(m, reach, 1);
    EACH(cell, body) shape->span = greatest(shape->span, 1 + distance(*cell, hex[1]));
    EACH(cell, reach) shape->span = greatest(shape->span, distance(*cell, hex[1]));
  }
  m->top = mark;
  return shape;
}

INLINE int way_of(V place) { return (int)((turns_of(place) + 6 * BIAS) % 6); }
INLINE V shift_to(V place) { return cell_at(q_of(place), r_of(place)) - cell_at(0, 0); }

FN V shifted(Machine *m, const V *turnings, V place) {
  V cells = list_of(m, LENGTH(turnings[way_of(place)]), ITEMS(turnings[way_of(place)]));
  for (V n = 0; n < LENGTH(cells); n++) ITEMS(cells)[n] += shift_to(place);
  return cells;
}

INLINE V body_of(Machine *m, V piece, V place) { return shifted(m, PRINTED(piece).turnings->bodies, place); }
INLINE V reach_of(Machine *m, V piece, V place) { return shifted(m, PRINTED(piece).turnings->reaches, place); }

FN int reaches(Machine *m, V piece, V other) {
  V reach = PRINTED(piece).turnings->reaches[way_of(CELL(piece))], body = PRINTED(other).turnings->bodies[way_of(CELL(other))];
  V apart = shift_to(CELL(other)) - shift_to(CELL(piece)), found = 0;
  spend(m, LENGTH(body) * LENGTH(reach));
  EACH(cell, body) EACH(touched, reach) found |= *cell + apart == *touched;
  return (int)found;
}

/* Both lie on one map. */
INLINE int hexes_touch(Machine *m, V a, V b) {
  if (IS_LARGE(a) || IS_LARGE(b)) return a != b && reaches(m, a, b) && reaches(m, b, a);
  V apart = llabs((CELL(a) >> 22) - (CELL(b) >> 22));
  return (apart == 1) | (apart == 1 << 20) | (apart == (1 << 20) - 1);
}

FN void clear_map(Machine *m, V zone, V blocked) {
  Map *map = MAP(zone);
  spend(m, LENGTH(blocked));
  memset(map, 0, sizeof *map);
  map->low = 63;
  EACH(cell, blocked) {
    int is_plain = (*cell & 3) == 1 && llabs(q_of(*cell)) < MIDDLE && llabs(r_of(*cell)) < MIDDLE;
    if (is_plain) COLUMN(map->closed, *cell) |= bit_of(*cell);
  }
}

INLINE void widen(Map *map, V column) {
  map->low = (int)least(map->low, column), map->high = (int)greatest(map->high, column);
}

/* Gives false, and changes nothing, if a cell is blocked or taken. */
FN int occupy(Machine *m, V zone, V piece, V place) {
  Map *map = MAP(zone);
  require(m, is_near(place));
  if (!IS_LARGE(piece)) {
    V q = q_of(place) + MIDDLE;
    uint64_t bit = bit_of(place);
    if (map->closed[q] & bit) return 0;
    map->occupied[q] |= bit, map->closed[q] |= bit;
    map->frontier[q - 1] |= (bit | bit << 1) & ~map->closed[q - 1];
    map->frontier[q] = (map->frontier[q] | bit << 1 | bit >> 1) & ~map->closed[q];
    map->frontier[q + 1] |= (bit | bit >> 1) & ~map->closed[q + 1];
    widen(map, q - 1), widen(map, q + 1);
    return 1;
  }
  V body = body_of(m, piece, place), reach = reach_of(m, piece, place);
  EACH(cell, body) {
    require(m, is_near(*cell));
    if (COLUMN(map->closed, *cell) & bit_of(*cell)) return 0;
  }
  EACH(cell, body) {
    COLUMN(map->occupied, *cell) |= bit_of(*cell), COLUMN(map->closed, *cell) |= bit_of(*cell);
    COLUMN(map->frontier, *cell) &= ~bit_of(*cell);
    widen(map, q_of(*cell) + MIDDLE);
  }
  EACH(cell, reach) {
    require(m, is_near(*cell));
    COLUMN(map->frontier, *cell) |= bit_of(*cell) & ~COLUMN(map->closed, *cell);
    widen(map, q_of(*cell) + MIDDLE);
  }
  map->large++;
  return 1;
}

/* After a piece has left. */
FN void redraw_map(Machine *m, V zone) {
  Map *map = MAP(zone);
  spend(m, 64 + m->s.count[zone]);
  for (int q = map->low; q <= map->high; q++) {
    map->closed[q] &= ~map->occupied[q];
    map->occupied[q] = map->frontier[q] = 0;
  }
  map->large = 0;
  for (int n = 0; n < m->s.count[zone]; n++) occupy(m, zone, SLOTS_OF(zone)[n], CELL(SLOTS_OF(zone)[n]));
}

/* The piece that covers a cell, or else the one that was put down at that place. */
FN V piece_on_map(Machine *m, V zone, V place) {
  V put_there = 0;
  spend(m, m->s.count[zone]);
  for (int n = 0; n < m->s.count[zone] && place; n++) {
    V piece = SLOTS_OF(zone)[n], *mark = m->top;
    int covers = place_in(m, place, body_of(m, piece, CELL(piece)), 0) != 0;
    m->top = mark;
    if (covers) return piece;
    if (CELL(piece) == place && (!put_there || !IS_LARGE(piece))) put_there = piece;
  }
  return put_there;
}

/* For each column, the places at which some offset would fall on a cell of the board. */
INLINE void mark_places(uint64_t *places, const uint64_t *board, V offsets, V low, V high) {
  EACH(offset, offsets) {
    V dq = q_of(*offset), dr = r_of(*offset);
    /* There is room on both sides, so no bit that matters comes round. */
    for (V q = low; q <= high; q++) places[q] |= rotated(board[q + dq], (int)dr & 63);
  }
}

/* A large piece fills no other's notch, and has no other large one in its own. */
FN V sites(Machine *m, V zone, V piece) {
  Map *map = MAP(zone);
  uint64_t closed[64], large[64] = {0}, fitting[6][64] = {{0}}, rows = 0;
  memcpy(closed, map->closed, sizeof closed);
  for (int n = 0; n < m->s.count[zone] && map->large; n++) {
    V other = SLOTS_OF(zone)[n];
    if (!IS_LARGE(other)) continue;
    V body = body_of(m, other, CELL(other));
    V notches = LENGTH(PRINTED(other).notches) ? reach_of(m, other, CELL(other)) : EMPTY;
    EACH(cell, body) COLUMN(large, *cell) |= bit_of(*cell);
    EACH(cell, notches) COLUMN(closed, *cell) |= bit_of(*cell);
  }
  for (int q = map->low; q <= map->high; q++) rows |= map->occupied[q];
  V span = PRINTED(piece).turnings->span, low = map->low - span, high = map->high + span;
  require(m, low >= span && high + span < 64);
  require(m, __builtin_ctzll(rows) > 2 * span && __builtin_clzll(rows) > 2 * span);
  for (int turns = 0; turns < 6; turns++) {
    V body = PRINTED(piece).turnings->bodies[turns], reach = PRINTED(piece).turnings->reaches[turns];
    uint64_t barred[64] = {0}, *fits = fitting[turns];
    V first = low, last = high;
    spend(m, 64 * (LENGTH(body) + LENGTH(reach)));
    mark_places(fits, map->occupied, reach, low, high);
    while (first < last && !fits[first]) first++;
    while (first < last && !fits[last]) last--;
    mark_places(barred, closed, body, first, last);
    if (map->large && LENGTH(PRINTED(piece).notches)) mark_places(barred, large, reach, first, last);
    for (V q = first; q <= last; q++) fits[q] &= ~barred[q];
  }
  V found = new_list(m, 6 * 64 * 64), *next = ITEMS(found);
  for (V q = low; q <= high; q++) {
    uint64_t any = 0;
    for (int turns = 0; turns < 6; turns++) any |= fitting[turns][q];
    for (; any; any &= any - 1) {
      int r = __builtin_ctzll(any);
      for (int turns = 0; turns < 6; turns++)
        *next = turned_at(q - MIDDLE, r - MIDDLE, turns), next += fitting[turns][q] >> r & 1;
    }
  }
  return ending_at(m, found, next);
}

INLINE int have_one_shape(Machine *m, V a, V b) {
  if (!IS_LARGE(a) || !IS_LARGE(b)) return !IS_LARGE(a) && !IS_LARGE(b);
  return lists_are_equal(m, PRINTED(a).covers, PRINTED(b).covers, 1) &&
         lists_are_equal(m, PRINTED(a).notches, PRINTED(b).notches, 1);
}

FN V spaces_on_map(Machine *m, V zone, V piece) {
  if (!m->s.count[zone]) {
    V middle = IS_LARGE(piece) ? turned_at(0, 0, 0) : cell_at(0, 0);
    return list_of(m, 1, &middle);
  }
  if (IS_LARGE(piece)) return sites(m, zone, piece);
  Map *map = MAP(zone);
  V found = new_list(m, 64 * 64), *next = ITEMS(found);
  for (int q = map->low; q <= map->high; q++)
    for (uint64_t free = map->frontier[q]; free; free &= free - 1)
      *next++ = cell_at(q - MIDDLE, __builtin_ctzll(free) - MIDDLE);
  spend(m, 64 + next - ITEMS(found));
  return ending_at(m, found, next);
}
