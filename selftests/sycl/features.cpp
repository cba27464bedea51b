// SPDX-License-Identifier: MIT
/*
 * The parts of SYCL that each ask something else of a device. With no argument it runs the usual
 * cases, and else those named. What kernels print is for run.sh to check.
 */
#include <algorithm>
#include <cassert>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstring>
#include <vector>

#include <sycl/sycl.hpp>

namespace oneapi = sycl::ext::oneapi::experimental;

constexpr int COUNT = 192, GROUP = 48;
static const sycl::nd_range<1> groups(COUNT, GROUP);
static int failures;

static void expect(bool holds, const char *what, int line, int index = 0)
{
	if (!holds && failures++ < 20)
		std::printf("line %d: at %d, not so: %s\n", line, index, what);
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define EXPECT_EACH(condition)          \
	for (int i = 0; i < COUNT; i++) \
	expect(condition, #condition, __LINE__, i)

template <typename T> struct shared {
	explicit shared(sycl::queue &queue, size_t count = COUNT) : values(count, { queue })
	{
	}
	operator T *()
	{
		return values.data();
	}

	std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared>> values;
};

/* Declares @name, which points at zeroed shared memory until the end of the block. */
#define SHARED(type, name, ...)                          \
	shared<type> name##_owner(queue, ##__VA_ARGS__); \
	type *name = name##_owner

static int triangle(int n)
{
	return n * (n + 1) / 2;
}

static void group_algorithms(sycl::queue &queue)
{
	struct results {
		int sum, before, third, joint;
		long product;
		short bits;
		double least;
		bool any, all;
	};
	SHARED(results, out);
	SHARED(int, ones);

	queue.fill(ones, 1, COUNT).wait();
	queue.parallel_for(groups, [=](sycl::nd_item<1> item) {
		sycl::group<1> group = item.get_group();
		int id = item.get_local_id(0);

		out[item.get_global_id(0)] = {
			sycl::reduce_over_group(group, id, sycl::plus<>()),
			sycl::exclusive_scan_over_group(group, id + 1, sycl::plus<>()),
			sycl::group_broadcast(group, (int)item.get_global_id(0), 3),
			sycl::joint_reduce(group, ones, ones + COUNT, sycl::plus<>()),
			sycl::inclusive_scan_over_group(group, 2L, sycl::multiplies<long>()),
			sycl::reduce_over_group(group, (short)(1 << id % 9), sycl::bit_or<short>()),
			sycl::reduce_over_group(group, 0.5 - id, sycl::minimum<>()),
			sycl::any_of_group(group, id == 40),
			sycl::all_of_group(group, id != 40),
		};
	});
	queue.wait();
	EXPECT_EACH(out[i].sum == triangle(GROUP - 1));
	EXPECT_EACH(out[i].before == triangle(i % GROUP));
	EXPECT_EACH(out[i].third == i - i % GROUP + 3);
	EXPECT_EACH(out[i].joint == COUNT);
	EXPECT_EACH(out[i].product == 2L << i % GROUP);
	EXPECT_EACH(out[i].bits == 511);
	EXPECT_EACH(out[i].least == 1.5 - GROUP);
	EXPECT_EACH(out[i].any && !out[i].all);
}

template <int SIZE> static void shuffles(sycl::queue &queue)
{
	struct odd {
		char tag;
		double weight;
		short parts[3];
	};
	struct results {
		sycl::float4 left;
		odd chosen;
		long right;
		sycl::half swapped;
		char product;
		unsigned int odd_lanes;
	};
	SHARED(results, out);

	queue.parallel_for(
		sycl::nd_range<1>(COUNT, 96),
		[=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(SIZE)]] {
			sycl::sub_group lanes = item.get_sub_group();
			int i = item.get_global_id(0);
			odd own = { (char)i, i * 0.5, { 1, 2, (short)-i } };

			out[i] = {
				sycl::shift_group_left(lanes, sycl::float4(i, 1, 2, -i), 2),
				sycl::select_from_group(lanes, own, SIZE - 1 - i % SIZE),
				sycl::shift_group_right(lanes, (long)i << 33, 1),
				sycl::permute_group_by_xor(lanes, sycl::half(i), 5),
				sycl::reduce_over_group(lanes, (char)(i % SIZE < 3 ? 3 : 1),
							sycl::multiplies<char>()),
				sycl::ext::oneapi::group_ballot(lanes, i % 2).count(),
			};
		});
	queue.wait();
	EXPECT_EACH(i % SIZE >= SIZE - 2 ||
		    (out[i].left.x() == i + 2 && out[i].left.w() == -i - 2));
	EXPECT_EACH(out[i].chosen.weight == (i ^ (SIZE - 1)) * 0.5);
	EXPECT_EACH(out[i].chosen.parts[2] == -(i ^ (SIZE - 1)));
	EXPECT_EACH(i % SIZE == 0 || out[i].right == (i - 1L) << 33);
	EXPECT_EACH(out[i].swapped == (i ^ 5));
	EXPECT_EACH(out[i].product == 27 && out[i].odd_lanes == SIZE / 2);
}

static void block_moves(sycl::queue &queue)
{
	constexpr int EACH = 4;
	auto *in = sycl::aligned_alloc_shared<int>(64, COUNT * EACH, queue);
	auto *out = sycl::aligned_alloc_shared<int>(64, COUNT * EACH, queue);

	for (int i = 0; i < COUNT * EACH; i++)
		in[i] = i;
	queue.parallel_for(groups, [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(16)]] {
		oneapi::properties striped{ oneapi::data_placement_striped,
					    oneapi::contiguous_memory, oneapi::full_group };
		sycl::sub_group lanes = item.get_sub_group();
		int lane = lanes.get_local_linear_id(),
		    first = (item.get_global_id(0) - lane) * EACH;
		sycl::vec<int, EACH> values;

		oneapi::group_load(lanes, in + first, values, striped);
		oneapi::group_store(lanes, values * 100 + lane, out + first, striped);
	});
	queue.wait();
	EXPECT_EACH(out[i] == i * 100 + i % 16);
	sycl::free(out, queue);
	sycl::free(in, queue);
}

