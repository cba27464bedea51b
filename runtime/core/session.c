// SPDX-License-Identifier: MIT
#include "core/session.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/callback.h"
#include "core/cpu.h"
#include "core/diagnosis.h"
#include "core/executor.h"
#include "core/gpu/gpu.h"
#include "core/report.h"
#include "core/settings.h"
#include "core/trace.h"
#include "core/util.h"
#include "core/window.h"

static const enum halter_device_kind kinds[] = {
	[CORE_DEVICE_AUTO] = HALTER_DEVICE_AUTO,
	[CORE_DEVICE_MODULE] = HALTER_DEVICE_MODULE,
	[CORE_DEVICE_EMBEDDED] = HALTER_DEVICE_EMBEDDED,
};

static pthread_mutex_t start_lock = PTHREAD_MUTEX_INITIALIZER;
static struct core_session *_Atomic current;

static const int32_t priorities[] = {
	[CORE_PRIORITY_NORMAL] = HALTER_PRIORITY_NORMAL,
	[CORE_PRIORITY_LOW] = HALTER_PRIORITY_LOW,
	[CORE_PRIORITY_HIGH] = HALTER_PRIORITY_HIGH,
};

int core_open_client(unsigned int units, struct halter_device **device,
		     char reason[HALTER_DEVICE_REASON_SIZE])
{
	const struct core_settings *settings = core_settings();
	int err = halter_device_open(kinds[settings->device], units, device, reason);

	/* An embedded device has no other process to stand against. */
	if (err || halter_device_kind(*device) != HALTER_DEVICE_MODULE)
		return err;
	err = halter_device_set_priority(*device, priorities[settings->priority]);
	if (!err)
		return 0;
	snprintf(reason, HALTER_DEVICE_REASON_SIZE,
		 "the module refuses priority %s (--priority, HALTER_PRIORITY): %s",
		 core_priority_names[settings->priority],
		 err == -EPERM ? "it needs CAP_SYS_NICE" : strerror(-err));
	halter_device_close(*device);
	return err;
}

static int open_device(struct core_session *session)
{
	unsigned int wanted = core_settings()->units ?: core_min(core_cpu_count(), CORE_MAX_UNITS);
	uint32_t count;
	int err;

	err = core_open_client(wanted, &session->device, session->reason);
	if (err) {
		core_report(NULL, CORE_REPORT_ERROR, "no device: %s", session->reason);
		return err;
	}
	err = halter_device_cu_count(session->device, CORE_HOST_ENGINE, &count) ?:
		      core_diagnosis_start(session);
	if (err) {
		core_report(NULL, CORE_REPORT_ERROR, "the device does not answer: %s",
			    strerror(-err));
		goto close_device;
	}
	session->units = core_min(wanted, count);
	session->lanes = calloc(count, sizeof(*session->lanes));
	if (session->lanes)
		return 0;
	err = -ENOMEM;
close_device:
	halter_device_close(session->device);
	return err;
}

static int open_session(void)
{
	struct core_session *session;
	int err;

	if (core_session_peek())
		return 0;
	err = core_settings_check();
	if (err)
		return err;
	session = calloc(1, sizeof(*session));
	if (!session)
		return -ENOMEM;
	err = open_device(session);
	if (err) {
		free(session);
		return err;
	}
	session->running = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
	pthread_mutex_init(&session->log_lock, NULL);
	pthread_mutex_init(&session->lock, NULL);
	STAILQ_INIT(&session->letters);
	core_trace_start();
	session->parent = current;
	current = session;
	return 0;
}

static int start_gpu(struct core_session *session, struct core_gpu *gpu)
{
	int result = core_gpu_enter(gpu), err;

	if (result) {
		core_report(NULL, CORE_REPORT_ERROR, "cannot use the GPU: %s",
			    core_gpu_is_inherited() ? "NVIDIA's driver does not survive a fork" :
						      cuda_explain(result));
		return -ENODEV;
	}
	core_gpu_leave();
	if (gpu->has_executor)
		return 0;
	err = halter_device_engine_open(session->device, gpu->device.uuid, &gpu->engine) ?:
		      core_executor_start(session, gpu);
	gpu->has_executor = !err;
	if (err)
		core_report(NULL, CORE_REPORT_ERROR, "cannot start the GPU's executor: %s",
			    strerror(-err));
	return err == -EAGAIN ? -ENOMEM : err;
}

/* After a failure, the next call goes on from where this one stopped. */
static int start_threads(struct core_session *session, const struct core_device *device)
{
	int err = 0;

	if (!session->has_callback_thread) {
		err = core_callback_start(session);
		session->has_callback_thread = !err;
		if (!err)
			core_window_open(session);
	}
	if (!err && device && device->gpu)
		return start_gpu(session, device->gpu);
	while (!err && device && session->resident_count < session->units) {
		err = core_executor_start(session, NULL);
		session->resident_count += !err;
	}
	if (err)
		core_report(NULL, CORE_REPORT_ERROR, "cannot start the threads of %u units: %s",
			    session->units, strerror(-err));
	return err == -EAGAIN ? -ENOMEM : err;
}

static int find_session(bool with_threads, const struct core_device *device,
			struct core_session **result)
{
	int err;

	pthread_mutex_lock(&start_lock);
	err = open_session();
	if (!err && with_threads)
		err = start_threads(current, device);
	*result = current;
	pthread_mutex_unlock(&start_lock);
	return err;
}

int core_session_open(struct core_session **result)
{
	return find_session(false, NULL, result);
}

int core_session_start(struct core_session **result)
{
	return find_session(true, NULL, result);
}

int core_session_start_on(const struct core_device *device, struct core_session **result)
{
	return find_session(true, device, result);
}

struct core_session *core_session_peek(void)
{
	struct core_session *session = current;

	return session && !session->inherited ? session : NULL;
}

/* A forked child has none of the threads, and gets a session of its own when it needs one. */
static void disown(void)
{
	if (current)
		current->inherited = true;
	pthread_mutex_init(&start_lock, NULL);
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(NULL, NULL, disown);
}
