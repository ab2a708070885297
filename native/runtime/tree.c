/* What a budget buys the expert: a Monte Carlo tree search, with its judgement in place of playouts.
   Each playout is in a deal of its own, and a node is what its player can see, so no plan can count
   on a piece that is not yet turned up. */

enum { BRANCHES = 10, MOST_NODES = 1 << 16, DEEPEST = 64, FIRST_PLAYOUTS = 3 };
static const double CURIOSITY = 0.06, HOPELESS = -1e3;

/* The first of its visits is the judgement of the move itself. */
typedef struct { int32_t index, visits; double total; } Branch;
typedef struct { uint64_t key; int32_t search, count, visits; Branch branches[BRANCHES]; } Node;
struct Tree { int32_t search, nodes; Node table[2 * MOST_NODES]; };

INLINE double mean_of(const Branch *branch) { return branch->total / branch->visits; }

FN uint64_t sight_of(Machine *m, uint64_t path) {
  uint64_t pieces = 0;
  for (V zone = 1; zone < ZONES; zone++)
    for (V n = 0; n < extent(m, zone); n++) {
      V piece = SLOTS_OF(zone)[n];
      if (piece && sees(m, m->s.player, piece)) pieces += mixed((uint64_t)(zone << 16 | n), PLACED(piece).component);
    }
  for (int track = 0; track < TRACKS; track++)
    for (int seat = 0; !TRACK_SORT[track] && seat <= m->s.players; seat++) pieces = pieces * 31 + (uint64_t)m->s.tracks[track][seat];
  return mixed(mixed(path, pieces), (uint64_t)(m->s.moves * SEATS + m->s.player));
}

FN void grow(Machine *m, Mind *mind, Node *node, Choices choices) {
  Expert *x = m->expert;
  weigh_moves(m, mind, choices);
  node->count = (int32_t)least(x->count, BRANCHES), node->visits = 0;
  for (int n = 0; n < node->count; n++) node->branches[n] = (Branch){(int32_t)x->candidates[n].indices[0], 1, x->candidates[n].worth};
}

FN Node *node_at(Machine *m, Mind *mind, uint64_t key) {
  Tree *tree = m->expert->tree;
  uint64_t slot = key % (2 * MOST_NODES);
  while (tree->table[slot].search == tree->search && tree->table[slot].key != key) slot = (slot + 1) % (2 * MOST_NODES);
  Node *node = &tree->table[slot];
  if (node->search != tree->search) {
    node->key = key, node->search = tree->search, tree->nodes++;
    grow(m, mind, node, (Choices){m->s.moves, NULL});
  }
  return node;
}

FN Branch *promising(Node *node) {
  double curiosity = CURIOSITY * __builtin_sqrt(node->visits++), highest = 0;
  Branch *best = NULL;
  for (Branch *branch = node->branches; branch < node->branches + node->count; branch++) {
    double hope = mean_of(branch) + curiosity / branch->visits;
    if (!best || hope > highest) best = branch, highest = hope;
  }
  return best;
}

FN __attribute__((noinline)) int goes_wrong(Machine *m, V index) {
  jmp_buf here;
  m->on_slip = &here;
  if (setjmp(here)) return m->on_slip = NULL, 1;
  play(m, index), m->on_slip = NULL;
  return 0;
}

/* Goes on until the player at the root has weighed a new position. Each player's moves are credited
   with that player's own last judgement, so nobody's gain need be another's loss. */
FN void play_branch(Machine *m, Mind *mind, Branch *first) {
  Branch *path[DEEPEST] = {first};
  V movers[DEEPEST] = {m->s.player};
  double worths[SEATS];
  int depth = 1, judged_at[SEATS] = {0};
  uint64_t key = 0;
  for (; depth < DEEPEST; depth++) {
    mind->steps++;
    if (goes_wrong(m, path[depth - 1]->index)) {
      /* Its player will avoid it from now on. */
      path[--depth]->total += BROKEN;
      break;
    }
    if (!m->s.moves) {
      for (V player = 1; player <= m->s.players; player++) worths[player] = worth_of(outcome(m, player)), judged_at[player] = depth;
      break;
    }
    Node *node = node_at(m, mind, key = sight_of(m, key + (uint64_t)path[depth - 1]->index));
    path[depth] = promising(node), movers[depth] = m->s.player;
    worths[m->s.player] = mean_of(path[depth]), judged_at[m->s.player] = depth;
    if (node->visits == 1 && m->s.player == movers[0]) break;
  }
  while (depth--) {
    int is_news = judged_at[movers[depth]] > depth && worths[movers[depth]] > HOPELESS;
    double worth = is_news ? worths[movers[depth]] : mean_of(path[depth]);
    path[depth]->total += worth, path[depth]->visits++;
  }
}

/* Sequential halving: the moves that are left meet the same deals, and then the worse half goes. */
FN V look_ahead(Machine *m, Mind *mind, Choices choices, V budget) {
  Expert *x = m->expert;
  Node root;
  x->tree = x->tree ? x->tree : allocate(m, sizeof(Tree));
  x->tree->search++, x->tree->nodes = 0;
  save(m, &mind->turn);
  grow(m, mind, &root, choices);
  V judging = mind->steps, playouts = budget / (2 * judging), rounds = 1;
  int count = (int)least(root.count, greatest(2, playouts / (2 * FIRST_PLAYOUTS)));
  while (count > 1 && root.branches[count - 1].total < BROKEN / 2) count--;
  while (1 << rounds < count) rounds++;
  for (V round = 1; count > 1; round++, count = (count + 1) / 2) {
    while (mind->steps - judging < budget * round / rounds && x->tree->nodes + BRANCHES * DEEPEST < MOST_NODES) {
      Luck deal = next_luck(&mind->luck);
      for (int n = 0; n < count; n++) {
        mind->luck = deal;
        restore(m, &mind->turn), redeal(m, &mind->luck), play_branch(m, mind, &root.branches[n]);
      }
    }
    for (int n = 1; n < count; n++)
      for (Branch *at = root.branches + n, moved = *at; at > root.branches && mean_of(at - 1) < mean_of(&moved); at--)
        at[0] = at[-1], at[-1] = moved;
  }
  restore(m, &mind->turn);
  return root.branches[0].index;
}

FN V experts_move(Machine *m, Mind *mind, Choices choices, V budget) {
  require(m, m->expert != NULL);
  if (m->expert->is_untaught) return by_the_estimate(m, mind, budget ? SEARCH : GREEDY, choices, budget);
  mind->judge = by_the_network;
  if (budget) return look_ahead(m, mind, choices, budget);
  weigh_moves(m, mind, choices);
  return m->expert->candidates[0].indices[0];
}
