// SPDX-License-Identifier: MIT
/*
 * Mutable commands. Any command may have its events changed. A launch is also remembered whole, so
 * that an update can change a copy and have core replace the work, for all commands or for none.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "level_zero/driver.h"
#include "level_zero/kernel.h"
#include "level_zero/launch.h"

/* What the specification knows, kernels and graphs among it. */
#define KNOWN_FLAGS 0xff

/* How the descriptors of all mutations begin. */
struct mutation {
	ze_structure_type_t stype;
	const void *next;
	uint64_t id;
};

struct update {
	struct lz_call call;
	ze_command_list_handle_t list;
	struct lz_mutable **commands; /* those that it changes */
	struct core_change *changes;
	unsigned int count;
};

static void free_launch(struct lz_launch *launch)
{
	if (!launch)
		return;
	core_refs_put(launch->holds, launch->arg_count);
	free(launch);
}

static struct lz_launch *copy_launch(const struct lz_launch *original)
{
	size_t holds_size = original->arg_count * sizeof(void *);
	size_t args_size = original->dispatch.kernel->arg_bytes;
	struct lz_launch *launch = malloc(sizeof(*launch) + holds_size + args_size);

	if (!launch)
		return NULL;
	*launch = *original;
	launch->holds = (struct core_ref **)(launch + 1);
	launch->dispatch.args = (void *)(launch->holds + launch->arg_count);
	if (args_size)
		memcpy((void *)launch->dispatch.args, original->dispatch.args, args_size);
	for (uint32_t i = 0; i < launch->arg_count; i++) {
		launch->holds[i] = original->holds[i];
		if (launch->holds[i])
			core_ref_get(launch->holds[i]);
	}
	return launch;
}

/* The record of the command that is to be appended next, if that has an identifier. */
static struct lz_mutable *find_next(ze_command_list_handle_t list)
{
	struct lz_mutable *last =
		list->mutable_count ? &list->mutables[list->mutable_count - 1] : NULL;

	return last && last->position > core_list_length(list->core) ? last : NULL;
}

ze_result_t lz_append_launch(const struct lz_append *append, struct core_entry entry,
			     struct lz_launch *launch)
{
	struct lz_mutable *command = find_next(append->list);
	struct core_work work = lz_launch_work(launch);
	struct lz_launch *copy = command ? copy_launch(launch) : NULL;
	ze_result_t err;

	if (command && !copy)
		return lz_no_memory(&append->call);
	err = lz_append_works(append, entry, &work, 1);
	if (command && !err)
		command->launch = copy;
	else
		free_launch(copy);
	return err;
}

void lz_forget_mutables(ze_command_list_handle_t list)
{
	while (list->mutable_count)
		free_launch(list->mutables[--list->mutable_count].launch);
	free(list->mutables);
	list->mutables = NULL;
	list->mutable_room = 0;
}

static ze_result_t check_mutable(struct lz_call *call, ze_command_list_handle_t list)
{
	ze_result_t err = lz_check(call, list, LZ_LIST);

	if (!err && !list->is_mutable)
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "the command list was not created as mutable");
	return err;
}

static struct lz_mutable *add_mutable(ze_command_list_handle_t list)
{
	if (list->mutable_count == list->mutable_room) {
		size_t room = 2 * list->mutable_room + 1;
		struct lz_mutable *grown = reallocarray(list->mutables, room, sizeof(*grown));

		if (!grown)
			return NULL;
		list->mutables = grown;
		list->mutable_room = room;
	}
	return &list->mutables[list->mutable_count++];
}

static ze_result_t check_id_desc(const struct lz_call *call,
				 const ze_mutable_command_id_exp_desc_t *desc)
{
	ze_result_t err = lz_check_pointer(call, desc, "the descriptor") ?:
				  lz_check_flags(call, desc->flags, KNOWN_FLAGS, "the descriptor");

	if (!err && desc->flags & ~LZ_MUTABLE_FLAGS)
		return lz_decline(call, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
				  "a command's kernel or graph cannot be changed");
	return err;
}

