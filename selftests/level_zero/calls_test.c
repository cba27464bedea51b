// SPDX-License-Identifier: MIT
/*
 * Each call that makes a command with events: its result, and a ring through it. event_test.c has
 * the calls that only act on an event.
 */
#define BEFORE_OPEN setenv("HALTER_GRACE", "20ms", 1)

#include "commands.h"
#include "fixture.h"

/* Both buffers and both images are cubes of this many ints or pixels a side. */
#define SIDE 4
#define ROW (SIDE * sizeof(int))
#define SLICE (SIDE * ROW)
#define BYTES (SIDE * SLICE)
#define COUNT (SIDE * SIDE * SIDE)

struct scene {
	struct rig *rig;
	ze_command_list_handle_t list;
	ze_event_handle_t wait, signal;
	int *from; /* 1, 2, 3 and so on */
	int *to; /* zeros, and then the result */
	ze_image_handle_t images[2];
	bool result_is_image; /* images[0] */
	uint64_t earliest; /* for timestamps */
};

#define EVENTS(scene) (scene)->signal, 1, &(scene)->wait

/* A box of 2 x 2 x 2, which goes from (1, 2, 0) to (2, 0, 1). */
static const ze_image_region_t from_box = { 1, 2, 0, 2, 2, 2 }, to_box = { 2, 0, 1, 2, 2, 2 };

static bool is_box(const struct scene *scene, ze_image_region_t to, ze_image_region_t from)
{
	for (uint32_t i = 0; i < COUNT; i++) {
		uint32_t x = i % SIDE - to.originX, y = i / SIDE % SIDE - to.originY;
		uint32_t z = i / SIDE / SIDE - to.originZ;
		uint32_t at =
			x + from.originX + SIDE * (y + from.originY + SIDE * (z + from.originZ));

		if (scene->to[i] != (x < 2 && y < 2 && z < 2 ? scene->from[at] : 0))
			return false;
	}
	return true;
}

static bool is_moved_box(const struct scene *scene)
{
	return is_box(scene, to_box, from_box);
}

static bool is_read_box(const struct scene *scene)
{
	return is_box(scene, (ze_image_region_t){}, from_box);
}

static bool is_written_box(const struct scene *scene)
{
	return is_box(scene, to_box, (ze_image_region_t){});
}

static bool is_copy(const struct scene *scene)
{
	return !memcmp(scene->to, scene->from, BYTES);
}

static bool starts_with(const struct scene *scene, const int *start, size_t count)
{
	for (size_t i = 0; i < COUNT; i++) {
		if (scene->to[i] != (i < count ? start[i] : 0))
			return false;
	}
	return true;
}

#define STARTS_WITH(scene, ...) \
	starts_with(scene, (int[]){ __VA_ARGS__ }, sizeof((int[]){ __VA_ARGS__ }) / sizeof(int))

static bool is_untouched(const struct scene *scene)
{
	return starts_with(scene, NULL, 0);
}

static uint64_t now(const struct scene *scene)
{
	uint64_t host, device;

	CHECK(zeDeviceGetGlobalTimestamps(scene->rig->device, &host, &device));
	return device;
}

static ze_image_handle_t make_image(struct scene *scene, int index, const int *pixels)
{
	ze_command_list_handle_t list = rig_immediate(scene->rig, 0);
	ze_image_desc_t *desc = DESC(image, IMAGE, .type = ZE_IMAGE_TYPE_3D, .width = SIDE,
				     .height = SIDE, .depth = SIDE);

	desc->format.layout = ZE_IMAGE_FORMAT_LAYOUT_32;
	desc->format.type = ZE_IMAGE_FORMAT_TYPE_SINT;
	CHECK(zeImageCreate(scene->rig->context, scene->rig->device, desc, &scene->images[index]));
	CHECK(zeCommandListAppendImageCopyFromMemory(list, scene->images[index], pixels, NULL, NULL,
						     0, NULL));
	CHECK(zeCommandListHostSynchronize(list, FOREVER));
	return scene->images[index];
}

