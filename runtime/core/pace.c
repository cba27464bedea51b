// SPDX-License-Identifier: MIT
#include "core/pace.h"

#include "core/group.h"
#include "core/kernel.h"
#include "core/util.h"

/* A grain has enough work-items to be worth a call to the device, however light they are. */
#define GRAIN_ITEMS 16384

/* A small dispatch has a finer one, this part of a unit's share, so that the units end together. */
#define FINEST_PART 64

/* About what it takes a sleeping thread to come and help. */
#define BRIEF_NS (20 * NS_PER_US)

/* The device starts with one grain, and then sizes slices by the time that they take. */
static uint64_t choose_grain(const struct core_device *device, const struct halter_dispatch *range)
{
	uint64_t part = core_div_up(core_strip_count(range), (uint64_t)device->units * FINEST_PART);
	const uint64_t *size = range->local_size;

	return core_min(part,
			core_div_up(GRAIN_ITEMS, range->joined * size[0] * size[1] * size[2]));
}

void core_pace_plan(const struct core_device *device, uint64_t items, struct core_plan *plan)
{
	plan->grain = choose_grain(device, &plan->launch.dispatch);
	if (items <= GRAIN_ITEMS)
		plan->launch.timed_items = items;
}

bool core_pace_is_brief(const struct core_launch *launch)
{
	return launch->timed_items &&
	       launch->timed_items <= core_kernel_code(launch->kernel)->brief_items;
}

/* Only the whole launch tells, as its work-groups may differ. The kernel is seldom written to. */
void core_pace_learn(struct core_launch *launch, uint64_t units, uint64_t ns)
{
	const uint64_t all = core_strip_count(&launch->dispatch);

	if (units < all) {
		launch->ran_ns += ns;
		if (atomic_fetch_add(&launch->ran_units, units) + units < all)
			return;
	}
	ns = units < all ? launch->ran_ns : launch->ran_ns + ns;
	if ((ns <= BRIEF_NS) != core_pace_is_brief(launch))
		core_kernel_code(launch->kernel)->brief_items =
			launch->timed_items * BRIEF_NS / core_max(ns, 1);
}
