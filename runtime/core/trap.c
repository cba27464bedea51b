// SPDX-License-Identifier: MIT
/*
 * A trap is a kernel's if the stack pointer is in a catcher's stack. That needs no thread-local
 * variable, which a library that was loaded late may not touch in a handler.
 *
 * The application may install a handler over ours, and pass on to ours what it does not know. Ours
 * then goes on top again, but as another function with a predecessor of its own, or the two would
 * pass a signal to each other for ever. Each such function is a layer.
 */
#include "core/trap.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

#include "core/lock.h"
#include "core/util.h"

#define LOOK_EVERY_NS (100 * NS_PER_MS)

/* The application's handler may run here too, to report a crash. */
#define SIGNAL_STACK_BYTES (256 * KIB)

#define EACH_LAYER(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7)

typedef void handler_fn(int number, siginfo_t *info, void *state);

static const int signals[] = { SIGSEGV, SIGBUS, ARCH_TRAP_SIGNALS, SIGFPE };

static void handle(unsigned int layer, int number, siginfo_t *info, void *state);

#define DEFINE_HANDLER(layer)                                                 \
	static void handler_##layer(int number, siginfo_t *info, void *state) \
	{                                                                     \
		handle(layer, number, info, state);                           \
	}
EACH_LAYER(DEFINE_HANDLER)

#define NAME_HANDLER(layer) handler_##layer,
static handler_fn *const handlers[] = { EACH_LAYER(NAME_HANDLER) };

/* What lies below each layer of one signal. An entry does not change once it is counted. */
static struct layers {
	struct sigaction below[CORE_COUNT(handlers)];
	atomic_bool is_spent[CORE_COUNT(handlers)]; /* it was for one signal, which has come */
	atomic_uint count;
} layers_by_signal[CORE_COUNT(signals)];

CORE_DEFINE_LOCK(install_lock);
static _Atomic uint64_t next_look_ns;
static struct core_catcher *_Atomic catchers;

void core_catcher_add(struct core_catcher *catcher)
{
	while (!atomic_compare_exchange_weak(&catchers, &catcher->next, catcher))
		;
}

/* A handler of the application's that has interrupted the kernel is on its stack too. */
static bool is_interrupted(const struct core_catcher *catcher, const ucontext_t *state)
{
	return catcher->mask && memcmp(catcher->mask, &state->uc_sigmask, NSIG / 8) != 0;
}

static struct core_catcher *find_catcher(const ucontext_t *state)
{
	const char *stack = core_trapped_stack(state);

	for (struct core_catcher *catcher = catchers; catcher; catcher = catcher->next) {
		const struct core_span *span = &catcher->stack;

		if (stack >= span->start - CORE_PAGE && stack < span->start + span->size)
			return is_interrupted(catcher, state) ? NULL : catcher;
	}
	return NULL;
}

static enum core_trap_kind classify(const struct core_catcher *catcher, const siginfo_t *info,
				    const ucontext_t *state)
{
	const char *guard = catcher->stack.start - CORE_PAGE, *address = info->si_addr;

	if (info->si_signo == SIGILL || info->si_signo == SIGTRAP)
		return CORE_TRAP_INSTRUCTION;
	if (info->si_signo == SIGFPE)
		return CORE_TRAP_ARITHMETIC;
	if (info->si_code == SI_KERNEL)
		return CORE_TRAP_ADDRESS;
	if (address >= guard && address < catcher->stack.start &&
	    core_trapped_stack(state) < catcher->stack.start + CORE_PAGE)
		return CORE_TRAP_STACK;
	return core_trapped_in_write(state) ? CORE_TRAP_WRITE : CORE_TRAP_READ;
}

static bool was_sent(const siginfo_t *info)
{
	return info->si_code <= 0;
}

/* A real fault comes again when the handler returns, and so leaves a true core dump. */
static void take_default(int number, const siginfo_t *info)
{
	sigaction(number, &(struct sigaction){ .sa_handler = SIG_DFL }, NULL);
	if (was_sent(info))
		raise(number);
}

