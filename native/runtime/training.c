/* Fits the network to examples, by Adam. Only the rows that a batch has used are moved. */

enum { BATCH = 128 };
static const float MOMENTUM = 0.8f, MEMORY = 200, DECAY = 0.15f;

/* A position with how its game went on; or a piece, what lies beside one cell less what lies beside
   another, and how much better the first cell proved. Its features follow it. */
typedef struct { int32_t count, is_placing; float targets[OUTPUTS]; Term features[]; } Example;

/* The slope of the error, for those of some rows that are in `used`. */
typedef struct { Row *rows; Features used; } Slopes;
typedef struct { Slopes features, weights; Row *velocities; float *squares, *steps; } Trainer;

INLINE Row *slope_of(Slopes *slopes, int32_t index) {
  if (slopes->used.amounts[index] == 0) note(&slopes->used, index, 1), slopes->rows[index] = (Row){0};
  return &slopes->rows[index];
}

FN void blame_features(Trainer *t, const Term *features, int count, const Row *slope) {
  for (int n = 0; n < count; n++) add_row(slope_of(&t->features, features[n].index), slope, features[n].amount);
}

FN void learn_position(Network *net, Trainer *t, const Example *example) {
  Activity now = {.count = 0};
  Row first = {0}, second = {0};
  add_features(net, &now.first, example->features, example->count);
  run_network(net, &now);
  for (int n = 0; n < OUTPUTS; n++) {
    float error = clamped(now.outputs[n] - example->targets[n], 3);
    first.units[n] = SHORTCUT * error;
    add_row(slope_of(&t->weights, n), &now.second, error), add_row(&second, &net->weights[n], error);
  }
  pass_where(&second, &now.second);
  for (const Term *unit = now.active; unit < now.active + now.count; unit++) {
    add_row(slope_of(&t->weights, unit->index), &second, unit->amount);
    if (unit->index != SECOND_BIAS) first.units[unit->index - SECOND_LAYER] = dot(&net->weights[unit->index], &second);
  }
  blame_features(t, example->features, example->count, &first);
}

FN void learn_placing(Network *net, Trainer *t, const Example *example) {
  const Row *piece = weight_of(net, example->features[0].index);
  Row beside = {0}, slope = {0};
  add_features(net, &beside, example->features + 1, example->count - 1);
  float error = clamped(dot(piece, &beside) - example->targets[0], 1);
  add_row(slope_of(&t->features, example->features[0].index), &beside, error), add_row(&slope, piece, error);
  blame_features(t, example->features + 1, example->count - 1, &slope);
}

FN void take_step(Network *net, Trainer *t, float rate) {
  for (int n = 0; n < t->features.used.count; n++) {
    int32_t feature = t->features.used.terms[n].index;
    Makeup makeup = makeup_of(net, feature);
    for (const Term *term = makeup.terms; term < makeup.terms + makeup.count; term++)
      add_row(slope_of(&t->weights, makeup.first + term->index), &t->features.rows[feature], term->amount);
  }
  for (int n = 0; n < t->weights.used.count; n++) {
    int32_t row = t->weights.used.terms[n].index;
    Row *slope = &t->weights.rows[row], *velocity = &t->velocities[row], *weights = &net->weights[row];
    t->steps[row] += t->steps[row] < MEMORY;
    t->squares[row] += (dot(slope, slope) / WIDTH - t->squares[row]) / t->steps[row];
    float scale = (1 - MOMENTUM) / __builtin_sqrtf(t->squares[row] + 1e-8f), keep = 1 - rate * DECAY;
    for (int each = 0; each < VECTORS; each++) {
      /* Adding and taking away 1 rounds off what is too small to matter, and slow to work with. */
      velocity->vectors[each] = velocity->vectors[each] * MOMENTUM + slope->vectors[each] * scale + 1 - 1;
      weights->vectors[each] = weights->vectors[each] * keep - velocity->vectors[each] * rate;
    }
  }
  clear_features(&t->features.used), clear_features(&t->weights.used), net->edition++;
}

FN void train(Machine *m, Network *net, Trainer *t, V examples, V batches, float rate, Luck luck) {
  for (; batches && LENGTH(examples); batches--) {
    refuel(m);
    for (int n = 0; n < BATCH; n++) {
      const Example *example = (const Example *)LIST(ITEMS(examples)[luck_below(&luck, LENGTH(examples))]);
      (example->is_placing ? learn_placing : learn_position)(net, t, example);
    }
    take_step(net, t, rate);
  }
}
