// SPDX-License-Identifier: MIT
/* Turns a description of work into a plan, for a queue and for a list alike. */
#include <string.h>

#include "core/job.h"
#include "core/kernel.h"

static int run_task(struct core_event *command, struct core_slice *slice)
{
	slice->done = 1;
	return command->plan.task.run(command->queue->device, command->plan.data);
}

static void plan_task(const struct core_task *task, struct core_plan *plan)
{
	plan->run = run_task;
	plan->units = 1;
	plan->data = task->data;
	plan->data_size = task->size;
	plan->task = *task;
}

int core_plan_make(const struct core_asker *asker, const struct core_work *work,
		   struct core_plan *plan)
{
	*plan = (struct core_plan){ .kind = work->kind, .grain = 1 };
	switch (work->kind) {
	case CORE_WORK_DISPATCH:
		return core_dispatch_plan(asker, work->dispatch, plan);
	case CORE_WORK_FILL:
		return core_fill_plan(asker->device, work->fill, plan);
	case CORE_WORK_COPY:
		core_copy_plan(asker->device, work->copy, plan);
		break;
	case CORE_WORK_TASK:
		plan_task(work->task, plan);
		break;
	case CORE_WORK_NONE:
		break;
	}
	return 0;
}

void core_plan_move(struct core_plan *plan, void *data)
{
	if (plan->data_size)
		memcpy(data, plan->data, plan->data_size);
	plan->data = data;
	if (plan->kind == CORE_WORK_DISPATCH)
		plan->launch.dispatch.args = data;
}

void core_plan_store(struct core_plan *plan, void *data)
{
	if (plan->kind == CORE_WORK_FILL) {
		core_fill_store(&plan->fill, data);
		plan->data = data;
		return;
	}
	core_plan_move(plan, data);
	if (plan->kind == CORE_WORK_DISPATCH && plan->run)
		core_kernel_place_locals(plan->launch.kernel, data);
}

struct core_ref *core_plan_owner(const struct core_plan *plan)
{
	return plan->kind == CORE_WORK_DISPATCH ? core_kernel_owner(plan->launch.kernel) : NULL;
}
