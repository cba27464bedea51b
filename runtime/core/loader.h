/* SPDX-License-Identifier: MIT */
/* Every use of the dynamic loader lies between these two calls, which keep fork() out. */
#ifndef HALTER_CORE_LOADER_H
#define HALTER_CORE_LOADER_H

void core_loader_enter(void);
void core_loader_leave(void);

#endif
