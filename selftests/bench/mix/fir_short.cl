// SPDX-License-Identifier: MIT
/* A Q15 filter that saturates. The input has taps - 1 samples more than the output. */
kernel void fir_short(global short *out, global const short *in, constant short *coefficient,
		      int taps, int n)
{
	int i = get_global_id(0);
	if (i >= n)
		return;
	int sum = 1 << 14;
	for (int t = 0; t < taps; t++)
		sum += coefficient[t] * in[i + t];
	out[i] = convert_short_sat(sum >> 15);
}