template <typename T>
using atomic = sycl::atomic_ref<T, sycl::memory_order::acq_rel, sycl::memory_scope::device>;

static void atomics(sycl::queue &queue)
{
	struct totals {
		int count, swapped;
		unsigned int bits;
		long wide;
		float sum, least;
		double precise, most;
		int *cursor;
	};
	SHARED(totals, all, 1);
	SHARED(int, marks);

	all->cursor = marks;
	queue.parallel_for(COUNT, [=](sycl::id<1> id) {
		int i = id, seen = atomic<int>(all->swapped).load();

		atomic<int>(all->count)++;
		atomic<unsigned int>(all->bits) |= 1u << i % 32;
		atomic<long>(all->wide) += 1L << 33;
		atomic<float>(all->sum) += 0.5f;
		atomic<float>(all->least).fetch_min(-i);
		atomic<double>(all->precise) -= 0.25;
		atomic<double>(all->most).fetch_max(i);
		*atomic<int *>(all->cursor)++ = 1;
		while (!atomic<int>(all->swapped).compare_exchange_weak(seen, seen + 2))
			;
		sycl::atomic_fence(sycl::memory_order::seq_cst, sycl::memory_scope::device);
	});
	queue.wait();
	EXPECT(all->count == COUNT && all->swapped == 2 * COUNT && all->bits == ~0u);
	EXPECT(all->wide == (long)COUNT << 33);
	EXPECT(all->sum == COUNT / 2 && all->least == 1 - COUNT);
	EXPECT(all->precise == -COUNT / 4 && all->most == COUNT - 1);
	EXPECT_EACH(marks[i] == 1);
}

static void local_memory(sycl::queue &queue)
{
	SHARED(int, in);
	SHARED(int, out);

	for (int i = 0; i < COUNT; i++)
		in[i] = i;
	queue.submit([&](sycl::handler &handler) {
		sycl::local_accessor<int> tile(GROUP, handler);

		handler.parallel_for(groups, [=](sycl::nd_item<1> item) {
			auto count =
				sycl::ext::oneapi::group_local_memory<int>(item.get_group(), 0);
			auto from =
				sycl::address_space_cast<sycl::access::address_space::global_space,
							 sycl::access::decorated::yes>(
					in + item.get_group(0) * GROUP);

			item.wait_for(item.async_work_group_copy(
				tile.get_multi_ptr<sycl::access::decorated::yes>(), from, GROUP));
			atomic<int>(*count)++;
			sycl::group_barrier(item.get_group());
			out[item.get_global_id(0)] =
				tile[GROUP - 1 - item.get_local_id(0)] + *count;
		});
	});
	queue.wait();
	EXPECT_EACH(out[i] == i - i % GROUP + (GROUP - 1 - i % GROUP) + GROUP);
}

