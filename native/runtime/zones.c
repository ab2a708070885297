/* Zones of every shape. A pile and a map list their pieces; a tableau has a slot for each place. */

#define REST(piece) (m->s.rests[CARRIABLE > 1 ? (piece) : 0])
#define GRID(zone) (&m->grids[m->s.grid[zone]])
#define FACE_DOWN(zone, place) (m->s.face_down[ZONE[zone].start + (place) - 1])

/* The number of the grid for these rows of columns. Each is worked out once. */
FN Id grid_for(Machine *m, V plan) {
  for (int n = 0; n < m->grid_count; n++)
    if (lists_are_equal(m, m->grids[n].plan, plan, 2)) return (Id)n;
  V columns = concatenated(m, plan), places = LENGTH(columns), row = 0;
  require(m, m->grid_count < 256 && places <= MOST_PLACES);
  spend(m, places * places);
  Grid grid = {.places = places, .plan = lasting(m, plan, 2), .columns = ITEMS(lasting(m, columns, 1))};
  V *next = grid.rows = allocate(m, sizeof(V) * (size_t)((1 + MOST_COVERS) * places));
  grid.covers = grid.rows + places;
  EACH(line, plan) {
    row++;
    for (V n = 0; n < LENGTH(*line); n++) *next++ = row;
  }
  for (V place = 0; place < places; place++)
    for (V other = place, covers = 0; other < places; other++)
      if (grid.rows[other] == grid.rows[place] + 1 && llabs(grid.columns[other] - grid.columns[place]) <= 1) {
        require(m, covers < MOST_COVERS);
        grid.covers[MOST_COVERS * place + covers++] = other;
      }
  m->grids[m->grid_count] = grid;
  return (Id)m->grid_count++;
}

FN V one_row(Machine *m, V size) {
  V columns = new_list(m, greatest(0, within(m, MOST_PLACES, greatest(0, size))));
  for (V n = 0; n < size; n++) push(columns, 2 * n);
  return list_of(m, 1, &columns);
}

FN void take_shape(Machine *m, V zone, V plan) {
  if (ZONE[zone].shape == HEXES) {
    clear_map(m, zone, plan);
    return;
  }
  m->s.grid[zone] = grid_for(m, plan);
  require(m, GRID(zone)->places <= ZONE[zone].capacity);
  memset(&FACE_DOWN(zone, 1), 0, (size_t)GRID(zone)->places);
}

/* An empty zone reads its plan afresh. */
INLINE void shape_up(Machine *m, V zone) {
  if (ZONE[zone].shape != PILE && !m->s.count[zone])
    take_shape(m, zone, ZONE[zone].plan ? ZONE[zone].plan(m, 0, ZONE[zone].owner) : EMPTY);
}

/* How many slots must be gone through to meet all of its pieces. */
INLINE V extent(Machine *m, V zone) {
  return ZONE[zone].shape == TABLEAU && m->s.count[zone] ? GRID(zone)->places : m->s.count[zone];
}

/* Of any zone but the box itself. */
FN V pieces_in(Machine *m, V zone) {
  V length = extent(m, zone), list = new_list(m, length), *next = ITEMS(list);
  const Id *slots = SLOTS_OF(zone);
  spend(m, length);
  for (V n = 0; n < length; n++) *next = slots[n], next += slots[n] != 0;
  return ending_at(m, list, next);
}

FN V piece_at(Machine *m, V zone, V place, int is_cell) {
  shape_up(m, zone);
  if (ZONE[zone].shape == HEXES) return is_cell ? piece_on_map(m, zone, place) : 0;
  return !is_cell && place > 0 && place <= extent(m, zone) ? SLOTS_OF(zone)[place - 1] : 0;
}

FN V index_in_zone(Machine *m, V piece) {
  const Id *slots = SLOTS_OF(PLACED(piece).zone);
  V n = 0;
  while (slots[n] != piece) n++;
  spend(m, n / 16);
  return n;
}

