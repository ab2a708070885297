/* The interpreter's stable hash, which is BLAKE2b (RFC 7693) with a digest of 8 bytes; and the
   quick generator that the bots draw on. */

typedef struct { uint64_t h[8], total; uint8_t block[128]; int filled; } Hash;

static const uint64_t HASH_START[8] = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

/* The order of the message's words in each round, a hexadecimal digit for each. */
static const uint64_t HASH_SCHEDULE[10] = {
    0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
    0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
    0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};

INLINE uint64_t rotated(uint64_t x, int bits) { return x >> bits | x << (-bits & 63); }

INLINE void stir(uint64_t *v, int a, int b, int c, int d, const uint64_t *words, uint64_t which) {
  v[a] += v[b] + words[which >> 4 & 15], v[d] = rotated(v[d] ^ v[a], 32);
  v[c] += v[d], v[b] = rotated(v[b] ^ v[c], 24);
  v[a] += v[b] + words[which & 15], v[d] = rotated(v[d] ^ v[a], 16);
  v[c] += v[d], v[b] = rotated(v[b] ^ v[c], 63);
}

FN void compress(Hash *hash, int is_last) {
  uint64_t v[16], words[16];
  /* Every processor that Python runs on in earnest has the low byte first, as the hash has. */
  memcpy(words, hash->block, sizeof words);
  memcpy(v, hash->h, sizeof hash->h);
  memcpy(v + 8, HASH_START, sizeof HASH_START);
  v[12] ^= hash->total += (uint64_t)hash->filled;
  if (is_last) v[14] = ~v[14];
#pragma GCC unroll 12
  for (int round = 0; round < 12; round++) {
    uint64_t order = HASH_SCHEDULE[round % 10];
    stir(v, 0, 4, 8, 12, words, order >> 56), stir(v, 1, 5, 9, 13, words, order >> 48);
    stir(v, 2, 6, 10, 14, words, order >> 40), stir(v, 3, 7, 11, 15, words, order >> 32);
    stir(v, 0, 5, 10, 15, words, order >> 24), stir(v, 1, 6, 11, 12, words, order >> 16);
    stir(v, 2, 7, 8, 13, words, order >> 8), stir(v, 3, 4, 9, 14, words, order);
  }
  for (int n = 0; n < 8; n++) hash->h[n] ^= v[n] ^ v[n + 8];
  memset(hash->block, 0, sizeof hash->block);
  hash->filled = 0;
}

FN void hash_byte(Hash *hash, V byte) {
  if (hash->filled == 128) compress(hash, 0);
  hash->block[hash->filled++] = (uint8_t)byte;
}

FN void hash_number(Hash *hash, V number) {
  char digits[20];
  int count = 0;
  uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
  do digits[count++] = (char)('0' + size % 10);
  while (size /= 10);
  if (number < 0) hash_byte(hash, '-');
  while (count) hash_byte(hash, digits[--count]);
}

/* Of `first` alone if there is no label; else of it, the label and `last`. */
FN uint64_t stable_hash(V first, V label, V last) {
  Hash hash = {.filled = 0};
  memcpy(hash.h, HASH_START, sizeof HASH_START);
  hash.h[0] ^= 0x01010008;
  hash_number(&hash, first);
  if (label) {
    hash_byte(&hash, 0);
    EACH(byte, label) hash_byte(&hash, *byte);
    hash_byte(&hash, 0);
    hash_number(&hash, last);
  }
  compress(&hash, 1);
  return __builtin_bswap64(hash.h[0]);
}

/* SplitMix64, as in `luck.py`. */
typedef uint64_t Luck;

INLINE uint64_t next_luck(Luck *luck) {
  uint64_t x = *luck += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

INLINE uint64_t mixed(uint64_t a, uint64_t b) {
  Luck luck = a;
  luck = next_luck(&luck) ^ b;
  return next_luck(&luck);
}

INLINE V luck_below(Luck *luck, V count) {
  return (V)((next_luck(luck) >> 32) * (uint64_t)count >> 32);
}

/* Moves a random `count` of the items to the front, in a random order. */
FN void sample(Luck *luck, V *items, V length, V count) {
  for (V n = 0; n < count; n++) {
    V other = n + luck_below(luck, length - n), item = items[other];
    items[other] = items[n], items[n] = item;
  }
}
