// SPDX-License-Identifier: MIT

kernel void mark(global uint *cell)
{
	*cell = 1;
}

kernel void hold(global volatile uint *released)
{
	while (!*released)
		;
}