INLINE int lies_in(Machine *m, V piece, Shape shape) {
  return shape == (CARRIABLE > 1 && PLACED(piece).is_carried ? CARRIED : ZONE[PLACED(piece).zone].shape);
}

/* Its cell or its numbered place; 0 if it has the other. A carried piece is where its carrier is. */
INLINE V place_of(Machine *m, V piece, int as_cell) {
  for (; lies_in(m, piece, CARRIED); spend(m, 1), piece = REST(piece).carrier)
    if (!REST(piece).carrier) return REST(piece).is_cell == as_cell ? REST(piece).place : 0;
  if (as_cell) return lies_in(m, piece, HEXES) ? CELL(piece) : 0;
  if (lies_in(m, piece, PILE)) return PLACED(piece).zone == BOX ? 0 : index_in_zone(m, piece) + 1;
  return lies_in(m, piece, TABLEAU) ? PLACED(piece).place : 0;
}

FN int has_place(Machine *m, V zone, V place, int is_cell) {
  shape_up(m, zone);
  if (!is_cell) return ZONE[zone].shape == TABLEAU && place > 0 && place <= GRID(zone)->places;
  if (ZONE[zone].shape != HEXES || (place & 3) != 1 || !is_near(place)) return 0;
  return !(COLUMN(MAP(zone)->closed, place) & ~COLUMN(MAP(zone)->occupied, place) & bit_of(place));
}

INLINE V row_of(Machine *m, V piece) {
  return lies_in(m, piece, TABLEAU) ? GRID(PLACED(piece).zone)->rows[PLACED(piece).place - 1] : 0;
}

INLINE V column_of(Machine *m, V piece) {
  return lies_in(m, piece, TABLEAU) ? GRID(PLACED(piece).zone)->columns[PLACED(piece).place - 1] : 0;
}

INLINE int is_face_down(Machine *m, V piece) {
  Placement *now = &PLACED(piece);
  return lies_in(m, piece, TABLEAU) ? FACE_DOWN(now->zone, now->place) : now->is_face_down;
}

FN int sees(Machine *m, V player, V piece) {
  const Zone *zone = &ZONE[PLACED(piece).zone];
  if (PLACED(piece).shown >> player & 1) return 1;
  if (zone->seen_by == SEEN_BY_ALL) return !is_face_down(m, piece);
  return zone->seen_by == SEEN_BY_OWNER && zone->owner == player;
}

FN void show_to(Machine *m, V piece, V player) {
  if (piece && player && !sees(m, player, piece)) PLACED(piece).shown |= (uint16_t)(1 << player), outdate(m);
}

FN void show_all_to(Machine *m, V pieces, V players) {
  spend(m, LENGTH(pieces) * LENGTH(players));
  EACH(piece, pieces) EACH(player, players) show_to(m, *piece, *player);
}

FN void turn(Machine *m, V piece, int face_down) {
  Placement *now = &PLACED(piece);
  if (now->zone == BOX) return;
  *(lies_in(m, piece, TABLEAU) ? &FACE_DOWN(now->zone, now->place) : &now->is_face_down) = (uint8_t)face_down;
  if (face_down) now->shown = 0;
  outdate(m);
  if (face_down || ZONE[now->zone].seen_by == SEEN_BY_ALL) return;
  for (V player = 1; player <= m->s.players; player++) show_to(m, piece, player);
}

FN void turn_all(Machine *m, V pieces, int face_down) {
  spend(m, LENGTH(pieces));
  EACH(piece, pieces) turn(m, *piece, face_down);
}

FN V gaps(Machine *m, V zone) {
  shape_up(m, zone);
  V places = ZONE[zone].shape == TABLEAU ? GRID(zone)->places : 0, list = new_list(m, places);
  spend(m, places);
  for (V n = 0; n < places; n++) push_if(list, n + 1, !SLOTS_OF(zone)[n]);
  return list;
}

