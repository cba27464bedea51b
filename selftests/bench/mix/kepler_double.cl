// SPDX-License-Identifier: MIT
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

/* Solves Kepler's equation, E - e sin E = M, by Newton's method. */
kernel void kepler_double(global double *anomaly, global const double *mean,
			  global const double *eccentricity, int n)
{
	int i = get_global_id(0);
	if (i >= n)
		return;
	double m = mean[i], e = eccentricity[i], guess = m + e * sin(m);
	for (int step = 0; step < 20; step++) {
		double change = (guess - e * sin(guess) - m) / (1.0 - e * cos(guess));
		guess -= change;
		if (fabs(change) < 1e-12)
			break;
	}
	anomaly[i] = guess;
}
