// SPDX-License-Identifier: MIT
int next_twice(void);

kernel void use(global int *out)
{
	*out = next_twice();
}
