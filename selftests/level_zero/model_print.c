// SPDX-License-Identifier: MIT
/* A program as text, for whoever must understand a disagreement. */
#include "model.h"

static void print_events(FILE *file, const char *label, unsigned int events)
{
	if (events)
		fprintf(file, " %s", label);
	for (; events; events &= events - 1)
		fprintf(file, " e%d", __builtin_ctz(events));
}

static void print_command(FILE *file, const struct model_program *program, int index)
{
	static const char *const work[] = {
		[MODEL_WAIT] = "",	[MODEL_SIGNAL] = "",
		[MODEL_RESET] = "",	[MODEL_BARRIER] = " barrier",
		[MODEL_FILL] = " fill", [MODEL_COPY] = " copy",
	};
	const struct model_command *command = &program->command[index];

	fprintf(file, " [c%d", index);
	print_events(file, "wait", command->waits);
	fputs(work[command->opcode], file);
	print_events(file, "signal", command->signals);
	print_events(file, "reset", command->resets);
	fputc(']', file);
}

static void print_operand(FILE *file, const char *prefix, int index)
{
	if (index != MODEL_NONE)
		fprintf(file, " %s%d", prefix, index);
}

static void print_action(FILE *file, const struct model_program *program,
			 const struct model_action *action)
{
	static const struct {
		const char *name, *object;
	} verbs[] = {
		[MODEL_RECORD] = { "record", "list" },	 [MODEL_EXECUTE] = { "execute", "list" },
		[MODEL_APPEND] = { "append", NULL },	 [MODEL_HOST_SIGNAL] = { "signal", "e" },
		[MODEL_HOST_RESET] = { "reset", "e" },	 [MODEL_SYNC_EVENT] = { "wait for", "e" },
		[MODEL_SYNC_FENCE] = { "wait for", "" }, [MODEL_SYNC_ENGINE] = { "wait for", "" },
		[MODEL_PAUSE] = { "pause", "" },
	};

	fputs(verbs[action->verb].name, file);
	if (action->engine != MODEL_NONE) {
		const struct model_engine *engine = &program->engine[action->engine];

		fputs(engine->synchronous ? " synchronous" : "", file);
		print_operand(file, engine->immediate ? "immediate" : "queue", action->engine);
	}
	if (action->verb == MODEL_APPEND)
		print_command(file, program, action->object);
	else
		print_operand(file, verbs[action->verb].object, action->object);
	print_operand(file, "list", action->second);
	print_operand(file, "fence", action->fence);
	for (int i = 0; action->verb == MODEL_RECORD && i < program->list[action->object].count;
	     i++)
		print_command(file, program, program->list[action->object].first + i);
}

void model_print(FILE *file, const struct model_program *program)
{
	if (program->polls)
		fputs("# the host polls\n", file);
	for (int i = 0; i < program->actions; i++) {
		fprintf(file, "# %2d: ", i);
		print_action(file, program, &program->action[i]);
		fputc('\n', file);
	}
}
