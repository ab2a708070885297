/* What Python sends is a stream of numbers, in the order in which it is read here. */

#define NEXT_NUMBER (*(*in)++)

/* A list is its length, then its items. A length of -1 stands for what is no list at all. */
FN V read_value(Machine *m, const V **in, int depth) {
  V number = NEXT_NUMBER;
  if (!depth) return number;
  if (number <= 0) return number ? NEXT_NUMBER : EMPTY;
  V list = new_list(m, number);
  while (number--) {
    V item = read_value(m, in, depth - 1);
    push(list, item);
  }
  return list;
}

FN V read_lasting(Machine *m, const V **in, int depth) {
  V *mark = m->top, value = read_value(m, in, depth);
  value = depth && LENGTH(value) ? lasting(m, value, depth) : value;
  m->top = mark;
  return value;
}

FN void read_tags(uint64_t *bits, V tags) {
  memset(bits, 0, sizeof(uint64_t) * TAG_WORDS);
  EACH(tag, tags) bits[*tag / 64] |= (uint64_t)1 << *tag % 64;
}

static const Sort FIELD_SORT[SOME(FIELDS)];

/* See `box.py`. */
FN void read_box(Machine *m, const V **in) {
  Box *box = &m->box;
  const Turnings *hex = turnings_of(m, EMPTY, EMPTY);
  for (int n = 0; n < COMPONENTS; n++) {
    Component *c = &box->components[n];
    V *numbers[] = {&c->name, &c->kind, &c->first, &c->copies, &c->sample, &c->printed_copies, &c->back, &c->hash,
                    &c->needs, &c->needs_formula, &c->only_if, &c->namesake, &c->likely_arrival};
    V *lists[] = {&c->in_force, &c->about_itself, &c->covers, &c->notches, &c->raises, &c->lowers};
    for (size_t each = 0; each < sizeof numbers / sizeof *numbers; each++) *numbers[each] = NEXT_NUMBER;
    for (size_t each = 0; each < sizeof lists / sizeof *lists; each++) *lists[each] = read_lasting(m, in, 1);
    EACH(cell, c->covers) require(m, is_near(*cell));
    EACH(cell, c->notches) require(m, is_near(*cell));
    c->turnings = LENGTH(c->covers) ? turnings_of(m, c->covers, c->notches) : hex;
    read_tags(box->tags[n], read_lasting(m, in, 1));
    for (int field = 0; field < FIELDS; field++)
      box->formulas[field][n] = (Id)NEXT_NUMBER, box->fields[field][n] = read_lasting(m, in, DEPTH(FIELD_SORT[field]));
    for (int counter = 0; counter < COUNTERS; counter++)
      box->counters[counter][n] = read_lasting(m, in, DEPTH(COUNTER_SORT[counter]));
  }
  for (int piece = 0; piece < PIECES; piece++) box->printed[piece] = (Id)NEXT_NUMBER, box->keys[piece] = (uint64_t)NEXT_NUMBER;
  V *lists[] = {&box->named, &box->conditional, &box->game_rules, &box->tags_in_order, &box->pieces_by_key, &box->copy_numbers};
  for (size_t each = 0; each < sizeof lists / sizeof *lists; each++) *lists[each] = read_lasting(m, in, 1);
  box->labels = read_lasting(m, in, 2), box->holds = read_lasting(m, in, 2);
  for (int place = 0; place < 256; place++) box->place_keys[place] = stable_hash(place, 0, 0);

  for (int piece = 0; piece < PIECES; piece++) put_in_box(m, piece);
  for (int zone = 0; zone < ZONES; zone++) m->s.deals[zone] = EMPTY;
  for (int track = 0; track < TRACKS; track++)
    for (int seat = 0; seat < SEATS; seat++) m->s.tracks[track][seat] = DEPTH(TRACK_SORT[track]) ? EMPTY : 0;
  m->s.fixed_rolls = EMPTY;
  enrol(m, box->game_rules, 0);
  m->boxed = m->s;
}

