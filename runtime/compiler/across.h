/* SPDX-License-Identifier: MIT */
/*
 * What the builtins can ask of the lanes of a sub-group, of those that are switched on. Shared by
 * the compiler and the library. T is any scalar type, and an operation is a constant.
 *
 *	ulong __halter_lanes_ballot(bool)		a bit for each lane that says true
 *	T __halter_lanes_shuffle(T, uint lane)		that lane's value; the index wraps
 *	T __halter_lanes_reduce(T, operation)
 *	T __halter_lanes_inclusive(T, operation)	of the lanes up to this one
 *	T __halter_lanes_exclusive(T, operation)	of those before it, or the identity
 *	T __halter_lanes_cluster(T, operation, uint n)	of its aligned run of n, a power of two
 */
#ifndef HALTER_COMPILER_ACROSS_H
#define HALTER_COMPILER_ACROSS_H

/* The signed ones serve for floating types too. */
enum across_operation {
	ACROSS_ADD,
	ACROSS_MUL,
	ACROSS_SIGNED_MIN,
	ACROSS_SIGNED_MAX,
	ACROSS_UNSIGNED_MIN,
	ACROSS_UNSIGNED_MAX,
	ACROSS_AND,
	ACROSS_OR,
	ACROSS_XOR,
};

#endif
