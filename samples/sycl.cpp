// SPDX-License-Identifier: MIT
/*
 * A SYCL program that knows nothing of Halter. It counts the steps that each number takes to reach
 * 1 by Collatz's rule, and checks the results. Given "endless", it starts from 0, which never does.
 *
 *	icpx -fsycl samples/sycl.cpp -o sycl
 *	ONEAPI_DEVICE_SELECTOR=level_zero:0 halter run -- ./sycl
 *	ONEAPI_DEVICE_SELECTOR=opencl:0 halter run --timeout 250ms -- ./sycl endless
 */
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <vector>

#include <sycl/sycl.hpp>

constexpr size_t COUNT = 4096, GROUP = 64, SUB_GROUP = 16;

static unsigned int steps_from(uint64_t number)
{
	unsigned int steps = 0;

	/* C++ lets a compiler assume that a loop ends, unless it touches something volatile. */
	for (volatile uint64_t now = number; now != 1; steps++)
		now = now % 2 ? 3 * now + 1 : now / 2;
	return steps;
}

/* Unified shared memory, and a kernel that depends on another by its event. */
static sycl::event count_steps(sycl::queue &queue, uint64_t first, uint64_t *numbers,
			       unsigned int *steps)
{
	sycl::event numbered =
		queue.parallel_for(COUNT, [=](sycl::id<1> i) { numbers[i] = first + i; });

	return queue.parallel_for(COUNT, numbered,
				  [=](sycl::id<1> i) { steps[i] = steps_from(numbers[i]); });
}

/* Sub-groups, writing to a buffer. */
static void find_peaks(sycl::queue &queue, sycl::event counted, const unsigned int *steps,
		       sycl::buffer<unsigned int> &peaks)
{
	queue.submit([&](sycl::handler &handler) {
		sycl::accessor out(peaks, handler, sycl::write_only, sycl::no_init);
		auto kernel = [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(SUB_GROUP)]] {
			sycl::sub_group lanes = item.get_sub_group();
			size_t i = item.get_global_id(0);
			auto peak = sycl::reduce_over_group(lanes, steps[i], sycl::maximum<>());

			if (lanes.leader())
				out[i / SUB_GROUP] = peak;
		};

		handler.depends_on(counted);
		handler.parallel_for(sycl::nd_range<1>(COUNT, GROUP), kernel);
	});
}

/* A reduction, which depends on the last kernel by way of the buffer. */
static unsigned int sum(sycl::queue &queue, sycl::buffer<unsigned int> &values)
{
	unsigned int zero = 0;
	sycl::buffer<unsigned int> total(&zero, 1);

	queue.submit([&](sycl::handler &handler) {
		sycl::accessor in(values, handler, sycl::read_only);

		handler.parallel_for(values.get_range(),
				     sycl::reduction(total, handler, sycl::plus<>()),
				     [=](sycl::id<1> i, auto &result) { result += in[i]; });
	});
	return sycl::host_accessor(total)[0];
}

static bool is_right(const unsigned int *steps, unsigned int total)
{
	for (size_t i = 0; i < COUNT; i++)
		if (steps[i] != steps_from(i + 1))
			return false;
	for (size_t i = 0; i < COUNT; i += SUB_GROUP)
		total -= *std::max_element(steps + i, steps + i + SUB_GROUP);
	return !total;
}

static bool run(sycl::queue &queue, bool endless)
{
	auto *numbers = sycl::malloc_device<uint64_t>(COUNT, queue);
	auto *steps = sycl::malloc_shared<unsigned int>(COUNT, queue);
	sycl::event counted = count_steps(queue, endless ? 0 : 1, numbers, steps);
	sycl::buffer<unsigned int> peaks(COUNT / SUB_GROUP);
	bool right;

	if (endless)
		counted.wait_and_throw();
	find_peaks(queue, counted, steps, peaks);
	right = is_right(steps, sum(queue, peaks));
	sycl::free(steps, queue);
	sycl::free(numbers, queue);
	return right;
}

int main(int argc, char **argv)
try {
	sycl::queue queue;
	bool right;

	std::printf("Device: %s\n",
		    queue.get_device().get_info<sycl::info::device::name>().c_str());
	right = run(queue, argc > 1 && !std::strcmp(argv[1], "endless"));
	std::puts(right ? "The results are right." : "The results are WRONG.");
	return !right;
} catch (const sycl::exception &error) {
	std::printf("SYCL threw: %s\n", error.what());
	return 2;
}