FN void read_pieces(Machine *m, const V **in) {
  for (V count = NEXT_NUMBER; count; count--) {
    V zone = NEXT_NUMBER;
    Shape shape = ZONE[zone].shape;
    V plan = read_value(m, in, shape == TABLEAU ? 2 : 1), face_down = read_value(m, in, 1);
    if (shape != PILE) take_shape(m, zone, plan);
    EACH(place, face_down) FACE_DOWN(zone, *place) = 1;
    for (V pieces = NEXT_NUMBER; pieces; pieces--) {
      V piece = NEXT_NUMBER, place = NEXT_NUMBER;
      require(m, lay(m, piece, zone, place, shape == HEXES));
    }
  }
  /* Oldest first. */
  for (V count = NEXT_NUMBER; count; count--) {
    V piece = NEXT_NUMBER;
    Placement *now = &PLACED(piece);
    now->touched = (uint8_t)NEXT_NUMBER, now->zone = (Id)NEXT_NUMBER, now->owner = (uint8_t)ZONE[now->zone].owner;
    now->component = (Id)NEXT_NUMBER, now->arrival = (int32_t)NEXT_NUMBER, now->arrived_by = (Id)NEXT_NUMBER;
    now->put_in = (Id)NEXT_NUMBER, now->shown = (uint16_t)NEXT_NUMBER, now->is_face_down = (uint8_t)NEXT_NUMBER;
    V tags = read_value(m, in, 1);
    if (RETAGGED > 1) read_tags(TAGS(piece), tags);
    if (now->arrival) enter_play(m, piece);
  }
  for (V count = NEXT_NUMBER; count; count--) {
    V piece = NEXT_NUMBER;
    Spot spot = {.is_carried = 1};
    spot.carrier = (Id)NEXT_NUMBER, spot.place = NEXT_NUMBER;
    spot.is_cell = (uint8_t)NEXT_NUMBER, spot.is_under = (uint8_t)NEXT_NUMBER;
    PLACED(piece).is_carried = 1, REST(piece) = spot, m->s.carried[m->s.carried_count++] = (Id)piece;
  }
  for (V count = NEXT_NUMBER; count; count--) {
    V counter = NEXT_NUMBER, piece = NEXT_NUMBER;
    m->s.counters[counter][piece] = read_value(m, in, DEPTH(COUNTER_SORT[counter]));
  }
}

/* See `positions.py`. */
FN void read_position(Machine *m, const V **in) {
  State *s = &m->s;
  *s = m->boxed, m->top = m->arena;
  refuel(m), forget(m);
  s->seed = NEXT_NUMBER, s->players = (int32_t)NEXT_NUMBER, s->rolls = NEXT_NUMBER;
  s->arrivals = (int32_t)NEXT_NUMBER, s->is_staged = (int32_t)NEXT_NUMBER;
  s->winners = NEXT_NUMBER, s->ending = NEXT_NUMBER, s->fixed_rolls = read_value(m, in, 1);
  for (int setting = 0; setting < SETTINGS; setting++) s->settings[setting] = NEXT_NUMBER;
  for (int track = 0; track < TRACKS; track++)
    for (int seat = 0; seat < SEATS; seat++) s->tracks[track][seat] = read_value(m, in, DEPTH(TRACK_SORT[track]));
  for (int period = 0; period < PERIODS; period++) s->runs[period] = (int32_t)NEXT_NUMBER;
  for (int zone = 0; zone < ZONES; zone++) {
    s->shuffles[zone] = (int32_t)NEXT_NUMBER, s->deals[zone] = read_value(m, in, 1);
    s->has_deals |= LENGTH(s->deals[zone]) != 0;
  }
  for (V count = NEXT_NUMBER; count; count--, *in += 4) use_up(m, (*in)[0], (*in)[1], (*in)[2], (*in)[3]);
  read_pieces(m, in), outdate(m);
  for (V count = NEXT_NUMBER; count; count--) {
    V routine = NEXT_NUMBER, *frame = reserve(m, VARIABLES + ROUTINE[routine].variables);
    frame[BELOW] = AS_LIST(s->stack), frame[ROUTINE_OF] = routine, frame[POINT] = NEXT_NUMBER;
    for (int n = 0; n < ROUTINE[routine].variables; n++)
      frame[VARIABLES + n] = read_value(m, in, DEPTH(ROUTINE[routine].sorts[n]));
    s->stack = frame;
  }
  begin_offer(m, NEXT_NUMBER);
  for (V count = NEXT_NUMBER; count; count--) {
    V action = NEXT_NUMBER, piece = NEXT_NUMBER, options[ARGUMENTS];
    for (int n = 0; n < ACTION[action].arguments; n++) options[n] = read_value(m, in, 1 + DEPTH(ACTION[action].sorts[n]));
    add_group(m, action, piece, options);
  }
}

