/* Moving and altering pieces, the rules that they bring into force, and finding them by name. */

FN void note_move(Machine *m, V piece, Placement origin);

INLINE int comes_after(Machine *m, InForce a, InForce b) {
  if (RULE[a.rule].phase != RULE[b.rule].phase) return RULE[a.rule].phase > RULE[b.rule].phase;
  return PLACED(a.piece).arrival > PLACED(b.piece).arrival;
}

FN void enrol(Machine *m, V keys_and_rules, V piece) {
  for (V n = 0; n < LENGTH(keys_and_rules); n += 2) {
    V key = ITEMS(keys_and_rules)[n], place = m->s.in_force[key]++;
    InForce *entries = m->s.rules + KEY[key].start, entry = {(Id)ITEMS(keys_and_rules)[n + 1], (Id)piece};
    require(m, place < KEY[key].capacity);
    spend(m, place);
    for (; place && comes_after(m, entries[place - 1], entry); place--) entries[place] = entries[place - 1];
    entries[place] = entry;
  }
}

FN void dismiss(Machine *m, V piece) {
  V keys_and_rules = COMPONENT(piece).in_force;
  for (V n = 0; n < LENGTH(keys_and_rules); n += 2) {
    V key = ITEMS(keys_and_rules)[n], kept = 0;
    InForce *entries = m->s.rules + KEY[key].start;
    spend(m, m->s.in_force[key]);
    for (V each = 0; each < m->s.in_force[key]; each++)
      if (entries[each].piece != piece) entries[kept++] = entries[each];
    m->s.in_force[key] = (Id)kept;
  }
}

FN void enter_play(Machine *m, V piece) {
  V owner = PLACED(piece).owner;
  require(m, m->s.owned[owner] < SOME(OWNED));
  m->s.own[owner][m->s.owned[owner]++] = (Id)piece;
  enrol(m, COMPONENT(piece).in_force, piece);
}

FN void leave_play(Machine *m, V piece) {
  V owner = PLACED(piece).owner, kept = 0;
  spend(m, m->s.owned[owner]);
  for (V n = 0; n < m->s.owned[owner]; n++)
    if (m->s.own[owner][n] != piece) m->s.own[owner][kept++] = m->s.own[owner][n];
  m->s.owned[owner] = (Id)kept;
  dismiss(m, piece);
}

INLINE void take_tags(Machine *m, V piece) {
  if (RETAGGED > 1) memcpy(m->s.tags[piece % RETAGGED], m->box.tags[PLACED(piece).component], sizeof m->box.tags[0]);
}

FN void put_in_box(Machine *m, V piece) {
  PLACED(piece) = (Placement){.component = m->box.printed[piece], .put_in = PLACED(piece).put_in};
  take_tags(m, piece);
  for (int counter = 0; counter < COUNTERS; counter++) m->s.counters[counter][piece] = UNSET;
}

/* A piece that is picked up, and not just borne along, loses all that it had from its spot. */
INLINE void lift(Machine *m, V piece, Spot spot) {
  State *s = &m->s;
  if (lies_in(m, piece, CARRIED)) {
    int kept = 0;
    spend(m, s->carried_count);
    for (int n = 0; n < s->carried_count; n++)
      if (s->carried[n] != piece) s->carried[kept++] = s->carried[n];
    s->carried_count = kept;
  }
  PLACED(piece).is_carried = spot.is_carried, PLACED(piece).is_face_down = 0, PLACED(piece).shown = 0;
  if (CARRIABLE > 1 && spot.is_carried) s->carried[s->carried_count++] = (Id)piece, REST(piece) = spot;
}

INLINE int stays_on(Machine *m, V piece, Spot spot) {
  if (!spot.is_carried || !lies_in(m, piece, CARRIED)) return 0;
  Spot old = REST(piece);
  return old.carrier == spot.carrier && old.place == spot.place && old.is_under == spot.is_under;
}

