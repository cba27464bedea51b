// SPDX-License-Identifier: MIT
/* In (0, 1], from a xorshift generator. */
float uniform(uint *state)
{
	uint x = *state;
	x ^= x << 13;
	x ^= x >> 17;
	x ^= x << 5;
	*state = x;
	return ((x >> 8) + 1) * (1.0f / 16777216.0f);
}

float2 box_muller(uint *state)
{
	float radius = sqrt(-2.0f * log(uniform(state)));
	float angle = 2.0f * M_PI_F * uniform(state);
	return (float2)(radius * cos(angle), radius * sin(angle));
}

/* The mean payoff of a call option on a price that starts at 1, over two paths a draw. */
kernel void monte_carlo(global float *mean, global const uint *seed, float strike, float vol,
			int draws)
{
	int i = get_global_id(0);
	uint state = seed[i] | 1;
	float sum = 0.0f, drift = -0.5f * vol * vol;
	for (int d = 0; d < draws; d++) {
		float2 z = box_muller(&state);
		sum += fmax(exp(drift + vol * z.x) - strike, 0.0f);
		sum += fmax(exp(drift + vol * z.y) - strike, 0.0f);
	}
	mean[i] = sum / (2 * draws);
}