FN void write_value(Machine *m, V *out, V room, V value, int depth) {
  int is_list = depth && value != UNSET;
  require(m, out[0] < room - 1);
  out[++out[0]] = is_list ? LENGTH(value) : value;
  if (is_list) EACH(item, value) write_value(m, out, room, *item, depth - 1);
}

/* All that the rules can tell of a game, in a form that is the same however it came about. */
FN void write_position(Machine *m, V *out, V room, int with_moves) {
#define WRITE(value, depth) write_value(m, out, room, (V)(value), depth)
  const State *s = &m->s;
  WRITE(s->rolls, 0), WRITE(s->arrivals, 0), WRITE(depth_of(m), 0), WRITE(s->winners, 0), WRITE(s->ending, 0);
  WRITE(LENGTH(s->fixed_rolls) - s->fixed_taken, 0);
  for (int setting = 0; setting < SETTINGS; setting++) WRITE(s->settings[setting], 0);
  for (int track = 0; track < TRACKS; track++)
    for (int seat = 0; seat < SEATS; seat++) WRITE(s->tracks[track][seat], DEPTH(TRACK_SORT[track]));
  for (int zone = 1; zone < ZONES; zone++) WRITE(s->shuffles[zone], 0), WRITE(s->deals[zone], 1), WRITE(pieces_in(m, zone), 1);
  for (int n = 0; n < s->carried_count; n++) WRITE(s->carried[n], 0), WRITE(REST(s->carried[n]).carrier, 0);
  for (int piece = 1; piece < PIECES; piece++) {
    Placement now = PLACED(piece);
    WRITE(now.zone, 0), WRITE(now.component, 0), WRITE(now.arrival, 0), WRITE(now.arrived_by, 0), WRITE(now.shown, 0);
    WRITE(place_of(m, piece, 0), 0), WRITE(place_of(m, piece, 1), 0), WRITE(is_face_down(m, piece), 0);
    for (int word = 0; word < TAG_WORDS; word++) WRITE(TAGS(piece)[word], 0);
    for (int n = 0; n < COUNTERS; n++) WRITE(counter_of(m, piece, n), DEPTH(COUNTER_SORT[n]));
  }
  if (!with_moves || !s->moves) return;
  WRITE(s->moves, 0), WRITE(s->player, 0);
  EACH_GROUP(group) {
    const Action *action = &ACTION[group[ACTION_OF]];
    WRITE(action->name, 0), WRITE(group[OFFERER], 0);
    for (int n = 0; n < action->arguments; n++) WRITE(group[OPTIONS + n], 1 + DEPTH(action->sorts[n]));
  }
#undef WRITE
}

/* See `CompiledRunner`. */
FN void read_plan(Machine *m, const V **in) {
  Playtest *p = m->playtest;
  V *numbers[] = {&p->players, &p->seed, &p->budget, &p->limit, &p->insists};
  for (size_t each = 0; each < sizeof numbers / sizeof *numbers; each++) *numbers[each] = NEXT_NUMBER;
  p->bots = read_lasting(m, in, 1), p->foci = read_lasting(m, in, 1), p->dealt_by = read_lasting(m, in, 1);
  p->has_reruns = 0;
  for (int setting = 0; setting < SETTINGS; setting++) p->settings[setting] = NEXT_NUMBER;
  for (int n = 0; n < COMPONENTS; n++) {
    p->ways[n] = NEXT_NUMBER, p->rates[n] = NEXT_NUMBER, p->blanks[n] = NEXT_NUMBER;
    p->studies[n] = NEXT_NUMBER, p->variants[n] = NEXT_NUMBER;
    p->has_reruns |= p->rates[n] != 0 || p->studies[n] >= 0;
  }
  memset(p->takes, 0, sizeof p->takes), memset(p->tries, 0, sizeof p->tries);
  for (V count = NEXT_NUMBER; count; count--, *in += 3) p->takes[(*in)[0]][(*in)[1]][(*in)[2]] = 1;
}