static ze_image_handle_t to_image(struct scene *scene)
{
	scene->result_is_image = true;
	return make_image(scene, 0, scene->to);
}

static ze_image_handle_t from_image(struct scene *scene)
{
	return make_image(scene, 1, scene->from);
}

static bool is_added(const struct scene *scene)
{
	return STARTS_WITH(scene, 7, 7, 7, 7);
}

static void copy_all(struct scene *scene, ze_command_list_handle_t list)
{
	CHECK(zeCommandListAppendMemoryCopy(list, scene->to, scene->from, BYTES, NULL, 0, NULL));
}

static ze_result_t copy(struct scene *scene)
{
	return zeCommandListAppendMemoryCopy(scene->list, scene->to, scene->from, BYTES,
					     EVENTS(scene));
}

static ze_copy_region_t in_bytes(ze_image_region_t box)
{
	return (ze_copy_region_t){ box.originX * sizeof(int), box.originY, box.originZ,
				   box.width * sizeof(int),   box.height,  box.depth };
}

static ze_result_t copy_region(struct scene *scene)
{
	const ze_copy_region_t to = in_bytes(to_box), from = in_bytes(from_box);

	return zeCommandListAppendMemoryCopyRegion(scene->list, scene->to, &to, ROW, SLICE,
						   scene->from, &from, ROW, SLICE, EVENTS(scene));
}

/* The list keeps the memory, which outlasts its context. */
static ze_result_t copy_from_context(struct scene *scene)
{
	struct rig other;
	ze_result_t result;
	void *from;

	rig_open(&other);
	from = memcpy(rig_memory(&other, BYTES), scene->from, BYTES);
	result = zeCommandListAppendMemoryCopyFromContext(scene->list, scene->to, other.context,
							  from, BYTES, EVENTS(scene));
	rig_close(&other);
	return result;
}

/* A validation layer refuses a size that ends inside the pattern. */
static size_t filled_ints(void)
{
	return getenv("ZE_ENABLE_VALIDATION_LAYER") ? 4 : 5;
}

static ze_result_t fill(struct scene *scene)
{
	return zeCommandListAppendMemoryFill(scene->list, scene->to, (int[]){ 8, 9 },
					     2 * sizeof(int), filled_ints() * sizeof(int),
					     EVENTS(scene));
}

static bool is_filled(const struct scene *scene)
{
	return filled_ints() == 4 ? STARTS_WITH(scene, 8, 9, 8, 9) :
				    STARTS_WITH(scene, 8, 9, 8, 9, 8);
}

static ze_result_t write_time(struct scene *scene)
{
	return zeCommandListAppendWriteGlobalTimestamp(scene->list, (uint64_t *)scene->to,
						       EVENTS(scene));
}

static bool is_time(const struct scene *scene)
{
	uint64_t time;

	memcpy(&time, scene->to, sizeof(time));
	return scene->earliest <= time && time <= now(scene);
}

/* What a command with no work does is to hold back the next. */
static ze_result_t then_copy(struct scene *scene, ze_result_t result)
{
	copy_all(scene, scene->list);
	return result;
}

static ze_result_t barrier(struct scene *scene)
{
	return then_copy(scene, zeCommandListAppendBarrier(scene->list, EVENTS(scene)));
}

static ze_result_t ranges_barrier(struct scene *scene)
{
	const void *range = scene->to;
	const size_t size = BYTES;

	return then_copy(scene, zeCommandListAppendMemoryRangesBarrier(scene->list, 1, &size,
								       &range, EVENTS(scene)));
}

static ze_result_t wait_then_signal(struct scene *scene)
{
	return then_copy(scene, zeCommandListAppendWaitOnEvents(scene->list, 1, &scene->wait)) ?:
		       zeCommandListAppendSignalEvent(scene->list, scene->signal);
}

static ze_result_t image_copy(struct scene *scene)
{
	return zeCommandListAppendImageCopy(scene->list, to_image(scene), from_image(scene),
					    EVENTS(scene));
}

