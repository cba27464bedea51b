// SPDX-License-Identifier: MIT
#include "core/device.h"

#include <string.h>

#include "core/cpu.h"
#include "core/session.h"
#include "core/settings.h"
#include "core/uuid.h"

static pthread_once_t device_once = PTHREAD_ONCE_INIT;
static struct core_device device;

static void make_uuid(uint8_t uuid[CORE_UUID_SIZE], const char *name)
{
	core_make_uuid(uuid, name, strlen(name));
}

static void describe(void)
{
	struct core_session *session;

	if (core_session_open(&session))
		return;
	core_cpu_describe(&device);
	make_uuid(device.uuid, device.name);
	make_uuid(device.driver_uuid, "Halter " HALTER_VERSION);
	device.type = core_settings()->type;
	device.is_shared = halter_device_kind(session->device) == HALTER_DEVICE_MODULE;
	device.units = session->units;
}

const struct core_device *core_device_get(void)
{
	pthread_once(&device_once, describe);
	return device.units ? &device : NULL;
}

uint64_t core_device_time(void)
{
	return halter_device_now();
}