/* Gives false if there is no room, and then the game is not fit to be played on. */
FN int land(Machine *m, V piece, V zone, Spot spot) {
  Placement old = PLACED(piece), *now = &PLACED(piece);
  spend(m, 20);
  if (old.zone != BOX) {
    if (!lies_in(m, piece, CARRIED)) take_out(m, piece);
    now->zone = BOX;
    V *wanted = &m->s.deals[ZONE[old.zone].name];
    if (m->s.has_deals && zone != old.zone)
      *wanted = without(m, *wanted, list_of(m, 1, &PRINTED(piece).name), 0), m->stored++;
  }
  spot.is_carried &= !ZONE[zone].is_box;
  if (!stays_on(m, piece, spot)) lift(m, piece, spot);
  int is_buried = spot.is_under || (spot.carrier && !PLACED(spot.carrier).arrival);
  int in_play = ZONE[zone].in_play && !is_buried, stays = zone == old.zone && in_play == (old.arrival != 0);
  if (old.arrival && !stays) leave_play(m, piece);
  outdate(m);
  if (ZONE[zone].is_box) {
    put_in_box(m, piece);
  } else {
    if (!spot.is_carried && (shape_up(m, zone), !lay(m, piece, zone, spot.place, spot.is_cell))) return 0;
    m->s.arrivals += in_play;
    require(m, m->s.arrivals < MOST_NUMBER);
    now->zone = (Id)zone, now->owner = (uint8_t)ZONE[zone].owner, now->touched = 1;
    now->arrival = stays ? old.arrival : in_play ? m->s.arrivals : 0;
    if (now->arrival && !stays) enter_play(m, piece);
  }
  outdate(m);
  if (m->is_watched && !m->shelved) note_move(m, piece, old);
  return 1;
}

INLINE Spot spot_at(V place, int is_cell) { return (Spot){.place = place, .is_cell = (uint8_t)is_cell}; }

/* Those on a piece; or with none, those in a zone, at one place or at any. */
FN V carried(Machine *m, V carrier, V zone, V place) {
  V list = new_list(m, m->s.carried_count);
  spend(m, m->s.carried_count);
  for (int n = 0; n < m->s.carried_count; n++) {
    V piece = m->s.carried[n];
    int is_there = PLACED(piece).zone == zone && (place == NO_PLACE || REST(piece).place == place);
    push_if(list, piece, carrier ? REST(piece).carrier == carrier : is_there);
  }
  return list;
}

FN void bring_along(Machine *m, V piece) {
  V load = carried(m, piece, BOX, NO_PLACE);
  enter(m, 1);
  EACH(each, load) land(m, *each, PLACED(piece).zone, REST(*each)), bring_along(m, *each);
}

INLINE int try_to_move(Machine *m, V piece, V zone, Spot spot) {
  if (!land(m, piece, zone, spot)) return 0;
  if (CARRIABLE > 1 && m->s.carried_count) bring_along(m, piece);
  return 1;
}

INLINE void move(Machine *m, V piece, V zone, V place, int is_cell) {
  require(m, !piece || try_to_move(m, piece, zone, spot_at(place, is_cell)));
}

FN void put_on(Machine *m, V piece, V zone, Spot spot) {
  require(m, CARRIABLE > 1 && !ZONE[zone].is_box);
  require(m, spot.place == NO_PLACE || has_place(m, zone, spot.place, spot.is_cell));
  for (V under = spot.carrier; under; under = lies_in(m, under, CARRIED) ? REST(under).carrier : 0)
    require(m, under != piece), spend(m, 1);
  try_to_move(m, piece, zone, spot);
}

/* `where` is a piece, or with a place, a zone. */
FN void put_all_on(Machine *m, V pieces, V where, V place, int is_cell, int is_under) {
  Id carrier = place == NO_PLACE ? (Id)where : 0;
  if (place == NO_PLACE && !where) return;
  Spot spot = {place, carrier, (uint8_t)is_cell, 1, (uint8_t)is_under};
  spend(m, LENGTH(pieces));
  EACH(piece, pieces) if (*piece) put_on(m, *piece, carrier ? PLACED(carrier).zone : where, spot);
}

