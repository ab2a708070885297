/* A small neural network. It uses only the arithmetic that IEEE 754 defines exactly, in a fixed
   order, so the same games teach it the same weights on every machine. */

enum { WIDTH = 64, VECTORS = WIDTH / 4 };
typedef float Vector __attribute__((vector_size(16), aligned(4)));
typedef int32_t Mask __attribute__((vector_size(16), aligned(4)));
/* All weights lie in rows, and all that is done with them is to add rows up and to multiply two. */
typedef union { Vector vectors[VECTORS]; float units[WIDTH]; } Row;
/* So much of a feature, of a trait or of a row. */
typedef struct { int32_t index; float amount; } Term;

/* The rows, as `expert/layout.py` names them. After the inner layers come the plain features, which
   have a row each. Then each site has a row for each trait. */
enum { POINTS, WINS, OUTPUTS };
enum { SECOND_LAYER = OUTPUTS, SECOND_BIAS = SECOND_LAYER + WIDTH, FIRST_PLAIN };

/* A feature is plain, or is a component at a site. Such a feature weighs as much as the component's
   traits do there, so one that has never been met is rated by those that it shares. */
typedef struct {
  Row *weights;
  int32_t plain, sites, traits;
  Term *traits_of[COMPONENTS];
  int trait_counts[COMPONENTS];
  /* What each feature weighs, worked out when it is first needed under this `edition`. */
  Row *features;
  int32_t *editions, edition;
} Network;

typedef struct { Row first, second; Term active[WIDTH + 1]; int count; float outputs[OUTPUTS]; } Activity;

static const float SHORTCUT = 0.1f;

#define UNROLLED _Pragma("GCC unroll 16")

/* A half at a time, which is what the registers hold. */
FN void add_rows(Row *sum, const Row *rows, const Term *terms, int count) {
  for (int half = 0; half < VECTORS; half += VECTORS / 2) {
    Vector total[VECTORS / 2];
    UNROLLED for (int n = 0; n < VECTORS / 2; n++) total[n] = sum->vectors[half + n];
    for (const Term *term = terms; term < terms + count; term++)
      UNROLLED for (int n = 0; n < VECTORS / 2; n++) total[n] += rows[term->index].vectors[half + n] * term->amount;
    UNROLLED for (int n = 0; n < VECTORS / 2; n++) sum->vectors[half + n] = total[n];
  }
}

INLINE void add_row(Row *sum, const Row *row, float amount) {
  UNROLLED for (int n = 0; n < VECTORS; n++) sum->vectors[n] += row->vectors[n] * amount;
}

FN float dot(const Row *a, const Row *b) {
  Vector even = {0}, odd = {0};
  UNROLLED for (int n = 0; n < VECTORS; n += 2) even += a->vectors[n] * b->vectors[n], odd += a->vectors[n + 1] * b->vectors[n + 1];
  even += odd;
  return (even[0] + even[1]) + (even[2] + even[3]);
}

/* Clears the units at which `gate` is not above zero. */
INLINE void pass_where(Row *row, const Row *gate) {
  UNROLLED for (int n = 0; n < VECTORS; n++) row->vectors[n] = (Vector)((Mask)row->vectors[n] & (gate->vectors[n] > 0));
}

INLINE float clamped(float x, float limit) { return x > limit ? limit : x > -limit ? x : -limit; }

/* The logistic function, near enough, without a library whose last digits may differ. */
FN float logistic(float x) {
  float power = 1 + __builtin_fabsf(clamped(x, 12)) / 64;
  for (int n = 0; n < 6; n++) power *= power;
  return (x < 0 ? 1 : power) / (1 + power);
}

INLINE int32_t feature_at(const Network *net, V site, V component) { return (int32_t)(net->plain + site * COMPONENTS + component); }
INLINE V feature_count(const Network *net) { return feature_at(net, net->sites, 0); }
INLINE V row_count(const Network *net) { return net->plain + net->sites * net->traits; }

/* The rows that make up a feature: the terms count from `first`. */
typedef struct { int32_t first; const Term *terms; int count; } Makeup;

INLINE Makeup makeup_of(const Network *net, int32_t feature) {
  static const Term itself = {0, 1};
  if (feature < net->plain) return (Makeup){feature, &itself, 1};
  int site = (feature - net->plain) / COMPONENTS, component = (feature - net->plain) % COMPONENTS;
  return (Makeup){net->plain + site * net->traits, net->traits_of[component], net->trait_counts[component]};
}

INLINE const Row *weight_of(Network *net, int32_t feature) {
  Row *weight = &net->features[feature];
  if (UNLIKELY(net->editions[feature] != net->edition)) {
    Makeup makeup = makeup_of(net, feature);
    net->editions[feature] = net->edition, *weight = (Row){0};
    add_rows(weight, net->weights + makeup.first, makeup.terms, makeup.count);
  }
  return weight;
}

FN void add_features(Network *net, Row *sum, const Term *features, int count) {
  for (int n = 0; n < count; n++) weight_of(net, features[n].index);
  add_rows(sum, net->features, features, count);
}

/* From `first`, the sum of the features. Its first units also go straight to the outputs, which lets
   small differences between two positions come through undistorted. */
FN void run_network(const Network *net, Activity *now) {
  now->count = 0;
  for (int unit = OUTPUTS; unit < WIDTH; unit++)
    now->active[now->count] = (Term){SECOND_LAYER + unit, now->first.units[unit]}, now->count += now->first.units[unit] > 0;
  now->active[now->count++] = (Term){SECOND_BIAS, 1};
  now->second = (Row){0};
  add_rows(&now->second, net->weights, now->active, now->count);
  pass_where(&now->second, &now->second);
  for (int n = 0; n < OUTPUTS; n++) now->outputs[n] = SHORTCUT * now->first.units[n] + dot(&net->weights[n], &now->second);
  now->outputs[WINS] = logistic(now->outputs[WINS]);
}