FN V uncovered(Machine *m, V zone) {
  shape_up(m, zone);
  if (ZONE[zone].shape != TABLEAU)
    return ZONE[zone].shape == HEXES ? pieces_in(m, zone) : first_few(m, pieces_in(m, zone), 1);
  if (m->uncovered.version == m->s.version && m->uncovered.zone == zone) return m->uncovered.value;
  const Grid *grid = GRID(zone);
  const Id *slots = SLOTS_OF(zone);
  V list = new_list(m, grid->places), *next = ITEMS(list);
  spend(m, 4 * grid->places);
  for (V n = 0; n < grid->places; n++) {
    const V *covers = grid->covers + MOST_COVERS * n;
    int is_free = slots[n] != 0;
    for (int each = 0; each < MOST_COVERS; each++) is_free &= !covers[each] | !slots[covers[each]];
    *next = slots[n], next += is_free;
  }
  return noted(m, &m->uncovered, zone, 0, ending_at(m, list, next));
}

FN V spaces(Machine *m, V zone, V piece) {
  shape_up(m, zone);
  if (ZONE[zone].shape != HEXES) return EMPTY;
  Memo *memo = &m->spaces;
  if (memo->version == m->s.version && memo->zone == zone && have_one_shape(m, memo->piece, piece)) return memo->value;
  return noted(m, memo, zone, piece, spaces_on_map(m, zone, piece));
}

INLINE int touches(Machine *m, V a, V b) {
  if (PLACED(a).zone != PLACED(b).zone || lies_in(m, a, PILE)) return 0;
  if (lies_in(m, a, CARRIED) || lies_in(m, b, CARRIED)) return 0;
  if (lies_in(m, a, HEXES)) return hexes_touch(m, a, b);
  return abs(PLACED(a).place - PLACED(b).place) == 1 && row_of(m, a) == row_of(m, b);
}

FN V neighbours(Machine *m, V piece) {
  V zone = PLACED(piece).zone, length = lies_in(m, piece, PILE) ? 0 : extent(m, zone);
  V list = new_list(m, length), *next = ITEMS(list);
  const Id *slots = SLOTS_OF(zone);
  spend(m, length);
  if (lies_in(m, piece, HEXES))
    for (V n = 0; n < length; n++) *next = slots[n], next += hexes_touch(m, piece, slots[n]);
  else
    for (V n = 0; n < length; n++) *next = slots[n], next += touches(m, piece, slots[n]);
  return ending_at(m, list, next);
}

FN V beside(Machine *m, V piece) {
  return lies_in(m, piece, HEXES) ? reach_of(m, piece, CELL(piece)) : EMPTY;
}

FN V groups(Machine *m, V pieces) {
  uint8_t *is_left = flags(m, PIECES);
  spend(m, LENGTH(pieces) + PIECES / 16);
  EACH(piece, pieces) is_left[*piece] = 1;
  V found = new_list(m, LENGTH(pieces));
  EACH(piece, pieces) {
    if (!is_left[*piece]) continue;
    V group = new_list(m, LENGTH(pieces));
    push(found, group), push(group, *piece);
    is_left[*piece] = 0;
    for (V n = 0; n < LENGTH(group); n++) {
      V *mark = m->top, near = neighbours(m, ITEMS(group)[n]);
      EACH(other, near) if (is_left[*other]) push(group, *other), is_left[*other] = 0;
      m->top = mark;
    }
    m->top = ITEMS(group) + LENGTH(group);
  }
  return found;
}

/* Of these pieces, the one that lies a step from this one. */
FN V a_step_from(Machine *m, V piece, int way, V pieces) {
  V q = q_of(CELL(piece)) + DQ[way], r = r_of(CELL(piece)) + DR[way];
  spend(m, LENGTH(pieces));
  EACH(other, pieces) if (q_of(CELL(*other)) == q && r_of(CELL(*other)) == r) return *other;
  return 0;
}