FN void move_all(Machine *m, V pieces, V zone, V place, int is_cell) {
  spend(m, LENGTH(pieces));
  EACH(piece, pieces) {
    move(m, *piece, zone, place, is_cell);
    place = is_cell || place == NO_PLACE ? NO_PLACE : place + 1;
  }
}

FN void turn_over(Machine *m, V piece, V component) {
  if (!piece || !component) return;
  if (PLACED(piece).arrival) dismiss(m, piece);
  PLACED(piece).component = (Id)component, PLACED(piece).touched = 1;
  take_tags(m, piece);
  if (PLACED(piece).arrival) enrol(m, COMPONENT(piece).in_force, piece);
  outdate(m);
}

INLINE int has_tag(Machine *m, V piece, V tag) {
  return tag < 64 * TAG_WORDS && TAGS(piece)[tag / 64] >> tag % 64 & 1;
}

FN void retag(Machine *m, V piece, V tag, int gains) {
  if (!piece || !tag || has_tag(m, piece, tag) == gains) return;
  require(m, RETAGGED > 1 && tag < WORDS);
  TAGS(piece)[tag / 64] ^= (uint64_t)1 << tag % 64;
  PLACED(piece).touched = 1;
  outdate(m);
}

FN V tags_of(Machine *m, V piece) {
  V list = new_list(m, LENGTH(m->box.tags_in_order));
  spend(m, LENGTH(m->box.tags_in_order));
  EACH(tag, m->box.tags_in_order) push_if(list, *tag, has_tag(m, piece, *tag));
  return list;
}

INLINE V counter_of(Machine *m, V piece, int counter) {
  V value = m->s.counters[counter][piece];
  return value == UNSET ? m->box.counters[counter][PLACED(piece).component] : value;
}

FN void set_counter(Machine *m, V piece, int counter, V value, int depth) {
  if (piece && !are_equal(m, value, counter_of(m, piece, counter), depth))
    m->s.counters[counter][piece] = value, m->stored += depth > 0, outdate(m);
}

FN V own(Machine *m, V player) {
  V count = player ? m->s.owned[player] : 0, list = new_list(m, count);
  spend(m, count);
  for (V n = 0; n < count; n++) push(list, m->s.own[player][n]);
  return list;
}

/* The players' pieces in play, oldest first, but for one player's. */
FN V in_play_but(Machine *m, V player) {
  V count = 0;
  for (V other = 1; other <= m->s.players; other++) count += m->s.owned[other];
  V list = new_list(m, count), *items = ITEMS(list);
  spend(m, count * m->s.players);
  /* Each player's are in order already, and are merged in from the back. */
  for (V other = 1; other <= m->s.players; other++) {
    V old = LENGTH(list), left = other == player ? 0 : m->s.owned[other];
    for (LENGTH(list) += left; left;) {
      V mine = m->s.own[other][left - 1], earlier = old ? items[old - 1] : 0;
      V is_newer = PLACED(earlier).arrival > PLACED(mine).arrival;
      items[old + left - 1] = is_newer ? earlier : mine;
      old -= is_newer, left -= !is_newer;
    }
  }
  return list;
}

INLINE int is_a_players(Machine *m, V piece) {
  return PLACED(piece).arrival && PLACED(piece).owner && PLACED(piece).owner <= m->s.players;
}

