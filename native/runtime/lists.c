/* Lists. They never change once made, and lie in an arena that is tidied between moves. */

INLINE V *reserve(Machine *m, V size) {
  require(m, size <= m->arena + ARENA - m->top);
  V *block = m->top;
  m->top += size;
  return block;
}

/* So many bytes, all false. */
INLINE uint8_t *flags(Machine *m, V count) { return memset(reserve(m, count / 8 + 1), 0, (size_t)count); }

/* Empty, with room for so many items. */
INLINE V new_list(Machine *m, V capacity) {
  V *list = reserve(m, capacity + 1);
  list[0] = 0;
  return AS_LIST(list);
}

INLINE void push(V list, V item) { ITEMS(list)[LENGTH(list)++] = item; }

/* Without a branch, which the processor could not foresee. There must be room for it anyway. */
INLINE void push_if(V list, V item, int condition) {
  ITEMS(list)[LENGTH(list)] = item;
  LENGTH(list) += condition != 0;
}

/* Ends a list that was written through a pointer, which in a tight loop is the quicker way. */
INLINE V ending_at(Machine *m, V list, V *end) {
  LENGTH(list) = end - ITEMS(list), m->top = end;
  return list;
}

FN V list_of(Machine *m, V length, const V *items) {
  spend(m, length);
  V list = new_list(m, length);
  for (V n = 0; n < length; n++) ITEMS(list)[n] = items[n];
  LENGTH(list) = length;
  return list;
}

FN V through(Machine *m, V low, V high) {
  V length = greatest(0, high - low + 1), list = new_list(m, within(m, ARENA, length));
  spend(m, length);
  for (V n = low; n <= high; n++) push(list, n);
  return list;
}

INLINE V item_at(V list, V place, V blank) {
  return place > 0 && place <= LENGTH(list) ? LIST(list)[place] : blank;
}

FN int lists_are_equal(Machine *m, V a, V b, int depth) {
  if (LENGTH(a) != LENGTH(b)) return 0;
  spend(m, LENGTH(a) + 1);
  for (V n = 1; n <= LENGTH(a); n++) {
    V x = LIST(a)[n], y = LIST(b)[n];
    if (depth > 1 ? !lists_are_equal(m, x, y, depth - 1) : x != y) return 0;
  }
  return 1;
}

/* `depth` is that of the values themselves: 0 if they are no lists. */
INLINE int are_equal(Machine *m, V a, V b, int depth) {
  return depth ? lists_are_equal(m, a, b, depth) : a == b;
}

/* From 1; 0 if it is not there. */
INLINE V place_in(Machine *m, V item, V list, int depth) {
  spend(m, LENGTH(list));
  for (V n = 1; n <= LENGTH(list); n++)
    if (are_equal(m, item, LIST(list)[n], depth)) return n;
  return 0;
}

FN V concatenated(Machine *m, V lists) {
  V length = 0;
  EACH(list, lists) length += LENGTH(*list);
  spend(m, length);
  V all = new_list(m, length), *next = ITEMS(all);
  EACH(list, lists) EACH(item, *list) *next++ = *item;
  LENGTH(all) = length;
  return all;
}

FN V joined(Machine *m, V a, V b) {
  if (!LENGTH(a) || !LENGTH(b)) return LENGTH(a) ? a : b;
  V both[] = {2, a, b};
  return concatenated(m, AS_LIST(both));
}

FN V without(Machine *m, V items, V others, int depth) {
  if (!LENGTH(items) || !LENGTH(others)) return items;
  V left = list_of(m, LENGTH(items), ITEMS(items));
  EACH(other, others) {
    V place = place_in(m, *other, left, depth);
    if (!place) continue;
    for (; place < LENGTH(left); place++) LIST(left)[place] = LIST(left)[place + 1];
    LENGTH(left)--;
  }
  return left;
}

FN V first_few(Machine *m, V list, V count) {
  return count >= LENGTH(list) ? list : list_of(m, greatest(0, count), ITEMS(list));
}

FN V reversed(Machine *m, V list) {
  spend(m, LENGTH(list));
  V result = new_list(m, LENGTH(list));
  for (V n = LENGTH(list); n > 0; n--) push(result, LIST(list)[n]);
  return result;
}

FN V distinct(Machine *m, V list, Sort of_items) {
  V result = new_list(m, LENGTH(list)), keys = new_list(m, LENGTH(list));
  EACH(item, list) {
    V key = of_items == PIECES_HELD ? PLACED(*item).component : *item;
    if (!place_in(m, key, keys, DEPTH(of_items))) push(keys, key), push(result, *item);
  }
  return result;
}

/* Rankings. `measures` holds `width` numbers for each item. */

INLINE int compare_measures(V measures, int width, V a, V b) {
  for (int n = 0; n < width; n++) {
    V x = ITEMS(measures)[a * width + n], y = ITEMS(measures)[b * width + n];
    if (x != y) return x < y ? -1 : 1;
  }
  return 0;
}