FN V lines(Machine *m, V pieces) {
  V found = new_list(m, 3 * LENGTH(pieces)), zones = new_list(m, LENGTH(pieces));
  EACH(piece, pieces) {
    V zone = PLACED(*piece).zone;
    if (!lies_in(m, *piece, HEXES) || IS_LARGE(*piece) || place_in(m, zone, zones, 0)) continue;
    V here = new_list(m, LENGTH(pieces));
    push(zones, zone);
    EACH(other, pieces)
      if (PLACED(*other).zone == zone && lies_in(m, *other, HEXES) && !IS_LARGE(*other) && !place_in(m, *other, here, 0))
        push(here, *other);
    for (int way = 0; way < 3; way++) EACH(start, here) {
      if (a_step_from(m, *start, way + 3, here)) continue;
      V line = new_list(m, LENGTH(here));
      for (V next = *start; next; next = a_step_from(m, next, way, here)) push(line, next);
      m->top = ITEMS(line) + LENGTH(line);
      push(found, line);
    }
  }
  return found;
}

/* In a zone that has its shape. Gives false if there is no room. */
FN int lay(Machine *m, V piece, V zone, V place, int is_cell) {
  Id *slots = SLOTS_OF(zone);
  V count = m->s.count[zone];
  if (place != NO_PLACE && is_cell != (ZONE[zone].shape == HEXES)) return 0;
  switch (ZONE[zone].shape) {
  case PILE:
    place = place == NO_PLACE ? count + 1 : place;
    if (place < 1 || place > count + 1) return 0;
    require(m, count < ZONE[zone].capacity);
    spend(m, (count - place + 1) / 16);
    for (V n = count; n >= place; n--) slots[n] = slots[n - 1];
    slots[place - 1] = (Id)piece;
    break;
  case TABLEAU:
    if (place == NO_PLACE) {
      for (place = 1; place <= GRID(zone)->places && slots[place - 1];) place++;
      spend(m, place);
    }
    if (place < 1 || place > GRID(zone)->places || slots[place - 1]) return 0;
    slots[place - 1] = (Id)piece, PLACED(piece).place = (Id)place;
    break;
  default:
    place = place == NO_PLACE ? item_at(spaces_on_map(m, zone, piece), 1, 0) : place;
    require(m, count < ZONE[zone].capacity);
    if (!place || !occupy(m, zone, piece, place)) return 0;
    slots[count] = (Id)piece, CELL(piece) = place;
  }
  m->s.count[zone]++;
  return 1;
}

FN void take_out(Machine *m, V piece) {
  V zone = PLACED(piece).zone, count = --m->s.count[zone];
  Id *slots = SLOTS_OF(zone);
  if (ZONE[zone].shape == TABLEAU) {
    slots[PLACED(piece).place - 1] = 0;
    return;
  }
  V index = index_in_zone(m, piece);
  spend(m, count / 16);
  memmove(slots + index, slots + index + 1, sizeof(Id) * (size_t)(count - index));
  if (ZONE[zone].shape == HEXES) redraw_map(m, zone);
}

/* The same pieces take the same places, in this order. Those on a map stay where they lie. */
FN void reorder(Machine *m, V zone, V pieces) {
  const V *next = ITEMS(pieces);
  outdate(m);
  for (V n = 0; ZONE[zone].shape != HEXES && n < extent(m, zone); n++)
    if (SLOTS_OF(zone)[n]) PLACED(*next).place = (Id)(n + 1), SLOTS_OF(zone)[n] = (Id)*next++;
}

FN void slide(Machine *m, V zone) {
  if (ZONE[zone].shape != TABLEAU) return;
  Id *slots = SLOTS_OF(zone);
  V to = extent(m, zone);
  spend(m, to);
  outdate(m);
  for (V from = to; from > 0; from--) {
    Id piece = slots[from - 1];
    slots[from - 1] = 0;
    if (piece) PLACED(piece).place = (Id)to, slots[--to] = piece;
  }
}
