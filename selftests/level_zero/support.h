/* SPDX-License-Identifier: MIT */
/*
 * Helpers for tests that are plain Level Zero programs. A helper that fails says why and aborts,
 * which fails the one test, since each runs in a process of its own. For the same reason a test may
 * set HALTER_* variables before rig_open().
 *
 *	rig_open(&rig);
 *	kernel = rig_kernel(&rig, "basic", "add");
 *	data = rig_memory(&rig, 64 * sizeof(int));
 *	SET_ARG(kernel, 0, data);
 *	rig_run(&rig, kernel, 64);
 *	rig_close(&rig);
 */
#ifndef HALTER_SELFTESTS_LEVEL_ZERO_SUPPORT_H
#define HALTER_SELFTESTS_LEVEL_ZERO_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>

#include <level_zero/ze_halter.h>

#define FOREVER UINT64_MAX

/* Ends the test unless @call returns ZE_RESULT_SUCCESS. */
#define CHECK(call) check_result(call, #call, __FILE__, __LINE__)

/* Sets a kernel argument to @value, whose type gives its size. */
#define SET_ARG(kernel, index, value)                                            \
	CHECK(zeKernelSetArgumentValue(kernel, index, sizeof(__typeof__(value)), \
				       (__typeof__(value)[]){ value }))

/* A pointer to a descriptor, as in DESC(fence, FENCE, .flags = 1). */
#define DESC(type, TYPE, ...) \
	(&(ze_##type##_desc_t){ .stype = ZE_STRUCTURE_TYPE_##TYPE##_DESC, __VA_ARGS__ })

#define GROUPS(x, y, z) (&(ze_group_count_t){ x, y, z })

struct rig_object;

/* A context. What the rig_ functions return belongs to the rig, until rig_close(). */
struct rig {
	ze_driver_handle_t driver;
	ze_device_handle_t device;
	ze_context_handle_t context;
	struct rig_object *objects;
};

void check_result(ze_result_t result, const char *call, const char *file, int line);

/* Unless HALTER_LOG is set, the first call has Halter's log go to rig_log(). */
void rig_open(struct rig *rig);
void rig_close(struct rig *rig);

/* Makes @handle the test's to destroy. */
void rig_disown(struct rig *rig, const void *handle);

/* Whether the device is the kernel module, as HALTER_DEVICE says. */
bool rig_has_module(void);

/* Shared memory, zeroed. */
void *rig_memory(struct rig *rig, size_t size);

/* The bytes of NAME.spv beside the program. */
const uint8_t *rig_spirv(struct rig *rig, const char *name, size_t *size);

/* These print the build log if the build fails. */
ze_module_handle_t rig_module_with(struct rig *rig, const ze_module_desc_t *desc);
ze_module_handle_t rig_module(struct rig *rig, const char *name);
ze_kernel_handle_t rig_kernel_of(struct rig *rig, ze_module_handle_t module, const char *name);
ze_kernel_handle_t rig_kernel(struct rig *rig, const char *module, const char *name);

/* Queues and immediate lists are asynchronous. */
ze_command_queue_handle_t rig_queue(struct rig *rig);
ze_command_list_handle_t rig_list(struct rig *rig, ze_command_list_flags_t flags);
ze_command_list_handle_t rig_mutable_list(struct rig *rig);
ze_command_list_handle_t rig_immediate(struct rig *rig, ze_command_queue_flags_t flags);
ze_fence_handle_t rig_fence(struct rig *rig, ze_command_queue_handle_t queue);

/* The pool is visible to the host, whatever the other @flags. */
ze_event_pool_handle_t rig_pool(struct rig *rig, uint32_t count, ze_event_pool_flags_t flags);
ze_event_handle_t rig_event_of(struct rig *rig, ze_event_pool_handle_t pool, uint32_t index);

/* An event in a pool of its own. */
ze_event_handle_t rig_event(struct rig *rig);

/* Closes @list and executes it, without waiting. */
void rig_submit(ze_command_queue_handle_t queue, ze_command_list_handle_t list);

/* Launches @groups work-groups of the kernel's group size, and waits for them to succeed. */
void rig_run(struct rig *rig, ze_kernel_handle_t kernel, uint32_t groups);

/* All that this process has logged. It lasts until the next call of this or the two below. */
const char *rig_log(void);

/* Whether the log has @text. If not, prints what it has. */
bool rig_heard(const char *text);

/* Waits until it has. */
void rig_await(const char *text);

/* Whether zeDriverGetLastErrorDescription() has @text. If not, prints what it has. */
bool rig_explained(struct rig *rig, const char *text);

#endif