FN V contents(Machine *m, V zone) {
  if (zone != BOX) return pieces_in(m, zone);
  uint8_t *is_left_out = flags(m, COMPONENTS);
  if (!m->sorting_the_box) {
    V version = m->s.version;
    m->sorting_the_box = 1, outdate(m);
    EACH(number, m->box.conditional) {
      const Component *component = &m->box.components[*number];
      is_left_out[*number] = !work_out(m, component->only_if, component->sample, 1);
    }
    m->sorting_the_box = 0, m->s.version = version;
  }
  V list = new_list(m, BOXED_PIECES), *next = ITEMS(list);
  spend(m, BOXED_PIECES);
  for (V piece = 1; piece <= BOXED_PIECES; piece++)
    *next = piece, next += (PLACED(piece).zone == BOX) & !is_left_out[m->box.printed[piece]];
  return ending_at(m, list, next);
}

FN V component_named(Machine *m, V name, V kinds) {
  V number = item_at(m->box.named, name + 1, 0);
  while (number && LENGTH(kinds) && !place_in(m, m->box.components[number].kind, kinds, 0))
    number = m->box.components[number].namesake;
  return number;
}

/* The piece that a name stands for: one put by hand, else in play, in sight, or anywhere. */
FN V find(Machine *m, V number) {
  const Component *component = &m->box.components[number];
  V found = component->sample, nearest = -1;
  spend(m, component->copies);
  for (V piece = component->first; piece < component->first + component->copies; piece++) {
    Placement now = PLACED(piece);
    V nearness = 16 * (now.component == number) + 8 * (now.put_in == now.zone + 1) + 4 * (now.arrival > 0) +
                 2 * (ZONE[now.zone].seen_by != SEEN_BY_NOBODY) + (now.zone != BOX);
    if (nearness > nearest) nearest = nearness, found = piece;
  }
  return found;
}

FN V spare_turned_into(Machine *m, V number) {
  const V *copy = ITEMS(m->box.copy_numbers);
  V found = 0;
  spend(m, BOXED_PIECES);
  for (V piece = 1; piece <= BOXED_PIECES; piece++)
    if (!PLACED(piece).touched && PRINTED(piece).kind == m->box.components[number].kind && copy[piece] > copy[found])
      found = piece;
  require(m, found != 0);
  turn_over(m, found, number);
  return found;
}

/* The piece that `move "Name"` takes: one from the box, else one that is not in play. */
FN V fetch(Machine *m, V number) {
  const Component *component = &m->box.components[number];
  if (number && !component->printed_copies) return spare_turned_into(m, number);
  V found = 0, lowest = 0;
  spend(m, component->copies);
  for (V piece = component->first; piece < component->first + component->copies; piece++) {
    Placement now = PLACED(piece);
    if (!now.touched) return piece;
    V rank = (V)(now.zone != BOX) << 33 | (V)now.arrival << 1 | now.is_carried;
    if (now.component == number && (!found || rank < lowest)) lowest = rank, found = piece;
  }
  return found;
}

/* A what-if is played on the game itself, which `stop_supposing` then restores. */
FN void suppose(Machine *m) {
  require(m, ++m->nesting <= MOST_NESTING && m->shelved < SHELF);
  spend(m, sizeof(State) / 256);
  copy_state(&m->shelf[m->shelved++], &m->s);
}

FN void stop_supposing(Machine *m) {
  copy_state(&m->s, &m->shelf[--m->shelved]);
  m->nesting--;
}

FN V fits_by_formula(Machine *m, V piece, V zone, V cell) {
  V needs = COMPONENT(piece).needs_formula;
  m->looks++;
  V other = cell != NO_PLACE && cell && !IS_LARGE(piece) ? piece_at(m, zone, cell, 1) : 0;
  suppose(m);
  move(m, other, BOX, NO_PLACE, 0);
  if (!try_to_move(m, piece, zone, spot_at(cell, 1))) copy_state(&m->s, &m->shelf[m->shelved - 1]);
  V holds = work_out(m, needs, piece, ZONE[zone].owner);
  stop_supposing(m);
  return holds;
}

INLINE V fits(Machine *m, V piece, V zone, V cell) {
  return COMPONENT(piece).needs_formula ? fits_by_formula(m, piece, zone, cell) : COMPONENT(piece).needs;
}
