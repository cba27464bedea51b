/* SPDX-License-Identifier: MIT */
/* A template that rounds a float or a double to the bits of a half, once and in any mode. */

#define HALF_FRACTION_BITS 10
#define HALF_BIAS 15
#define HALF_SIGN 0x8000
#define HALF_INFINITY 0x7c00
#define HALF_NAN 0x7e00

/* @value without its @count lowest bits. */
HELPER U round_off(U value, U count, enum rounding mode, bool negative)
{
	U dropped = ((U)1 << count) - 1;
	U to_even = dropped / 2 + ((value >> count) & 1);
	U directed = rounds_away(mode, negative) ? dropped : 0;

	return (value + (mode == TO_NEAREST ? to_even : directed)) >> count;
}

/* The significand's leading one, and a carry out of it, add to the exponent's field. */
HELPER ushort to_half(T x, enum rounding mode)
{
	bool negative = signbit(x);
	U magnitude = AS(U, fabs(x));
	S biased = magnitude >> FRACTION_BITS;
	U significand = (magnitude & FRACTION_MASK) | (U)(biased != 0) << FRACTION_BITS;
	S exponent = biased - (EXPONENT_BIAS - HALF_BIAS) - 1;
	S excess = FRACTION_BITS - HALF_FRACTION_BITS +
		   clamp(-exponent, (S)0, (S)HALF_FRACTION_BITS + 2);
	U rounded = (max(exponent, (S)0) << HALF_FRACTION_BITS) +
		    round_off(significand, excess, mode, negative);
	bool may_overflow = (mode == TO_NEAREST) | rounds_away(mode, negative) | isinf(x);
	U number = min(rounded, (U)HALF_INFINITY - !may_overflow);

	return (x != x ? HALF_NAN : number) | (negative ? HALF_SIGN : 0);
}
