// SPDX-License-Identifier: MIT
#include "core/device.h"

#include <string.h>

#include "core/cpu.h"
#include "core/gpu/gpu.h"
#include "core/report.h"
#include "core/session.h"
#include "core/settings.h"
#include "core/uuid.h"

_Static_assert(CORE_MAX_GPUS <= HALTER_MAX_ACCELERATORS, "each GPU is an engine");

static pthread_once_t device_once = PTHREAD_ONCE_INIT;
static struct core_device device;

static void make_uuid(uint8_t uuid[CORE_UUID_SIZE], const char *name)
{
	core_make_uuid(uuid, name, strlen(name));
}

static unsigned int gpu_count(void)
{
	return core_settings()->engine == CORE_ENGINE_CPU ? 0 : core_gpu_count();
}

static void describe_gpus(void)
{
	for (unsigned int i = 0; i < gpu_count(); i++) {
		struct core_device *gpu = &core_gpu_at(i)->device;

		make_uuid(gpu->driver_uuid, "Halter " HALTER_VERSION " for GPUs");
		gpu->is_shared = device.is_shared;
	}
	if (core_settings()->engine == CORE_ENGINE_GPU && !gpu_count())
		core_report(NULL, CORE_REPORT_ERROR, CORE_NO_GPU "%s", core_gpu_absence());
}

static void describe(void)
{
	struct core_session *session;

	if (core_session_open(&session))
		return;
	core_cpu_describe(&device);
	make_uuid(device.uuid, device.name);
	make_uuid(device.driver_uuid, "Halter " HALTER_VERSION);
	/* Beside a real one, it need not play a GPU. */
	device.type = core_settings()->type ?: gpu_count() ? CORE_TYPE_CPU : CORE_TYPE_DEFAULT;
	device.is_shared = halter_device_kind(session->device) == HALTER_DEVICE_MODULE;
	device.units = session->units;
	describe_gpus();
}

const struct core_device *core_device_get(void)
{
	pthread_once(&device_once, describe);
	return device.units ? &device : NULL;
}

unsigned int core_device_count(void)
{
	return core_settings()->engine == CORE_ENGINE_GPU ? gpu_count() ?: 1 : gpu_count() + 1;
}

bool core_device_is_gpu(unsigned int index)
{
	return core_settings()->engine == CORE_ENGINE_GPU || index < gpu_count();
}

const struct core_device *core_device_at(unsigned int index)
{
	const struct core_device *cpu = core_device_get();

	if (!cpu || !core_device_is_gpu(index))
		return cpu;
	return index < gpu_count() ? &core_gpu_at(index)->device : NULL;
}

bool core_device_is_lost(const struct core_device *any)
{
	return any->gpu && any->gpu->lost;
}

uint64_t core_device_time(void)
{
	return halter_device_now();
}