ze_result_t zeCommandListGetNextCommandIdExp(ze_command_list_handle_t list,
					     const ze_mutable_command_id_exp_desc_t *desc,
					     uint64_t *id)
{
	struct lz_append append = LZ_APPEND(list, NULL, 0, NULL);
	ze_result_t err = check_mutable(&append.call, list) ?: lz_check_append(&append);
	struct lz_mutable *command;

	if (!err)
		err = lz_check_query(&append.call, list, LZ_LIST, id) ?:
			      check_id_desc(&append.call, desc);
	if (err)
		return err;
	command = find_next(list) ?: add_mutable(list);
	if (!command)
		return lz_no_memory(&append.call);
	*command = (struct lz_mutable){
		.position = core_list_length(list->core) + 1,
		.flags = desc->flags ?: LZ_MUTABLE_FLAGS,
	};
	*id = list->mutable_count;
	return ZE_RESULT_SUCCESS;
}

/* Finds a command that has been appended, and allows the change @flag. */
static ze_result_t find(const struct lz_call *call, ze_command_list_handle_t list, uint64_t id,
			ze_mutable_command_exp_flags_t flag, struct lz_mutable **command)
{
	if (!id || id > list->mutable_count || &list->mutables[id - 1] == find_next(list))
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "no command of the list has the identifier %" PRIu64, id);
	*command = &list->mutables[id - 1];
	if (!((*command)->flags & flag))
		return lz_refuse(call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "command %" PRIu64 " was not given the mutation flag %#x", id,
				 flag);
	return ZE_RESULT_SUCCESS;
}

static ze_result_t set_events(struct lz_append *append, uint64_t id,
			      ze_mutable_command_exp_flags_t flag)
{
	ze_result_t err = check_mutable(&append->call, append->list) ?: lz_check_events(append);
	struct core_entry entry = {};
	struct lz_mutable *command;
	struct lz_waits waits;
	int error;

	if (!err)
		err = find(&append->call, append->list, id, flag, &command);
	if (!err)
		err = lz_entry_init(append, &waits, &entry);
	if (err)
		return err;
	if (flag == ZE_MUTABLE_COMMAND_EXP_FLAG_SIGNAL_EVENT)
		error = core_list_set_signal(append->list->core, command->position, &entry);
	else
		error = core_list_set_waits(append->list->core, command->position, &entry);
	lz_waits_end(&waits);
	return lz_from_core(&append->call, error);
}

ze_result_t zeCommandListUpdateMutableCommandSignalEventExp(ze_command_list_handle_t list,
							    uint64_t id, ze_event_handle_t signal)
{
	return set_events(&LZ_APPEND(list, signal, 0, NULL), id,
			  ZE_MUTABLE_COMMAND_EXP_FLAG_SIGNAL_EVENT);
}

ze_result_t zeCommandListUpdateMutableCommandWaitEventsExp(ze_command_list_handle_t list,
							   uint64_t id, uint32_t wait_count,
							   ze_event_handle_t *waits)
{
	struct lz_append append = LZ_APPEND(list, NULL, wait_count, waits);

	/* Other drivers keep a command's number of waits, so programs blank one to remove it. */
	append.skips_null_waits = true;
	return set_events(&append, id, ZE_MUTABLE_COMMAND_EXP_FLAG_WAIT_EVENTS);
}

static ze_result_t set_argument(struct lz_call *call, const void *mutation,
				struct lz_launch *launch)
{
	const ze_mutable_kernel_argument_exp_desc_t *desc = mutation;
	struct core_ref *hold;
	ze_result_t err = lz_store_arg(call, launch->dispatch.kernel, desc->argIndex, desc->argSize,
				       desc->pArgValue, (void *)launch->dispatch.args, &hold);

	if (err)
		return err;
	core_refs_put(&launch->holds[desc->argIndex], 1);
	launch->holds[desc->argIndex] = hold;
	return ZE_RESULT_SUCCESS;
}

static ze_result_t set_group_count(struct lz_call *call, const void *mutation,
				   struct lz_launch *launch)
{
	const ze_mutable_group_count_exp_desc_t *desc = mutation;

	if (desc->pGroupCount)
		launch->groups = *desc->pGroupCount;
	return lz_check_pointer(call, desc->pGroupCount, "the group count");
}

static ze_result_t set_group_size(struct lz_call *call, const void *mutation,
				  struct lz_launch *launch)
{
	const ze_mutable_group_size_exp_desc_t *desc = mutation;
	const uint32_t size[] = { desc->groupSizeX, desc->groupSizeY, desc->groupSizeZ };

