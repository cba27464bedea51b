// SPDX-License-Identifier: MIT
/* It has what base_importer.cl imports, and a kernel of the same name as that one's. */
int next_twice(void)
{
	return 1;
}

kernel void use(global int *out)
{
	*out = 0;
}
