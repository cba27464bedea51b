/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_EVENTFD_H
#define HALTER_STANDIN_EVENTFD_H

struct eventfd_ctx;

struct eventfd_ctx *eventfd_ctx_fdget(int fd);
void eventfd_ctx_put(struct eventfd_ctx *ctx);
void eventfd_signal(struct eventfd_ctx *ctx);

#endif