FN V index_of_extreme(V items, V measures, int width, int sign) {
  V found = 0;
  for (V n = 1; n < LENGTH(items); n++)
    if (compare_measures(measures, width, n, found) == sign) found = n;
  return found;
}

FN V extreme(V items, V measures, int width, int sign, V blank) {
  return item_at(items, 1 + index_of_extreme(items, measures, width, sign), blank);
}

FN V extreme_number(Machine *m, V numbers, int sign) {
  spend(m, LENGTH(numbers));
  return extreme(numbers, numbers, 1, sign, 0);
}

FN V top(Machine *m, V items, V measures, int width) {
  V result = new_list(m, LENGTH(items)), best = index_of_extreme(items, measures, width, 1);
  for (V n = 0; n < LENGTH(items); n++)
    if (!compare_measures(measures, width, n, best)) push(result, ITEMS(items)[n]);
  return result;
}

/* The items' indices in order of their measures, rising (1) or falling (-1). A stable merge sort. */
FN V *order_of(Machine *m, V count, V measures, int width, int sign) {
  V *from = reserve(m, count), *to = reserve(m, count);
  for (V n = 0; n < count; n++) from[n] = n;
  for (V run = 1; run < count; run *= 2) {
    spend(m, count);
    for (V start = 0; start < count; start += 2 * run) {
      V a = start, middle = least(start + run, count), b = middle, end = least(b + run, count);
      for (V n = start; n < end; n++) {
        int takes_b = a == middle ||
                      (b < end && compare_measures(measures, width, from[a], from[b]) == sign);
        to[n] = from[takes_b ? b++ : a++];
      }
    }
    V *merged = to;
    to = from, from = merged;
  }
  return from;
}

FN V sorted(Machine *m, V items, V measures, int width) {
  V result = new_list(m, LENGTH(items)), *order = order_of(m, LENGTH(items), measures, width, 1);
  for (V n = 0; n < LENGTH(items); n++) push(result, ITEMS(items)[order[n]]);
  return result;
}

/* Finds an item a supplier, handing others on to new ones if need be. */
FN int supply(Machine *m, V item, V suppliers, V *supplying, V *tried, V round, int depth) {
  enter(m, 1 + LENGTH(suppliers));
  for (V n = 0; n < LENGTH(suppliers); n++) {
    if (tried[n] == round || !place_in(m, item, ITEMS(suppliers)[n], depth)) continue;
    tried[n] = round;
    if (supplying[n] == UNSET || supply(m, supplying[n], suppliers, supplying, tried, round, depth)) {
      supplying[n] = item;
      return 1;
    }
  }
  return 0;
}

FN V cheapest(Machine *m, V needed, V rates, V suppliers, V waived, int depth) {
  V total = 0;
  if (!LENGTH(needed) || (!LENGTH(suppliers) && waived <= 0)) {
    EACH(rate, rates) total = add(m, total, *rate);
    return total;
  }
  V *supplying = reserve(m, LENGTH(suppliers)), *tried = reserve(m, LENGTH(suppliers));
  for (V n = 0; n < LENGTH(suppliers); n++) supplying[n] = tried[n] = UNSET;
  V *dearest_first = order_of(m, LENGTH(needed), rates, 1, -1);
  for (V n = 0; n < LENGTH(needed); n++) {
    V item = ITEMS(needed)[dearest_first[n]];
    if (!supply(m, item, suppliers, supplying, tried, n, depth) && waived-- <= 0)
      total = add(m, total, ITEMS(rates)[dearest_first[n]]);
  }
  return total;
}

/* A copy that lasts as long as the machine. */
FN V lasting(Machine *m, V list, int depth) {
  V *copy = allocate(m, sizeof(V) * (size_t)(LENGTH(list) + 1));
  copy[0] = LENGTH(list);
  for (V n = 1; n <= LENGTH(list); n++)
    copy[n] = depth > 1 ? lasting(m, LIST(list)[n], depth - 1) : LIST(list)[n];
  return AS_LIST(copy);
}

/* A copy that outlasts the scratch lists, until the arena is next tidied; 0 if there is no room. */
FN V remembered(Machine *m, V list, int depth) {
  if (LENGTH(list) >= m->memo_arena + KEPT - m->memo_top) return 0;
  V *copy = m->memo_top;
  m->memo_top += LENGTH(list) + 1;
  memcpy(copy, LIST(list), sizeof(V) * (size_t)(LENGTH(list) + 1));
  for (V n = 1; depth > 1 && n <= copy[0]; n++)
    if (!(copy[n] = remembered(m, copy[n], depth - 1))) return 0;
  return AS_LIST(copy);
}

/* For the next time that it is asked for, if no piece has moved by then. */
FN V noted(Machine *m, Memo *memo, V zone, V piece, V list) {
  V copy = remembered(m, list, 1);
  if (copy) *memo = (Memo){m->s.version, copy, zone, piece};
  return copy ? copy : list;
}
