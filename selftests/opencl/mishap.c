// SPDX-License-Identifier: MIT
#include "mishap.h"

#include <unistd.h>

cl_kernel mishap_kernel(struct rig *rig)
{
	return rig_kernel(
		rig, "kernel void answer(global volatile int *p) { while (*p == 1); *p = 42; }",
		"answer", NULL);
}

cl_event mishap_launch(struct rig *rig, cl_kernel kernel, cl_mem buffer)
{
	cl_event *event = rig_event(rig);
	const size_t one = 1;

	SET_ARG(kernel, 0, buffer);
	CHECK(clEnqueueNDRangeKernel(rig->queue, kernel, 1, NULL, &one, &one, 0, NULL, event));
	return *event;
}

bool mishap_runs(struct rig *rig)
{
	cl_mem buffer = rig_buffer(rig, sizeof(int), NULL);
	int value;

	mishap_launch(rig, mishap_kernel(rig), buffer);
	rig_read(rig, buffer, &value, sizeof(value));
	return value == 42;
}

bool mishap_is_contained(struct rig *rig)
{
	return final_status(mishap_launch(rig, mishap_kernel(rig), NULL)) == CL_OUT_OF_RESOURCES &&
	       rig_heard(rig, "halter: fault: kernel 'answer'") && mishap_runs(rig);
}

cl_event mishap_start_endless(struct rig *rig)
{
	cl_event event =
		mishap_launch(rig, mishap_kernel(rig), rig_buffer(rig, sizeof(int), &(int){ 1 }));

	while (event_status(event) > CL_RUNNING)
		usleep(1000);
	return event;
}
