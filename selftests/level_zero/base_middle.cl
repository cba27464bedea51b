// SPDX-License-Identifier: MIT
int next(void);

int next_twice(void)
{
	next();
	return next();
}
