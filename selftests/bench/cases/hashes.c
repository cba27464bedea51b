// SPDX-License-Identifier: MIT
/* Hashes and random numbers. */
#include <math.h>
#include <string.h>

#include "cases.h"

#define MESSAGE_WORDS 13
#define CRC_POLYNOMIAL 0xedb88320u

struct sha_constants {
	uint32_t initial[8], round[64];
};

static bool is_prime(int n)
{
	for (int divisor = 2; divisor < n; divisor++)
		if (n % divisor == 0)
			return false;
	return true;
}

/* They are the fractions of the square and cube roots of the first primes. */
static void derive_constants(struct sha_constants *constants)
{
	for (int n = 2, i = 0; i < 64; n++) {
		if (!is_prime(n))
			continue;
		if (i < 8)
			constants->initial[i] = fmod(sqrt(n), 1) * 0x1p32;
		constants->round[i++] = fmod(cbrt(n), 1) * 0x1p32;
	}
}

static uint32_t ror(uint32_t x, int bits)
{
	return x >> bits | x << (32 - bits);
}

static bool is_digest(const uint32_t *digest, const uint32_t *message,
		      const struct sha_constants *constants)
{
	uint32_t w[64] = { [MESSAGE_WORDS] = 1u << 31, [15] = 32 * MESSAGE_WORDS }, s[8];
	bool right = true;

	memcpy(w, message, MESSAGE_WORDS * sizeof(*w));
	memcpy(s, constants->initial, sizeof(s));
	for (int t = 16; t < 64; t++)
		w[t] = w[t - 16] + (ror(w[t - 15], 7) ^ ror(w[t - 15], 18) ^ w[t - 15] >> 3) +
		       w[t - 7] + (ror(w[t - 2], 17) ^ ror(w[t - 2], 19) ^ w[t - 2] >> 10);
	for (int t = 0; t < 64; t++) {
		uint32_t first = s[7] + (ror(s[4], 6) ^ ror(s[4], 11) ^ ror(s[4], 25)) +
				 ((s[4] & s[5]) | (~s[4] & s[6])) + constants->round[t] + w[t];
		uint32_t second = (ror(s[0], 2) ^ ror(s[0], 13) ^ ror(s[0], 22)) +
				  ((s[0] & s[1]) | (s[2] & (s[0] | s[1])));

		for (int i = 7; i > 0; i--)
			s[i] = s[i - 1];
		s[4] += first;
		s[0] = first + second;
	}
	for (int i = 0; i < 8; i++)
		right &= digest[i] == constants->initial[i] + s[i];
	return right;
}

bool sha256(struct bench *bench)
{
	const int n = SIZE(100000, 200);
	const uint32_t *digest = arg_output(bench, 8 * n * sizeof(*digest));
	const uint32_t *message = arg_words(bench, MESSAGE_WORDS * n);
	struct sha_constants constants;
	bool right = true;

	arg_int(bench, n);
	run_1d(bench, n, 64);
	declare_work(bench, 0, buffer_bytes(bench));

	hash_words(bench, digest, 8 * n);
	derive_constants(&constants);
	for (int i = 0; i < n; i++)
		right &= is_digest(&digest[8 * i], &message[MESSAGE_WORDS * i], &constants);
	return right;
}

static uint32_t divide_byte(uint32_t crc)
{
	for (int bit = 0; bit < 8; bit++)
		crc = crc >> 1 ^ (-(crc & 1) & CRC_POLYNOMIAL);
	return crc;
}

bool crc32(struct bench *bench)
{
	const int n = SIZE(4096, 24), length = 1500;
	const uint32_t *out = arg_output(bench, n * sizeof(*out));
	const uint8_t *data = arg_words(bench, n * length / 4);
	uint32_t *table = zalloc(256 * sizeof(*table));
	bool right = true;

	for (int byte = 0; byte < 256; byte++)
		table[byte] = divide_byte(byte);
	arg_buffer(bench, table, 256 * sizeof(*table), false);
	arg_int(bench, length);
	run_1d(bench, n, 1);
	declare_work(bench, 0, buffer_bytes(bench));

	hash_words(bench, out, n);
	for (int packet = 0; packet < n; packet++) {
		uint32_t crc = ~0u;

		for (int i = 0; i < length; i++)
			crc = divide_byte(crc ^ *data++);
		right &= out[packet] == ~crc;
	}
	return right;
}

static bool is_philox(const uint32_t *got, uint32_t index, uint32_t seed)
{
	uint32_t c[4] = { index };

	for (uint32_t round = 0; round < 10; round++) {
		uint64_t first = 0xd2511f53ull * c[0], second = 0xcd9e8d57ull * c[2];

		c[0] = second >> 32 ^ c[1] ^ (seed + round * 0x9e3779b9u);
		c[1] = second;
		c[2] = first >> 32 ^ c[3] ^ (round * 0xbb67ae85u);
		c[3] = first;
	}
	return !memcmp(got, c, sizeof(c));
}

bool philox(struct bench *bench)
{
	const int n = SIZE(1 << 20, 1 << 9), seed = 12345;
	const uint32_t *out = arg_output(bench, n * sizeof(cl_uint4));
	bool right = true;

	arg_int(bench, seed);
	run_1d(bench, n, ANY_SIZE);
	declare_work(bench, 0, buffer_bytes(bench));

	hash_words(bench, out, 4 * n);
	for (int i = 0; i < n; i++)
		right &= is_philox(&out[4 * i], i, seed);
	return right;
}

static double uniform(uint32_t *state)
{
	*state ^= *state << 13;
	*state ^= *state >> 17;
	*state ^= *state << 5;
	return ((*state >> 8) + 1) * 0x1p-24;
}

static double mean_payoff(uint32_t state, double strike, double vol, int draws)
{
	double sum = 0;

	for (int d = 0; d < draws; d++) {
		double radius = sqrt(-2 * log(uniform(&state))), angle = 2 * M_PI * uniform(&state);

		sum += fmax(exp(vol * (radius * cos(angle) - vol / 2)) - strike, 0);
		sum += fmax(exp(vol * (radius * sin(angle) - vol / 2)) - strike, 0);
	}
	return sum / (2 * draws);
}

bool monte_carlo(struct bench *bench)
{
	const int n = SIZE(1 << 13, 1 << 7), draws = 64;
	const float strike = 1.05f, vol = 0.3f;
	const float *mean = arg_output(bench, n * sizeof(float));
	const uint32_t *seed = arg_words(bench, n);
	bool right;

	arg_float(bench, strike);
	arg_float(bench, vol);
	arg_int(bench, draws);
	run_1d(bench, n, 64);
	declare_work(bench, 0, buffer_bytes(bench));

	right = sum_floats(bench, mean, n);
	for (int i = 0; i < n; i += SIZE(3, 1))
		right &= close_to(mean[i], mean_payoff(seed[i] | 1, strike, vol, draws), 1e-5);
	return right;
}
