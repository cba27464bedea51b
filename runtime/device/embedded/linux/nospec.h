/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_NOSPEC_H
#define HALTER_STANDIN_NOSPEC_H

/* The embedded device keeps no secret from its client. */
#define array_index_nospec(index, size) (index)

#endif
