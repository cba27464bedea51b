/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_CAPABILITY_H
#define HALTER_STANDIN_CAPABILITY_H

/* All the clients of an embedded device are one process, which needs no leave to favour one. */
#define capable(capability) true

#endif