static void hierarchy(sycl::queue &queue)
{
	SHARED(int, out);

	queue.submit([&](sycl::handler &handler) {
		handler.parallel_for_work_group(
			sycl::range<2>(2, 2), sycl::range<2>(6, 8), [=](sycl::group<2> group) {
				int first = group.get_group_linear_id() * GROUP, tile[GROUP];

				group.parallel_for_work_item([&](sycl::h_item<2> item) {
					tile[item.get_local().get_linear_id()] =
						item.get_local_id(1);
				});
				group.parallel_for_work_item([&](sycl::h_item<2> item) {
					int id = item.get_local().get_linear_id();

					out[first + id] = first + tile[(id + 1) % GROUP];
				});
			});
	});
	queue.wait();
	EXPECT_EACH(out[i] == i - i % GROUP + (i + 1) % 8);
}

struct line {
	float slope;
	long offset;
};

constexpr sycl::specialization_id<line> line_id(line{ 1, 2 });
constexpr sycl::specialization_id<bool> negate_id(false);
constexpr sycl::specialization_id<int> unset_id(7);

static void specialisation(sycl::queue &queue)
{
	SHARED(long, out);

	queue.submit([&](sycl::handler &handler) {
		handler.set_specialization_constant<line_id>({ 3, 1L << 40 });
		handler.set_specialization_constant<negate_id>(true);
		handler.parallel_for(COUNT, [=](sycl::id<1> i, sycl::kernel_handler constants) {
			line given = constants.get_specialization_constant<line_id>();
			long y = (long)(given.slope * (int)i) + given.offset;

			out[i] = (constants.get_specialization_constant<negate_id>() ? -y : y) +
				 constants.get_specialization_constant<unset_id>();
		});
	});
	queue.wait();
	EXPECT_EACH(out[i] == 7 - 3 * i - (1L << 40));
}

static bool near(double value, double right, double tolerance)
{
	return std::abs(value - right) <= tolerance * std::max(1.0, std::abs(right));
}

static void maths(sycl::queue &queue)
{
	struct results {
		sycl::half root;
		float length, sine, cosine, standard, brain;
		double power;
		std::complex<double> turned;
		int rounded, bits;
	};
	SHARED(results, out);

	queue.parallel_for(COUNT, [=](sycl::id<1> id) {
		int i = id;
		float cosine, sine = sycl::sincos((float)i, sycl::private_ptr<float>(&cosine));

		out[i] = {
			sycl::sqrt(sycl::half(i)) * sycl::half(2),
			sycl::length(sycl::float3(3 * i, 0, 4 * i)),
			sine,
			cosine,
			std::log1p((float)i),
			sycl::ext::oneapi::bfloat16(i) * sycl::ext::oneapi::bfloat16(2),
			sycl::pow(1.5, (double)i),
			std::exp(std::complex<double>(0, i)) * std::complex<double>(0, i),
			sycl::float2(i + 0.25f).convert<int, sycl::rounding_mode::rtp>().y(),
			sycl::popcount(i) + sycl::clamp(i, 10, 20),
		};
	});
	queue.wait();
	EXPECT_EACH(near(out[i].root, 2 * std::sqrt(i), 2e-3));
	EXPECT_EACH(near(out[i].length, 5 * i, 1e-6));
	EXPECT_EACH(near(out[i].sine, std::sin(i), 1e-6) && near(out[i].cosine, std::cos(i), 1e-6));
	EXPECT_EACH(near(out[i].standard, std::log1p(i), 1e-6));
	EXPECT_EACH(out[i].brain == 2 * i);
	EXPECT_EACH(near(out[i].power, std::pow(1.5, i), 1e-14));
	EXPECT_EACH(near(out[i].turned.real(), -i * std::sin(i), 1e-13));
	EXPECT_EACH(out[i].rounded == i + 1);
	EXPECT_EACH(out[i].bits == __builtin_popcount(i) + std::clamp(i, 10, 20));
}

static void reductions(sycl::queue &queue)
{
	SHARED(float, sum, 1);
	SHARED(long, most, 1);
	SHARED(double, product, 1);
	auto times = [](double a, double b) { return a * b; };

	*product = 1;
	queue.parallel_for(sycl::range<1>(COUNT), sycl::reduction(sum, sycl::plus<>()),
			   [=](sycl::id<1> i, auto &result) { result += (int)i; });
	queue.wait();
	queue.parallel_for(groups, sycl::reduction(most, sycl::maximum<>()),
			   sycl::reduction(product, 1.0, times),
			   [=](sycl::nd_item<1> item, auto &peak, auto &result) {
				   peak.combine(item.get_global_id(0));
				   result.combine(2);
			   });
	queue.wait();
	EXPECT(*sum == triangle(COUNT - 1));
	EXPECT(*most == COUNT - 1 && *product == std::ldexp(1, COUNT));
}

static oneapi::device_global<int[4]> table;

static void device_variables(sycl::queue &queue)
{
	int values[4] = { 1, 2, 3, 4 };

	queue.copy(values, table).wait();
	queue.single_task([=] { table[0] = table[2] * table[3]; });
	queue.wait();
	queue.copy(table, values).wait();
	EXPECT(values[0] == 12 && values[1] == 2);
}