static ze_result_t image_region(struct scene *scene)
{
	return zeCommandListAppendImageCopyRegion(scene->list, to_image(scene), from_image(scene),
						  &to_box, &from_box, EVENTS(scene));
}

static ze_result_t image_read(struct scene *scene)
{
	return zeCommandListAppendImageCopyToMemory(scene->list, scene->to, from_image(scene),
						    &from_box, EVENTS(scene));
}

static bool is_packed_box(const struct scene *scene)
{
	return STARTS_WITH(scene, 10, 11, 14, 15, 26, 27, 30, 31);
}

static ze_result_t image_write(struct scene *scene)
{
	static const int packed[] = { 10, 11, 14, 15, 26, 27, 30, 31 };

	return zeCommandListAppendImageCopyFromMemory(scene->list, to_image(scene), packed, &to_box,
						      EVENTS(scene));
}

static ze_result_t image_read_rows(struct scene *scene)
{
	return zeCommandListAppendImageCopyToMemoryExt(scene->list, scene->to, from_image(scene),
						       &from_box, ROW, SLICE, EVENTS(scene));
}

static ze_result_t image_write_rows(struct scene *scene)
{
	return zeCommandListAppendImageCopyFromMemoryExt(scene->list, to_image(scene), scene->from,
							 &to_box, ROW, SLICE, EVENTS(scene));
}

/* It asks for the times of the event that it waits for. */
static ze_result_t query_times(struct scene *scene)
{
	const size_t offset = ROW;

	return zeCommandListAppendQueryKernelTimestamps(scene->list, 1, &scene->wait, scene->to,
							&offset, EVENTS(scene));
}

static bool is_queried(const struct scene *scene)
{
	ze_kernel_timestamp_result_t times;

	CHECK(zeEventQueryKernelTimestamp(scene->wait, &times));
	return times.global.kernelEnd >= scene->earliest &&
	       !memcmp(scene->to + SIDE, &times, sizeof(times)) && !scene->to[0];
}

static ze_result_t launch(struct scene *scene)
{
	return zeCommandListAppendLaunchKernel(scene->list, adder(scene->rig, scene->to, 7),
					       GROUPS(2, 1, 1), EVENTS(scene));
}

static ze_result_t launch_cooperative(struct scene *scene)
{
	ze_kernel_handle_t kernel = rig_kernel(scene->rig, "commands", "meet");
	uint32_t groups;

	CHECK(zeKernelSetGroupSize(kernel, 1, 1, 1));
	SET_ARG(kernel, 0, scene->to);
	CHECK(zeKernelSuggestMaxCooperativeGroupCount(kernel, &groups));
	scene->from[0] = (int)groups;
	return zeCommandListAppendLaunchCooperativeKernel(scene->list, kernel, GROUPS(groups, 1, 1),
							  EVENTS(scene));
}

static bool have_met(const struct scene *scene)
{
	return STARTS_WITH(scene, scene->from[0]);
}

/* Returns memory that the list gives @values only when it runs. */
static void *late(struct scene *scene, const void *values, size_t size)
{
	void *memory = rig_memory(scene->rig, size);

	CHECK(zeCommandListAppendMemoryCopy(scene->list, memory, values, size, NULL, 0, NULL));
	return memory;
}

static ze_result_t launch_indirect(struct scene *scene)
{
	static const ze_group_count_t groups = { 2, 1, 1 };

	return zeCommandListAppendLaunchKernelIndirect(scene->list, adder(scene->rig, scene->to, 7),
						       late(scene, &groups, sizeof(groups)),
						       EVENTS(scene));
}

static ze_result_t launch_several(struct scene *scene)
{
	static const ze_group_count_t groups[] = {
		{ 2, 1, 1 }, { 0, 1, 1 }, { 1, 1, 1 }, { 3, 1, 1 }
	};
	ze_kernel_handle_t kernels[] = { adder(scene->rig, scene->to, 1),
					 adder(scene->rig, scene->to, 2),
					 adder(scene->rig, scene->to, 4),
					 adder(scene->rig, scene->to, 8) };
	static const uint32_t count = 3;

	return zeCommandListAppendLaunchMultipleKernelsIndirect(
		scene->list, 4, kernels, late(scene, &count, sizeof(count)),
		late(scene, groups, sizeof(groups)), EVENTS(scene));
}

