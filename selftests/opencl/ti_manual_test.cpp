// SPDX-License-Identifier: MIT
/* A program as it would be written for TI's OpenCL: the C++ bindings, with exceptions. */
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <CL/cl_ext_halter.h>

#include <cstdio>

static const char source[] = "kernel void wait_for(volatile global int *flag) { while (!*flag); }";

static cl_int outcome(const cl::CommandQueue &queue, const cl::Kernel &kernel)
{
	cl::Event event;

	queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(1), cl::NDRange(1), nullptr,
				   &event);
	try {
		event.wait();
	} catch (const cl::Error &error) {
		if (error.err() != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
			throw;
	}
	return event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
}

static bool report(int number, const char *name, bool passed)
{
	std::printf("%s %d %s\n", passed ? "ok" : "not ok", number, name);
	return passed;
}

static bool run()
{
	cl::Context context(CL_DEVICE_TYPE_ALL);
	std::vector<cl::Device> devices = context.getInfo<CL_CONTEXT_DEVICES>();
	cl_command_queue_properties offered = devices[0].getInfo<CL_DEVICE_QUEUE_PROPERTIES>();
	bool passed = report(1, "device_offers_the_property",
			     offered & CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI);

	cl::CommandQueue queue(context, devices[0], CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI);
	cl::Program program(context, source);
	cl::Buffer flag(context, CL_MEM_READ_WRITE, sizeof(cl_int));

	program.build(devices);
	cl::Kernel kernel(program, "wait_for");

	kernel.setArg(0, flag);
	queue.enqueueFillBuffer(flag, 0, 0, sizeof(cl_int));
	__ti_set_kernel_timeout_ms(kernel, 100);
	passed &=
		report(2, "kernel_times_out", outcome(queue, kernel) == CL_ERROR_KERNEL_TIMEOUT_TI);

	queue.enqueueFillBuffer(flag, 1, 0, sizeof(cl_int));
	passed &= report(3, "setter_takes_a_handle",
			 __ti_set_kernel_timeout_ms(kernel(), 10000) == CL_SUCCESS);
	return report(4, "same_kernel_then_completes", outcome(queue, kernel) == CL_COMPLETE) &&
	       passed;
}

int main()
{
	std::printf("KTAP version 1\n1..4\n");
	try {
		return run() ? 0 : 1;
	} catch (const cl::Error &error) {
		std::printf("Bail out! %s is %d\n", error.what(), error.err());
		return 1;
	}
}
