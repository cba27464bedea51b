// SPDX-License-Identifier: MIT
global int last = 10;

int next(void)
{
	return ++last;
}
