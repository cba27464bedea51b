/* SPDX-License-Identifier: MIT */
/*
 * For the atomic functions of OpenCL C 2.0. Each reaches the whole system, whatever its scope.
 * Loads and updates are sequentially consistent, which satisfies any order at little or no cost. For a
 * store that can take a full fence, so a store looks at its order.
 */
#ifndef HALTER_BUILTINS_ATOMIC_H
#define HALTER_BUILTINS_ATOMIC_H

#include "library.h"

/* X(space, ...) for each address space that can hold an atomic object. */
#define EACH_SHARED_SPACE(X, ...) \
	X(global, ##__VA_ARGS__) X(local, ##__VA_ARGS__) X(GENERIC, ##__VA_ARGS__)

#define OBJECT(space, T) volatile space atomic_##T *p

/*
 * Defines @name, and @name_explicit with and without a scope. The statements may use `order`, which
 * is the first of the @orders.
 */
#define FORMS(R, name, orders, parameters, ...)                                          \
	BUILTIN R name##_explicit(OPEN parameters, ORDERS_##orders, memory_scope scope)  \
	{                                                                                \
		__VA_ARGS__;                                                             \
	}                                                                                \
	BUILTIN R name##_explicit(OPEN parameters, ORDERS_##orders)                      \
	{                                                                                \
		__VA_ARGS__;                                                             \
	}                                                                                \
	BUILTIN R name(OPEN parameters)                                                  \
	{                                                                                \
		__attribute__((unused)) const memory_order order = memory_order_seq_cst; \
                                                                                         \
		__VA_ARGS__;                                                             \
	}

#define OPEN(...) __VA_ARGS__
#define ORDERS_1 memory_order order
#define ORDERS_2 memory_order order, memory_order on_failure

#endif
