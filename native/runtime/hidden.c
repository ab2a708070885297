/* Games that look just the same to one player, as in the interpreter's `hidden.py`. */

FN V *zeros(Machine *m, V count) { return memset(reserve(m, count), 0, sizeof(V) * (size_t)count); }

/* In an order that gives nothing away. Those on offer are left out, since the moves name them. */
FN V unseen(Machine *m, V player, const V *is_offered) {
  V found = new_list(m, PIECES);
  for (V zone = 1; zone < ZONES; zone++) {
    V pieces = pieces_in(m, zone), here = new_list(m, LENGTH(pieces)), backs = new_list(m, LENGTH(pieces));
    EACH(piece, pieces)
      if (!is_offered[*piece] && !sees(m, player, *piece)) push(here, *piece), push(backs, PRINTED(*piece).back);
    here = ZONE[zone].shape == PILE ? sorted(m, here, backs, 1) : here;
    EACH(piece, here) push(found, *piece);
  }
  for (int n = 0; n < m->s.carried_count; n++) {
    V piece = m->s.carried[n];
    if (!is_offered[piece] && !sees(m, player, piece)) push(found, piece);
  }
  return found;
}

/* For each unseen piece, now in the box, the one that takes its place. Any other is its own. */
FN V *stand_ins(Machine *m, V hidden, const V *is_offered, Luck *luck) {
  V *chosen = zeros(m, PIECES), *is_spare = zeros(m, PIECES), boxed = LENGTH(hidden) ? contents(m, BOX) : EMPTY;
  V spare = new_list(m, PIECES), wanted = new_list(m, PIECES);
  EACH(piece, boxed) is_spare[*piece] = !is_offered[*piece] && !(PLACED(*piece).shown >> m->s.player & 1);
  EACH(piece, hidden) is_spare[*piece] = 1;
  EACH(first, hidden) {
    if (chosen[*first]) continue;
    V back = PRINTED(*first).back;
    spend(m, PIECES);
    LENGTH(spare) = LENGTH(wanted) = 0;
    EACH(piece, hidden) push_if(wanted, *piece, PRINTED(*piece).back == back);
    EACH(piece, m->box.pieces_by_key) push_if(spare, *piece, is_spare[*piece] && PRINTED(*piece).back == back);
    sample(luck, ITEMS(spare), LENGTH(spare), LENGTH(wanted));
    for (V n = 0; n < LENGTH(wanted); n++) chosen[ITEMS(wanted)[n]] = ITEMS(spare)[n];
  }
  for (V piece = 0; piece < PIECES; piece++) chosen[piece] = chosen[piece] ? chosen[piece] : piece;
  return chosen;
}

FN V swapped(Machine *m, V value, Sort sort, const V *chosen) {
  if (BOTTOM(sort) != PIECES_HELD || !value || value == UNSET) return value;
  if (!DEPTH(sort)) return chosen[value];
  V list = new_list(m, LENGTH(value));
  EACH(item, value) push(list, swapped(m, *item, INNER(sort), chosen));
  return list;
}

/* The pieces of a pile that the player has been shown go back to their places in it. */
FN void put_known_back(Machine *m, const State *before) {
  for (V zone = 1; zone < ZONES; zone++) {
    if (ZONE[zone].shape != PILE) continue;
    const Id *old = before->slots + ZONE[zone].start;
    V now = pieces_in(m, zone), *other = ITEMS(now);
#define IS_KNOWN(piece) (before->pieces[piece].shown >> m->s.player & 1)
    for (V n = 0; n < LENGTH(now); n++) {
      while (!IS_KNOWN(old[n]) && IS_KNOWN(*other)) other++;
      SLOTS_OF(zone)[n] = IS_KNOWN(old[n]) ? old[n] : (Id)*other++;
    }
#undef IS_KNOWN
  }
  outdate(m);
}

INLINE int is_from_the_box(Machine *m, const State *before, V piece) {
  return before->pieces[piece].zone == BOX && PLACED(piece).zone != BOX;
}

/* What the rules remember of an unseen piece passes to the one that took its place. What they
   remembered of that one, if it came from the box, is forgotten. */