static bool is_function(const struct sigaction *action)
{
	return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

/*
 * A handler that is installed again, over its own layer, may pass a signal back to that. So the signal
 * remembers the layers that it has been through, in a field that Linux clears and never reads.
 */
static bool has_been_through(ucontext_t *state, unsigned int layer)
{
	unsigned char *marks = (unsigned char *)&state->uc_link;
	bool has = *marks & 1U << layer;

	*marks |= 1U << layer;
	return has;
}

static void pass_on(struct layers *layers, unsigned int layer, int number, siginfo_t *info,
		    void *state)
{
	const struct sigaction *below;

	while (has_been_through(state, layer)) {
		if (!layer--) {
			take_default(number, info);
			return;
		}
	}
	below = &layers->below[layer];
	if (below->sa_handler == SIG_IGN && was_sent(info))
		return;
	if (!is_function(below) ||
	    (below->sa_flags & SA_RESETHAND && atomic_exchange(&layers->is_spent[layer], true)))
		take_default(number, info);
	else if (below->sa_flags & SA_SIGINFO)
		below->sa_sigaction(number, info, state);
	else
		below->sa_handler(number);
}

static void handle(unsigned int layer, int number, siginfo_t *info, void *state)
{
	struct core_catcher *catcher = was_sent(info) ? NULL : find_catcher(state);

	if (catcher) {
		catcher->trap = (struct core_trap){
			.kind = classify(catcher, info, state),
			.address = info->si_addr,
			.code = core_trapped_code(state),
		};
		core_trapped_divert(state, catcher->stack.start + catcher->stack.size,
				    catcher->escape, catcher);
		return;
	}
	for (size_t i = 0; i < CORE_COUNT(signals); i++) {
		if (signals[i] == number && layer < layers_by_signal[i].count)
			pass_on(&layers_by_signal[i], layer, number, info, state);
	}
}

/*
 * Returns the layer to put over @now. There is none if that is ours, or if all are taken.
 * One of ours that was saved and restored by signal() has lost its flags.
 */
static unsigned int choose_layer(struct layers *layers, const struct sigaction *now)
{
	const unsigned int count = layers->count;

	for (unsigned int i = 0; i < count; i++) {
		if (now->sa_sigaction == handlers[i])
			return now->sa_flags & SA_SIGINFO ? CORE_COUNT(handlers) : i;
	}
	for (unsigned int i = 0; i < count; i++) {
		if (now->sa_sigaction == layers->below[i].sa_sigaction &&
		    now->sa_flags == layers->below[i].sa_flags)
			return i;
	}
	if (count < CORE_COUNT(handlers)) {
		layers->below[count] = *now;
		layers->count++;
	}
	return count;
}

/* With the mask and the flags of the handler below, that one runs as it would have without us. */
static void install(int number, struct layers *layers)
{
	struct sigaction action;
	unsigned int layer;

	if (sigaction(number, NULL, &action))
		return;
	layer = choose_layer(layers, &action);
	if (layer == CORE_COUNT(handlers))
		return;
	layers->is_spent[layer] = false;
	action = layers->below[layer];
	action.sa_flags &= SA_NODEFER | SA_RESTART | SA_ONSTACK;
	action.sa_flags |= SA_SIGINFO | (is_function(&action) ? 0 : SA_ONSTACK);
	action.sa_sigaction = handlers[layer];
	sigaction(number, &action, NULL);
}

void core_traps_arm(void)
{
	struct timespec time;
	uint64_t now;

	clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
	now = time.tv_sec * NS_PER_S + time.tv_nsec;
	if (now < next_look_ns)
		return;
	pthread_mutex_lock(&install_lock);
	for (size_t i = 0; i < CORE_COUNT(signals); i++)
		install(signals[i], &layers_by_signal[i]);
	next_look_ns = now + LOOK_EVERY_NS;
	pthread_mutex_unlock(&install_lock);
}

void core_traps_doubt(void)
{
	next_look_ns = 0;
}

int core_traps_adopt_thread(void)
{
	struct core_span span;
	stack_t stack;

	/* A sanitizer gives each thread one. */
	if (!sigaltstack(NULL, &stack) && !(stack.ss_flags & SS_DISABLE))
		return 0;
	if (core_guarded_map(&span, SIGNAL_STACK_BYTES, CORE_PAGE))
		return -ENOMEM;
	stack = (stack_t){ .ss_sp = span.start, .ss_size = span.size };
	return sigaltstack(&stack, NULL) ? -errno : 0;
}

bool core_traps_reach_thread(const sigset_t *mask)
{
	for (size_t i = 0; i < CORE_COUNT(signals); i++) {
		if (sigismember(mask, signals[i]))
			return false;
	}
	return true;
}