/* Commands of every kind, ordered by nothing but their queue. */
static void in_order(sycl::queue &any)
{
	sycl::queue queue(
		any.get_context(), any.get_device(),
		{ sycl::property::queue::in_order(), sycl::property::queue::enable_profiling() });
	int *device = sycl::malloc_device<int>(COUNT, queue);
	int *host = sycl::malloc_host<int>(COUNT, queue);
	std::vector<int> result(COUNT);
	sycl::event kernel;

	queue.memset(device, 1, COUNT * sizeof(int));
	queue.prefetch(device, COUNT * sizeof(int));
	kernel = queue.parallel_for(COUNT, [=](sycl::id<1> i) { host[i] = device[i] + i; });
	queue.submit([&](sycl::handler &handler) {
		handler.host_task([=] { std::reverse(host, host + COUNT); });
	});
	queue.copy(host, device, COUNT);
	queue.ext_oneapi_submit_barrier();
	queue.copy(device, result.data(), COUNT).wait();
	EXPECT_EACH(result[i] == 0x01010101 + COUNT - 1 - i);

	auto submitted = kernel.get_profiling_info<sycl::info::event_profiling::command_submit>();
	auto started = kernel.get_profiling_info<sycl::info::event_profiling::command_start>();
	auto ended = kernel.get_profiling_info<sycl::info::event_profiling::command_end>();

	EXPECT(submitted && submitted <= started && started < ended);
	sycl::free(host, queue);
	sycl::free(device, queue);
}

static void buffers(sycl::queue &queue)
{
	sycl::buffer<int, 2> grid(sycl::range<2>(COUNT / 16, 16));
	int corner[2][3];

	queue.submit([&](sycl::handler &handler) {
		handler.fill(sycl::accessor(grid, handler, sycl::write_only), 1000);
	});
	queue.submit([&](sycl::handler &handler) {
		sycl::accessor cells(grid, handler);

		handler.parallel_for(grid.get_range(), [=](sycl::item<2> item) {
			cells[item] += item.get_linear_id();
		});
	});
	queue.submit([&](sycl::handler &handler) {
		sycl::accessor part(grid, handler, sycl::range<2>(2, 3), sycl::id<2>(4, 5),
				    sycl::read_only);

		handler.copy(part, &corner[0][0]);
	});
	queue.wait();
	EXPECT(corner[0][0] == 1000 + 4 * 16 + 5 && corner[1][2] == 1000 + 5 * 16 + 7);

	sycl::host_accessor cells(grid, sycl::read_only);

	EXPECT_EACH(cells[i / 16][i % 16] == 1000 + i);
}

static void printing(sycl::queue &queue)
{
	queue.submit([&](sycl::handler &handler) {
		sycl::stream out(1024, 128, handler);

		handler.parallel_for(2, [=](sycl::id<1> i) {
			out << "stream " << (int)i << ' ' << 1.5f << sycl::endl;
		});
	});
	queue.wait();
	queue.parallel_for(2, [=](sycl::id<1> i) {
		oneapi::printf("printf %d %.2f %s\n", (int)i, 2.5f, "text");
	});
	queue.wait();
}

static void assertion(sycl::queue &queue)
{
	queue.parallel_for(COUNT, [=](sycl::id<1> i) { assert(i != 77); });
	queue.wait_and_throw();
}

#define USUAL(function) { #function, function, true }
#define SPECIAL(function) { #function, function, false }

static const struct {
	const char *name;
	void (*run)(sycl::queue &queue);
	bool is_usual;
} cases[] = {
	USUAL(group_algorithms), USUAL(shuffles<8>),	  USUAL(shuffles<32>),
	USUAL(block_moves),	 USUAL(atomics),	  USUAL(local_memory),
	USUAL(hierarchy),	 USUAL(specialisation),	  USUAL(maths),
	USUAL(reductions),	 USUAL(device_variables), USUAL(in_order),
	USUAL(buffers),		 USUAL(printing),	  SPECIAL(assertion),
};

int main(int argc, char **argv)
{
	sycl::queue queue;

	for (const auto &one : cases) {
		auto is_named = [&](const char *word) { return !std::strcmp(word, one.name); };

		if (argc > 1 ? std::none_of(argv + 1, argv + argc, is_named) : !one.is_usual)
			continue;
		std::printf("case %s\n", one.name);
		std::fflush(stdout);
		try {
			one.run(queue);
		} catch (const sycl::exception &error) {
			expect(false, error.what(), __LINE__);
		}
	}
	return failures > 0;
}
