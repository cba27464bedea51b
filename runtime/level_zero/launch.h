/* SPDX-License-Identifier: MIT */
/* Kernel launches, and what a mutable list remembers of them. */
#ifndef HALTER_LEVEL_ZERO_LAUNCH_H
#define HALTER_LEVEL_ZERO_LAUNCH_H

#include "level_zero/list.h"

struct lz_launch {
	struct core_dispatch dispatch; /* its global size and dimensions follow from the rest */
	ze_group_count_t groups;
	struct core_ref **holds; /* for each argument */
	uint32_t arg_count;
};

/* Completes the launch's dispatch, and returns that as work. */
struct core_work lz_launch_work(struct lz_launch *launch);

/* A command that has an identifier. */
struct lz_mutable {
	uint64_t position;
	ze_mutable_command_exp_flags_t flags;
	struct lz_launch *launch; /* with arguments and holds of its own; NULL for other commands */
	struct lz_launch *changed; /* its copy, during an update */
};

/* Appends a launch that has been checked, and keeps a copy if it has an identifier. */
ze_result_t lz_append_launch(const struct lz_append *append, struct core_entry entry,
			     struct lz_launch *launch);

void lz_forget_mutables(ze_command_list_handle_t list);

#endif