FN void pass_on(Machine *m, const State *before, V hidden, const V *chosen) {
  State *s = &m->s;
  EACH(piece, hidden) PLACED(*piece).put_in = 0;
  EACH(piece, hidden) {
    PLACED(chosen[*piece]).put_in = before->pieces[*piece].put_in;
    for (int n = 0; n < COUNTERS; n++) s->counters[n][chosen[*piece]] = before->counters[n][*piece];
  }
  for (int n = 0; n < COUNTERS; n++)
    for (int piece = 0; BOTTOM(COUNTER_SORT[n]) == PIECES_HELD && piece < PIECES; piece++)
      s->counters[n][piece] = swapped(m, s->counters[n][piece], COUNTER_SORT[n], chosen);
  for (int n = 0; n < TRACKS; n++)
    for (int seat = 0; seat < SEATS; seat++) s->tracks[n][seat] = swapped(m, s->tracks[n][seat], TRACK_SORT[n], chosen);
  for (int piece = 0; piece < PIECES; piece++) PLACED(piece).shown = PLACED(piece).is_face_down = 0;
  for (int piece = 0; piece < PIECES; piece++) {
    if (is_from_the_box(m, before, piece)) continue;
    PLACED(chosen[piece]).shown |= before->pieces[piece].shown;
    PLACED(chosen[piece]).is_face_down |= before->pieces[piece].is_face_down;
  }
  for (int n = 0; CARRIABLE > 1 && n < s->carried_count; n++) {
    Spot rest = before->rests[before->carried[n]];
    rest.carrier = (Id)chosen[rest.carrier];
    s->carried[n] = (Id)chosen[before->carried[n]], REST(s->carried[n]) = rest;
  }
  for (Use *use = s->used; use < s->used + s->uses; use++) {
    if (is_from_the_box(m, before, use->piece)) use->run = -1;
    use->piece = (Id)chosen[use->piece];
  }
  for (V *frame = s->stack; frame; frame = LIST(frame[BELOW])) {
    const RoutineInfo *routine = &ROUTINE[frame[ROUTINE_OF]];
    for (int n = 0; n < routine->variables; n++)
      frame[VARIABLES + n] = swapped(m, frame[VARIABLES + n], routine->sorts[n], chosen);
  }
  outdate(m);
}

/* To choose from a deck is to search it, but any other unseen piece is picked blind. It must stay
   the piece that the moves name, so it trades faces with one that it might be. */
FN void disguise(Machine *m, V hidden, const V *chosen, const V *is_offered, Luck *luck) {
  V player = m->s.player, pool = new_list(m, 2 * PIECES), alike = new_list(m, 2 * PIECES);
  EACH(piece, m->box.pieces_by_key)
    if (is_offered[*piece] && !sees(m, player, *piece) && ZONE[PLACED(*piece).zone].seen_by != SEEN_BY_NOBODY)
      push(pool, *piece);
  V blind = LENGTH(pool), boxed = blind ? contents(m, BOX) : EMPTY;
  EACH(piece, hidden) push(pool, chosen[*piece]);
  EACH(piece, boxed) push_if(pool, *piece, !is_offered[*piece] && !sees(m, player, *piece));
  for (V n = 0; n < blind; n++) {
    V piece = ITEMS(pool)[n], face = PLACED(piece).component;
    spend(m, LENGTH(pool));
    LENGTH(alike) = 0;
    for (V later = n; later < LENGTH(pool); later++)
      push_if(alike, ITEMS(pool)[later], PRINTED(ITEMS(pool)[later]).back == PRINTED(piece).back);
    V other = ITEMS(alike)[luck_below(luck, LENGTH(alike))];
    turn_over(m, piece, PLACED(other).component), turn_over(m, other, face);
  }
}

/* Deals afresh whatever the player to decide cannot see, and all chance to come. */
FN void redeal(Machine *m, Luck *luck) {
  refuel(m);
  V *is_offered = zeros(m, PIECES);
  EACH_GROUP(group) for (int n = 0; n < ACTION[group[ACTION_OF]].arguments; n++)
    if (ACTION[group[ACTION_OF]].sorts[n] == PIECES_HELD) EACH(piece, group[OPTIONS + n]) is_offered[*piece] = 1;
  V hidden = unseen(m, m->s.player, is_offered);
  const State *before = &m->shelf[m->shelved];
  copy_state(&m->shelf[m->shelved++], &m->s);
  m->s.seed = (V)(next_luck(luck) >> 1), m->s.has_deals = 0, m->s.fixed_rolls = EMPTY;
  for (int zone = 0; zone < ZONES; zone++) m->s.deals[zone] = EMPTY;
  /* What lies on an unseen piece stays where it is, to be carried by the stand-in. */
  for (int n = 0; n < m->s.carried_count; n++) REST(m->s.carried[n]).carrier = 0;
  move_all(m, hidden, BOX, NO_PLACE, 0);
  V *chosen = stand_ins(m, hidden, is_offered, luck);
  /* Shuffled again, for the sake of piles that hold several backs. */
  V in_any_order = list_of(m, LENGTH(hidden), ITEMS(hidden));
  sample(luck, ITEMS(in_any_order), LENGTH(hidden), LENGTH(hidden));
  EACH(old, in_any_order) {
    const Zone *zone = &ZONE[before->pieces[*old].zone];
    V place = zone->shape == HEXES ? before->cells[MAPS ? *old : 0] : before->pieces[*old].place;
    if (CARRIABLE > 1 && before->pieces[*old].is_carried)
      put_on(m, chosen[*old], zone - ZONE, (Spot){NO_PLACE, 0, 0, 1, before->rests[*old].is_under});
    else
      move(m, chosen[*old], zone - ZONE, zone->shape == PILE ? NO_PLACE : place, zone->shape == HEXES);
    if (zone->seen_by == SEEN_BY_ALL) turn(m, chosen[*old], 1);
  }
  put_known_back(m, before);
  pass_on(m, before, hidden, chosen);
  m->shelved--;
  disguise(m, hidden, chosen, is_offered, luck);
}
