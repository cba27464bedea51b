// SPDX-License-Identifier: MIT
/* Halter leaves the caller's state as it was, does not depend on it, and rests when idle. */
#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <signal.h>

#include "fixture.h"
#include "mishap.h"
#include "usage.h"

/* Builds, launches, faults, times out, and converts a colour on the host. Returns that pixel. */
static uint64_t do_everything(struct rig *rig)
{
	const cl_image_desc desc = { CL_MEM_OBJECT_IMAGE1D, .image_width = 1 };
	const cl_image_format format = { CL_RGBA, CL_UNORM_INT16 };
	static const float colour[] = { 0.1F, 0.7F, __builtin_nanf(""), 1e-40F };
	const size_t origin[3] = {}, region[] = { 1, 1, 1 };
	uint64_t pixel;
	cl_kernel kernel;
	cl_mem image;

	rig_open(rig, LIMITED);
	kernel = mishap_kernel(rig);
	CHECK(__ti_set_kernel_timeout_ms(kernel, 1));
	final_status(mishap_launch(rig, kernel, rig_buffer(rig, sizeof(int), &(int){ 1 })));
	image = rig_image(rig, 0, &format, &desc, NULL);
	CHECK(clEnqueueFillImage(rig->queue, image, colour, origin, region, 0, NULL, NULL));
	CHECK(clEnqueueReadImage(rig->queue, image, CL_TRUE, origin, region, 0, 0, &pixel, 0, NULL,
				 NULL));
	if (!mishap_is_contained(rig))
		abort();
	rig_close(rig);
	return pixel;
}

TEST(the_floating_point_mode_is_neither_used_nor_changed)
{
	struct rig rig;

	fesetround(FE_UPWARD);
	feclearexcept(FE_ALL_EXCEPT);
	feenableexcept(FE_ALL_EXCEPT);
	EXPECT_EQ(45874ULL << 16 | 6554, do_everything(&rig));
	EXPECT_EQ(FE_UPWARD, fegetround());
	EXPECT_EQ(FE_ALL_EXCEPT, fegetexcept());
	EXPECT_EQ(0, fetestexcept(FE_ALL_EXCEPT));
}

TEST(the_signal_mask_the_signal_stack_and_the_locale_stay)
{
	locale_t locale = newlocale(LC_ALL_MASK, "C.UTF-8", NULL);
	sigset_t before = {}, after = {};
	stack_t old_stack, stack;
	struct rig rig;

	sigaddset(&before, SIGUSR1);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	sigaltstack(NULL, &old_stack);
	ASSERT_NE(NULL, setlocale(LC_CTYPE, "C.UTF-8"));
	uselocale(locale);
	do_everything(&rig);
	pthread_sigmask(SIG_SETMASK, NULL, &after);
	sigaltstack(NULL, &stack);
	EXPECT_EQ(0, memcmp(&before, &after, NSIG / 8));
	EXPECT_EQ(old_stack.ss_sp, stack.ss_sp);
	EXPECT_EQ(locale, uselocale(LC_GLOBAL_LOCALE));
	EXPECT_STREQ("C.UTF-8", setlocale(LC_CTYPE, NULL));
	freelocale(locale);
}

TEST(no_descriptor_takes_a_standard_place_or_passes_an_exec)
{
	bool was_open[64];
	struct rig rig;

	close(STDIN_FILENO);
	for (size_t fd = 0; fd < ARRAY_SIZE(was_open); fd++)
		was_open[fd] = fcntl((int)fd, F_GETFD) >= 0;
	do_everything(&rig);
	EXPECT_EQ(-1, fcntl(STDIN_FILENO, F_GETFD));
	for (size_t fd = 0; fd < ARRAY_SIZE(was_open); fd++) {
		int flags = fcntl((int)fd, F_GETFD);

		EXPECT_TRUE(was_open[fd] ? flags >= 0 : flags & FD_CLOEXEC);
	}
}

static void *be_cancelled(void *went_through)
{
	struct rig rig;

	pthread_cancel(pthread_self());
	do_everything(&rig);
	*(bool *)went_through = true;
	pthread_testcancel();
	return NULL;
}

TEST(no_call_is_a_cancellation_point)
{
	bool went_through = false;
	pthread_t thread;
	void *result;

	/* The system's loader has cancellation points of its own, the first time. */
	CHECK(clGetPlatformIDs(0, NULL, &(cl_uint){ 0 }));
	ASSERT_EQ(0, pthread_create(&thread, NULL, be_cancelled, &went_through));
	pthread_join(thread, &result);
	EXPECT_EQ(PTHREAD_CANCELED, result);
	EXPECT_TRUE(went_through);
}

/* A thread that polled or spun would be switched in, or out, in every such while. */
TEST_F(cl, no_thread_wakes_once_all_is_idle)
{
	long wakeups = -1;

	ASSERT_TRUE(mishap_is_contained(&self->rig));
	for (int tries = 0; tries < 20 && wakeups != usage_now().wakeups; tries++) {
		wakeups = usage_now().wakeups;
		usleep(1500000);
	}
	EXPECT_EQ(wakeups, usage_now().wakeups);
}

TEST_HARNESS_MAIN
