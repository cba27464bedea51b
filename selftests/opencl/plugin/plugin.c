// SPDX-License-Identifier: MIT
/* A library whose constructor, which runs under the dynamic loader's lock, calls reentry_test. */
#include "plugin.h"

void plugin_launch(cl_command_queue queue, cl_kernel kernel)
{
	if (clEnqueueTask(queue, kernel, 0, NULL, NULL))
		__builtin_trap();
}

__attribute__((constructor)) static void start(void)
{
	on_plugin_load(plugin_launch);
}