static bool have_three_run(const struct scene *scene)
{
	return STARTS_WITH(scene, 5, 5, 1, 1);
}

/* The event that is NULL here is replaced by one that nothing else uses. */
static uint64_t launch_mutable(struct scene *scene, ze_event_handle_t signal,
			       ze_event_handle_t wait)
{
	ze_event_handle_t other = rig_event(scene->rig);
	uint64_t id;

	CHECK(zeCommandListGetNextCommandIdExp(
		scene->list, DESC(mutable_command_id_exp, MUTABLE_COMMAND_ID_EXP), &id));
	CHECK(zeCommandListAppendLaunchKernel(scene->list, adder(scene->rig, scene->to, 7),
					      GROUPS(2, 1, 1), signal ?: other, 1,
					      wait ? &wait : &other));
	CHECK(zeCommandListClose(scene->list));
	return id;
}

static ze_result_t update_signal(struct scene *scene)
{
	return zeCommandListUpdateMutableCommandSignalEventExp(
		scene->list, launch_mutable(scene, NULL, scene->wait), scene->signal);
}

static ze_result_t update_waits(struct scene *scene)
{
	return zeCommandListUpdateMutableCommandWaitEventsExp(
		scene->list, launch_mutable(scene, scene->signal, NULL), 1, &scene->wait);
}

static ze_result_t append_lists(struct scene *scene)
{
	ze_command_list_handle_t lists[] = { rig_list(scene->rig, 0), rig_list(scene->rig, 0) };

	CHECK(zeCommandListAppendMemoryFill(lists[0], scene->to, "x", 1, BYTES, NULL, 0, NULL));
	copy_all(scene, lists[1]);
	CHECK(zeCommandListClose(lists[0]));
	CHECK(zeCommandListClose(lists[1]));
	return zeCommandListImmediateAppendCommandListsExp(scene->list, 2, lists, EVENTS(scene));
}

FIXTURE_VARIANT(ze)
{
	const char *name;
	ze_result_t (*append)(struct scene *scene);
	bool (*is_done)(const struct scene *scene);
};

#define CALL(name, append, is_done)                    \
	FIXTURE_VARIANT_ADD(ze, name)                  \
	{                                              \
		"zeCommandList" #name, append, is_done \
	}

CALL(AppendMemoryCopy, copy, is_copy);
CALL(AppendMemoryCopyRegion, copy_region, is_moved_box);
CALL(AppendMemoryCopyFromContext, copy_from_context, is_copy);
CALL(AppendMemoryFill, fill, is_filled);
CALL(AppendWriteGlobalTimestamp, write_time, is_time);
CALL(AppendBarrier, barrier, is_copy);
CALL(AppendMemoryRangesBarrier, ranges_barrier, is_copy);
CALL(AppendImageCopy, image_copy, is_copy);
CALL(AppendImageCopyRegion, image_region, is_moved_box);
CALL(AppendImageCopyToMemory, image_read, is_packed_box);
CALL(AppendImageCopyFromMemory, image_write, is_moved_box);
CALL(AppendImageCopyToMemoryExt, image_read_rows, is_read_box);
CALL(AppendImageCopyFromMemoryExt, image_write_rows, is_written_box);
CALL(AppendSignalEvent, wait_then_signal, is_copy);
CALL(AppendWaitOnEvents, wait_then_signal, is_copy);
CALL(AppendQueryKernelTimestamps, query_times, is_queried);
CALL(AppendLaunchKernel, launch, is_added);
CALL(AppendLaunchCooperativeKernel, launch_cooperative, have_met);
CALL(AppendLaunchKernelIndirect, launch_indirect, is_added);
CALL(AppendLaunchMultipleKernelsIndirect, launch_several, have_three_run);
CALL(UpdateMutableCommandSignalEventExp, update_signal, is_added);
CALL(UpdateMutableCommandWaitEventsExp, update_waits, is_added);
CALL(ImmediateAppendCommandListsExp, append_lists, is_copy);

