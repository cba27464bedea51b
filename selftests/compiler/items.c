// SPDX-License-Identifier: MIT
#include "items.h"

#include <stdio.h>
#include <stdlib.h>

bool items_give(const char *source, int size, int n, int (*want)(int id, int size))
{
	size_t count, most;
	int *got;
	bool right = true;
	cl_kernel kernel;
	struct rig rig;
	cl_mem out;

	rig_open(&rig, 0);
	CHECK(clGetDeviceInfo(rig.device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(most), &most,
			      NULL));
	size = rig_is_on_gpu(&rig) && size > (int)most ? (int)most : size;
	count = 2 * (size_t)size;
	got = calloc(count, sizeof(*got));
	kernel = rig_kernel(&rig, source, "k",
			    rig_is_on_gpu(&rig) ? "-Dintel_reqd_sub_group_size(n)=" : NULL);
	out = rig_buffer(&rig, count * sizeof(*got), NULL);
	SET_ARG(kernel, 0, out);
	SET_ARG(kernel, 1, n);
	rig_run(&rig, kernel, count, size);
	rig_read(&rig, out, got, count * sizeof(*got));
	rig_close(&rig);

	for (int i = 0; right && i < 2 * size; i++) {
		right = got[i] == want(i % size, size);
		if (!right)
			printf("# work-item %d gave %d, not %d\n", i, got[i], want(i % size, size));
	}
	free(got);
	return right;
}