	for (unsigned int d = 0; d < 3; d++)
		launch->dispatch.local_size[d] = size[d];
	return lz_check_group_size(call, launch->dispatch.kernel, size);
}

static ze_result_t set_offset(struct lz_call *call, const void *mutation, struct lz_launch *launch)
{
	const ze_mutable_global_offset_exp_desc_t *desc = mutation;

	launch->dispatch.global_offset[0] = desc->offsetX;
	launch->dispatch.global_offset[1] = desc->offsetY;
	launch->dispatch.global_offset[2] = desc->offsetZ;
	return ZE_RESULT_SUCCESS;
}

#define KIND(type, flag, apply) \
	{ ZE_STRUCTURE_TYPE_MUTABLE_##type##_EXP_DESC, ZE_MUTABLE_COMMAND_EXP_FLAG_##flag, apply }

static const struct kind {
	ze_structure_type_t stype;
	ze_mutable_command_exp_flags_t flag;
	ze_result_t (*apply)(struct lz_call *call, const void *mutation, struct lz_launch *launch);
} kinds[] = {
	KIND(KERNEL_ARGUMENT, KERNEL_ARGUMENTS, set_argument),
	KIND(GROUP_COUNT, GROUP_COUNT, set_group_count),
	KIND(GROUP_SIZE, GROUP_SIZE, set_group_size),
	KIND(GLOBAL_OFFSET, GLOBAL_OFFSET, set_offset),
};

static const struct kind *find_kind(ze_structure_type_t stype)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (kinds[i].stype == stype)
			return &kinds[i];
	}
	return NULL;
}

static ze_result_t apply(struct update *update, const struct mutation *mutation)
{
	const struct kind *kind = find_kind(mutation->stype);
	struct lz_mutable *command;
	ze_result_t err;

	if (!kind)
		return lz_refuse(&update->call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "the structure type %#x is not that of a mutation",
				 mutation->stype);
	err = find(&update->call, update->list, mutation->id, kind->flag, &command);
	if (err)
		return err;
	if (!command->launch)
		return lz_refuse(&update->call, ZE_RESULT_ERROR_INVALID_ARGUMENT,
				 "command %" PRIu64 " is not a direct launch", mutation->id);
	if (!command->changed) {
		command->changed = copy_launch(command->launch);
		if (!command->changed)
			return lz_no_memory(&update->call);
		update->commands[update->count++] = command;
	}
	return kind->apply(&update->call, mutation, command->changed);
}

static ze_result_t replace_works(const struct update *update)
{
	struct core_call call = lz_core_call(&update->call);

	for (unsigned int i = 0; i < update->count; i++) {
		struct lz_launch *launch = update->commands[i]->changed;

		update->changes[i] = (struct core_change){
			.position = update->commands[i]->position,
			.entry = { .call = call, .holds = launch->holds, .hold_count = launch->arg_count, },
			.work = lz_launch_work(launch),
		};
	}
	return lz_from_list(&update->call, core_list_set_works(update->list->core, update->changes,
							       update->count));
}

static ze_result_t apply_all(struct update *update, const struct mutation *mutation)
{
	ze_result_t err = ZE_RESULT_SUCCESS;

	for (; mutation && !err; mutation = mutation->next)
		err = apply(update, mutation);
	if (!err)
		err = replace_works(update);
	for (unsigned int i = 0; i < update->count; i++) {
		struct lz_mutable *command = update->commands[i];

		free_launch(err ? command->changed : command->launch);
		if (!err)
			command->launch = command->changed;
		command->changed = NULL;
	}
	return err;
}

ze_result_t zeCommandListUpdateMutableCommandsExp(ze_command_list_handle_t list,
						  const ze_mutable_commands_exp_desc_t *desc)
{
	struct update update = { .call = LZ_CALL, .list = list };
	ze_result_t err = check_mutable(&update.call, list) ?:
				  lz_check_pointer(&update.call, desc, "the descriptor");
	size_t count = 0;

	if (err || !desc->pNext)
		return err;
	for (const struct mutation *mutation = desc->pNext; mutation; mutation = mutation->next)
		count++;
	update.commands = calloc(count, sizeof(struct lz_mutable *));
	update.changes = calloc(count, sizeof(*update.changes));
	if (update.commands && update.changes)
		err = apply_all(&update, desc->pNext);
	else
		err = lz_no_memory(&update.call);
	free(update.changes);
	free(update.commands);
	return err;
}
