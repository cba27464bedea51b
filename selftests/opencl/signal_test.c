// SPDX-License-Identifier: MIT
/* F7: the application's signals stay its own. */
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "fixture.h"
#include "mishap.h"
#include "native.h"

#define PAGE 4096

static char *guard;
static volatile sig_atomic_t handled, passed_on;
static struct sigaction earlier;

static void open_guard(int number, siginfo_t *info, void *state)
{
	sigset_t mask;

	pthread_sigmask(SIG_BLOCK, NULL, &mask);
	if (info->si_addr != guard || !sigismember(&mask, SIGUSR2) || !sigismember(&mask, number))
		abort();
	mprotect(guard, PAGE, PROT_READ | PROT_WRITE);
	handled++;
}

static void pass_on(int number, siginfo_t *info, void *state)
{
	passed_on++;
	earlier.sa_sigaction(number, info, state);
}

static struct sigaction install(int number, void (*handler)(int, siginfo_t *, void *), int flags)
{
	struct sigaction action = { .sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags }, old;

	sigaddset(&action.sa_mask, SIGUSR2);
	sigaction(number, &action, &old);
	return old;
}

static void touch_guard(void)
{
	guard = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	__atomic_store_n(guard, 1, __ATOMIC_SEQ_CST);
}

TEST(listing_and_building_change_no_handler)
{
	struct sigaction before[NSIG] = {}, after;
	struct rig rig;

	for (int number = 1; number < NSIG; number++)
		sigaction(number, NULL, &before[number]);
	rig_open(&rig, 0);
	mishap_kernel(&rig);
	rig_read(&rig, rig_buffer(&rig, 4, NULL), &(int){ 0 }, 4);
	for (int number = 1; number < NSIG; number++) {
		if (!sigaction(number, NULL, &after))
			EXPECT_EQ(before[number].sa_handler, after.sa_handler);
	}
	rig_close(&rig);
}

TEST_F(cl, the_applications_handler_gets_its_own_faults_and_no_others)
{
	install(SIGSEGV, open_guard, 0);
	EXPECT_TRUE(mishap_is_contained(&self->rig));
	EXPECT_EQ(0, handled);
	touch_guard();
	EXPECT_EQ(1, handled);
}

TEST_F(cl, a_later_handler_may_pass_on_to_ours)
{
	install(SIGSEGV, open_guard, 0);
	EXPECT_TRUE(mishap_runs(&self->rig));
	for (int round = 1; round <= 20; round++) {
		earlier = install(SIGSEGV, pass_on, 0);
		EXPECT_TRUE(mishap_is_contained(&self->rig));
		touch_guard();
		EXPECT_EQ(round, passed_on);
		EXPECT_EQ(round, handled);
		sigaction(SIGSEGV, &earlier, NULL);
	}
}

TEST_F(cl, a_handler_that_is_saved_and_restored_by_signal_is_repaired)
{
	EXPECT_TRUE(mishap_runs(&self->rig));
	signal(SIGSEGV, signal(SIGSEGV, SIG_DFL));
	EXPECT_TRUE(mishap_is_contained(&self->rig));
}

TEST_F(cl, a_handler_that_is_installed_twice_gets_each_fault_once)
{
	install(SIGSEGV, open_guard, 0);
	for (int i = 0; i < 2; i++) {
		EXPECT_TRUE(mishap_runs(&self->rig));
		earlier = install(SIGSEGV, pass_on, 0);
	}
	EXPECT_TRUE(mishap_is_contained(&self->rig));
	touch_guard();
	EXPECT_EQ(1, passed_on);
	EXPECT_EQ(1, handled);
}

TEST_F(cl, a_handler_keeps_its_choice_of_stack)
{
	struct sigaction now;

	install(SIGSEGV, open_guard, 0);
	install(SIGBUS, open_guard, SA_ONSTACK);
	EXPECT_TRUE(mishap_is_contained(&self->rig));
	sigaction(SIGSEGV, NULL, &now);
	EXPECT_FALSE(now.sa_flags & SA_ONSTACK);
	sigaction(SIGBUS, NULL, &now);
	EXPECT_TRUE(now.sa_flags & SA_ONSTACK);
}

static void touch_guard_in_handler(int number, siginfo_t *info, void *state)
{
	touch_guard();
}

static void *interrupt_and_cancel(void *data)
{
	cl_event event = data;

	while (event_status(event) > CL_RUNNING)
		usleep(1000);
	kill(getpid(), SIGUSR1);
	while (!handled)
		usleep(1000);
	CHECK(clCancelCommandHALTER(event));
	return NULL;
}

/* The thread that waits may be running the kernel, and then the handler is on the kernel's stack. */
TEST_F(cl, a_fault_in_a_handler_that_interrupts_a_kernel_is_not_the_kernels)
{
	cl_mem one = rig_buffer(&self->rig, sizeof(int), &(int){ 1 });
	cl_kernel kernel = mishap_kernel(&self->rig);

	install(SIGSEGV, open_guard, 0);
	install(SIGUSR1, touch_guard_in_handler, 0);
	for (int round = 0; round < 20; round++) {
		cl_event event = mishap_launch(&self->rig, kernel, one);
		pthread_t thread;

		handled = 0;
		ASSERT_EQ(0, pthread_create(&thread, NULL, interrupt_and_cancel, event));
		EXPECT_EQ(CL_COMMAND_CANCELED_HALTER, final_status(event));
		pthread_join(thread, NULL);
	}
}

TEST_F(cl, a_thread_that_blocks_every_signal_may_wait_for_a_fault)
{
	cl_kernel kernel = mishap_kernel(&self->rig);
	sigset_t all, mask;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &mask);
	for (int i = 0; i < 200; i++)
		EXPECT_EQ(CL_OUT_OF_RESOURCES,
			  final_status(mishap_launch(&self->rig, kernel, NULL)));
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

/* Returns the signal that kills a process in which @act follows a launch, or 0. */
static int killer(int number, struct sigaction action, void (*act)(void))
{
	pid_t child = fork();
	struct rig rig;
	int status;

	if (!child) {
		setrlimit(RLIMIT_CORE, &(struct rlimit){});
		sigaction(number, &action, NULL);
		rig_open(&rig, 0);
		if (mishap_is_contained(&rig))
			act();
		kill(getpid(), SIGKILL);
	}
	return waitpid(child, &status, 0) == child && WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static void send_bus_error(void)
{
	raise(SIGBUS);
}

static void trap(void)
{
	__builtin_trap();
}

static void do_nothing(int number)
{
}

TEST(what_would_kill_the_process_still_does)
{
	const struct sigaction standard = { .sa_handler = SIG_DFL },
			       ignore = { .sa_handler = SIG_IGN };
	const struct sigaction once = { .sa_handler = do_nothing, .sa_flags = SA_RESETHAND };

	EXPECT_EQ(SIGSEGV, killer(SIGSEGV, standard, touch_guard));
	EXPECT_EQ(SIGSEGV, killer(SIGSEGV, ignore, touch_guard));
	EXPECT_EQ(SIGSEGV, killer(SIGSEGV, once, touch_guard));
	EXPECT_EQ(NATIVE_TRAP_SIGNAL, killer(NATIVE_TRAP_SIGNAL, standard, trap));
	EXPECT_EQ(SIGBUS, killer(SIGBUS, standard, send_bus_error));
	EXPECT_EQ(SIGKILL, killer(SIGBUS, ignore, send_bus_error));
}

TEST_HARNESS_MAIN
