/* Rolls, deals and shuffles, and how a scenario's `deal` line steers them. */

/* The keys are spread evenly, so sorting by their first bits leaves next to nothing to do. */
FN V shuffled(Machine *m, V items, int are_pieces, uint64_t salt) {
  V count = LENGTH(items), list = new_list(m, count), *mark = m->top;
  int shift = count < 2 ? 63 : __builtin_clzll((uint64_t)count) - 1;
  V buckets = (V)1 << (64 - shift), *starts = reserve(m, buckets + 1), *result = ITEMS(list);
  uint64_t *keys = (uint64_t *)reserve(m, count), *in_order = (uint64_t *)reserve(m, count);
  spend(m, 100 + 10 * count);
  memset(starts, 0, sizeof(V) * (size_t)(buckets + 1));
  for (V n = 0; n < count; n++) {
    V piece = are_pieces ? ITEMS(items)[n] : 0;
    keys[n] = salt * (piece ? m->box.keys[piece] : n < 256 ? m->box.place_keys[n] : stable_hash(n, 0, 0));
    starts[(keys[n] >> shift) + 1]++;
  }
  for (V n = 1; n < buckets; n++) starts[n] += starts[n - 1];
  for (V n = 0; n < count; n++) {
    V place = starts[keys[n] >> shift]++;
    in_order[place] = keys[n], result[place] = ITEMS(items)[n];
  }
  for (V n = 1; n < count; n++) {
    V item = result[n], place = n;
    uint64_t key = in_order[n];
    for (; place && in_order[place - 1] > key; place--)
      in_order[place] = in_order[place - 1], result[place] = result[place - 1];
    spend(m, n - place);
    in_order[place] = key, result[place] = item;
  }
  m->top = mark;
  LENGTH(list) = count;
  return list;
}

/* As `ROLL_TYPES` in `codegen/builtins.py`. */
enum { ROLLS_PIECES = 0, ROLL_TYPES = 7 };

/* The items in a random order, of which the first `count` will be used. */
FN V roll(Machine *m, V items, int type, V count) {
  static const V label[] = {6, 'r', 'a', 'n', 'd', 'o', 'm'};
  V list = shuffled(m, items, type == ROLLS_PIECES, stable_hash(m->s.seed, AS_LIST(label), ++m->s.rolls) | 1), *item = ITEMS(list);
  for (V n = 0; m->s.fixed_taken < LENGTH(m->s.fixed_rolls) && n < least(count, LENGTH(list)); n++) {
    require(m, type < ROLL_TYPES);
    V wanted = ITEMS(m->s.fixed_rolls)[m->s.fixed_taken + type], place = n;
    while ((type == ROLLS_PIECES ? COMPONENT(item[place]).name : item[place]) != wanted)
      require(m, ++place < LENGTH(list));
    V found = item[place];
    for (; place > n; place--) item[place] = item[place - 1];
    item[n] = found, m->s.fixed_taken += ROLL_TYPES;
  }
  return list;
}

FN uint64_t next_salt(Machine *m, V zone) {
  require(m, m->s.shuffles[zone] < MOST_NUMBER);
  return stable_hash(m->s.seed, ITEMS(m->box.labels)[zone], ++m->s.shuffles[zone]) | 1;
}

FN V shuffled_for(Machine *m, V zone, V pieces) { return shuffled(m, pieces, 1, next_salt(m, zone)); }

FN V top_after_shuffling(Machine *m, V zone, V pieces) {
  uint64_t salt = next_salt(m, zone);
  V top = item_at(pieces, 1, 0);
  spend(m, 100 + 10 * LENGTH(pieces));
  EACH(piece, pieces) top = salt * m->box.keys[*piece] < salt * m->box.keys[top] ? *piece : top;
  return list_of(m, top != 0, &top);
}

/* The pieces that a scenario names for this zone, in its order. */
FN V wanted_among(Machine *m, V zone, V pieces) {
  V names = m->s.deals[ZONE[zone].name], wanted = new_list(m, LENGTH(names));
  spend(m, LENGTH(names) * LENGTH(pieces));
  EACH(name, names) EACH(piece, pieces) {
    if (PRINTED(*piece).name != *name || place_in(m, *piece, wanted, 0)) continue;
    push(wanted, *piece);
    break;
  }
  return wanted;
}

FN V wanted_first(Machine *m, V zone, V pieces) {
  V wanted = wanted_among(m, zone, pieces);
  return joined(m, wanted, without(m, pieces, wanted, 0));
}

/* Those that another zone is waiting for go last. */
FN V steered(Machine *m, V zone, V pieces) {
  V there = pieces_in(m, zone), wanted = without(m, wanted_among(m, zone, joined(m, there, pieces)), there, 0);
  V rest = without(m, pieces, wanted, 0), awaited = new_list(m, LENGTH(rest));
  EACH(piece, rest) {
    V is_awaited = 0;
    for (V other = 0; other < ZONES; other++)
      is_awaited |= other != ZONE[zone].name && place_in(m, PRINTED(*piece).name, m->s.deals[other], 0);
    push(awaited, is_awaited);
  }
  return joined(m, wanted, sorted(m, rest, awaited, 1));
}

FN void deal(Machine *m, V zone, V source, V count) {
  shape_up(m, zone);
  V pieces = new_list(m, LENGTH(source));
  uint8_t *is_met = flags(m, PIECES);
  spend(m, LENGTH(source) + PIECES / 16);
  EACH(piece, source) {
    push_if(pieces, *piece, *piece && !is_met[*piece] && (!m->s.count[zone] || PLACED(*piece).zone != zone));
    is_met[*piece] = 1;
  }
  if (count == UNSET)
    count = ZONE[zone].shape == TABLEAU ? GRID(zone)->places - m->s.count[zone] : LENGTH(pieces);
  else
    require(m, count <= LENGTH(pieces) || m->s.is_staged);
  pieces = count == 1 && !m->s.has_deals ? top_after_shuffling(m, zone, pieces) : shuffled_for(m, zone, pieces);
  move_all(m, first_few(m, m->s.has_deals ? steered(m, zone, pieces) : pieces, count), zone, NO_PLACE, 0);
  if (LENGTH(m->s.deals[ZONE[zone].name])) reorder(m, zone, wanted_first(m, zone, pieces_in(m, zone)));
}

FN void shuffle(Machine *m, V zone) {
  V pieces = shuffled_for(m, zone, pieces_in(m, zone));
  reorder(m, zone, wanted_first(m, zone, pieces));
  EACH(piece, pieces) PLACED(*piece).shown = 0;
  outdate(m);
}
