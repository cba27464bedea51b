/* SPDX-License-Identifier: MIT */
#ifndef HALTER_SELFTESTS_OPENCL_PLUGIN_H
#define HALTER_SELFTESTS_OPENCL_PLUGIN_H

#include "support.h"

typedef void plugin_launch_fn(cl_command_queue queue, cl_kernel kernel);

plugin_launch_fn plugin_launch;

/* The program that loads the plugin defines and exports this. */
extern void (*on_plugin_load)(plugin_launch_fn *launch);

#endif
