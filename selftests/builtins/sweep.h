/* SPDX-License-Identifier: MIT */
/*
 * Compares calls on the device with references on the host, over many inputs, types and widths.
 * A list of calls is a function that sweep() runs once to learn the calls and then once for each
 * input. It must make the same CALL()s every time for one type and width.
 *
 *	static void calls(struct sweep *s, long double x, long double y, long double z)
 *	{
 *		CALL("sin(x)", sinl(x), .ulps = 4);
 *		CALL("convert_int#_sat(x)", saturate(&types[INT], truncl(x)), .type = &types[INT]);
 *	}
 *
 * In a call's text, # stands for the width. The kernel has these names:
 *	T		the scalar type
 *	V		the vector of T
 *	x, y, z, n	the inputs: three V and an int#
 *	xs, ys, i	the global arrays that x and y come from, and the work-item's index
 *	out		a variable of the result's type
 *	*g, *l		the same in global and in local memory
 */
#ifndef HALTER_SELFTESTS_BUILTINS_SWEEP_H
#define HALTER_SELFTESTS_BUILTINS_SWEEP_H

#include <math.h>

#include "number.h"

struct expectation {
	long double value;
	const struct type *type; /* of the result, if not T */
	double ulps; /* none: correctly rounded */
	long double slack; /* an absolute error that is allowed as well */
	bool any_zero; /* the sign of a zero is not specified */
	bool unless; /* nothing is specified for this input */
};

struct sweep {
	const struct type *type;
	int width;
	bool on_gpu; /* which has no halves, and promises less of floats */
	/* The input is element @lane of work-item @item. */
	size_t item;
	int lane;
	int n;
	const void *xs, *ys;
	struct sweep_state *state;
};

typedef void sweep_fn(struct sweep *s, long double x, long double y, long double z);

/* The other arguments initialise a struct expectation. */
#define CALL(text, ...) CALLF((text), __VA_ARGS__)

/* The same, with a format and its arguments in parentheses. */
#define CALLF(format, ...)                                                               \
	do {                                                                             \
		if (sweep_learning(s))                                                   \
			sweep_learn(s, &(struct expectation){ .value = __VA_ARGS__ },    \
				    SWEEP_OPEN format);                                  \
		else if (sweep_next(s))                                                  \
			sweep_compare(s, &(struct expectation){ .value = __VA_ARGS__ }); \
	} while (0)
#define SWEEP_OPEN(...) __VA_ARGS__

bool sweep_learning(const struct sweep *s);
void sweep_learn(struct sweep *s, const struct expectation *expected, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
bool sweep_next(struct sweep *s);
void sweep_compare(struct sweep *s, const struct expectation *expected);

/* Element @lane of this work-item's vector in s->xs or s->ys. */
long double sweep_lane(const struct sweep *s, const void *array, int lane);

/* Whether BUILTINS_LONG is set, which asks for every overload and many more inputs. */
bool long_run(void);

/*
 * Runs @calls for each type in @set, and returns how many were wrong, having said how. To save
 * compile time, a short run takes only one in @one_in of the vector forms.
 */
int sweep(sweep_fn *calls, unsigned int set, int one_in);

#endif