static struct scene set_scene(struct rig *rig)
{
	ze_event_pool_handle_t pool = rig_pool(rig, 2, ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP);
	struct scene scene = {
		.rig = rig,
		.wait = rig_event_of(rig, pool, 0),
		.signal = rig_event_of(rig, pool, 1),
		.from = rig_memory(rig, BYTES),
		.to = rig_memory(rig, BYTES),
	};

	for (int i = 0; i < COUNT; i++)
		scene.from[i] = i + 1;
	return scene;
}

/* Returns the queue, or NULL if the list is immediate. */
static ze_command_queue_handle_t submit(struct scene *scene, const FIXTURE_VARIANT(ze) * call)
{
	ze_command_queue_handle_t queue =
		call->append == append_lists ? NULL : rig_queue(scene->rig);

	scene->list = queue ? rig_mutable_list(scene->rig) : rig_immediate(scene->rig, 0);
	CHECK(call->append(scene));
	if (queue)
		rig_submit(queue, scene->list);
	return queue;
}

/* Waits, brings the result to scene->to, and destroys the images. */
static ze_result_t collect(struct scene *scene, ze_command_queue_handle_t queue)
{
	ze_result_t result = queue ? zeCommandQueueSynchronize(queue, FOREVER) :
				     zeCommandListHostSynchronize(scene->list, FOREVER);
	ze_command_list_handle_t list = rig_immediate(scene->rig, 0);

	if (scene->result_is_image)
		CHECK(zeCommandListAppendImageCopyToMemory(list, scene->to, scene->images[0], NULL,
							   NULL, 0, NULL));
	CHECK(zeCommandListHostSynchronize(list, FOREVER));
	for (int i = 0; i < 2; i++) {
		if (scene->images[i])
			CHECK(zeImageDestroy(scene->images[i]));
	}
	return result;
}

TEST_F(ze, does_its_work_between_its_events)
{
	struct scene scene = set_scene(&self->rig);
	ze_command_queue_handle_t queue = submit(&scene, variant);

	EXPECT_EQ(ZE_RESULT_NOT_READY, zeEventHostSynchronize(scene.signal, 1000000));
	EXPECT_TRUE(is_untouched(&scene));
	scene.earliest = now(&scene);
	CHECK(zeEventHostSignal(scene.wait));
	EXPECT_EQ(ZE_RESULT_SUCCESS, zeEventHostSynchronize(scene.signal, FOREVER));
	EXPECT_EQ(ZE_RESULT_SUCCESS, collect(&scene, queue));
	EXPECT_TRUE(variant->is_done(&scene));
	EXPECT_EQ(NULL, strstr(rig_log(), "halter: deadlock:"));
}

TEST_F(ze, closes_a_ring)
{
	ze_command_list_handle_t other = rig_immediate(&self->rig, 0);
	struct scene scene = set_scene(&self->rig);
	ze_command_queue_handle_t queue;

	CHECK(zeCommandListAppendBarrier(other, scene.wait, 1, &scene.signal));
	queue = submit(&scene, variant);
	EXPECT_TRUE(rig_heard("halter: deadlock:"));
	EXPECT_TRUE(rig_heard(variant->name));
	EXPECT_EQ(ZE_RESULT_ERROR_DEVICE_LOST, collect(&scene, queue));
	EXPECT_EQ(ZE_RESULT_ERROR_DEVICE_LOST, zeCommandListHostSynchronize(other, FOREVER));
	EXPECT_EQ(ZE_RESULT_ERROR_DEVICE_LOST, zeEventQueryStatus(scene.signal));
	EXPECT_TRUE(is_untouched(&scene));
}

TEST_HARNESS_MAIN
