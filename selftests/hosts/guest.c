// SPDX-License-Identifier: MIT
#include "guest.h"

#include "mishap.h"

static int trial(struct rig *rig)
{
	cl_mem one = rig_buffer(rig, sizeof(int), &(int){ 1 });
	cl_kernel kernel = mishap_kernel(rig);

	CHECK(__ti_set_kernel_timeout_ms(kernel, 5));
	return mishap_runs(rig) &&
	       final_status(mishap_launch(rig, kernel, one)) == CL_ERROR_KERNEL_TIMEOUT_TI &&
	       mishap_is_contained(rig);
}

int guest_is_well(void)
{
	struct rig rig;
	int good = 0;

	rig_open(&rig, CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI);
	for (int i = 0; i < 2; i++)
		good += trial(&rig);
	rig_close(&rig);
	return good == 2;
}
