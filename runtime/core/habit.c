// SPDX-License-Identifier: MIT
#include "core/habit.h"

#include "core/util.h"
#include "device/device.h"

#define FEW_COMMANDS 8
#define MOST_MISSES 6

/* About the time that a sleeping thread takes to come, so no overlap with the host is lost. */
#define AT_ONCE_NS (50 * NS_PER_US)

/* The device's timer fires this often while the habit lasts. */
#define LATEST_START_NS (500 * NS_PER_US)

static bool is_recent(const struct core_habit *habit)
{
	return halter_device_now() - habit->since_ns < (int64_t)AT_ONCE_NS;
}

static void give_up(struct core_habit *habit)
{
	if (habit->waits_at_once && habit->misses < MOST_MISSES)
		habit->misses++;
	habit->waits_at_once = false;
	habit->streak = 0;
}

int64_t core_habit_submit(struct core_habit *habit, bool is_brief)
{
	if (!is_brief || habit->commands >= FEW_COMMANDS ||
	    (habit->commands && !is_recent(habit))) {
		habit->commands = FEW_COMMANDS + 1;
		give_up(habit);
	} else if (!habit->commands++) {
		habit->since_ns = halter_device_now();
	}
	return habit->waits_at_once ? habit->since_ns + (int64_t)LATEST_START_NS : 0;
}

bool core_habit_wait(struct core_habit *habit)
{
	const bool was_expected = habit->waits_at_once;

	if (!habit->commands)
		return was_expected;
	if (habit->commands > FEW_COMMANDS || !is_recent(habit))
		give_up(habit);
	else if (++habit->streak >= 2U << habit->misses)
		habit->waits_at_once = true;
	habit->commands = 0;
	return was_expected;
}
