// SPDX-License-Identifier: MIT
/* What "halter cc" says of a kernel: its width, and the places that vectors serve badly. */
#include "shape.h"

#include <stdlib.h>
#include <string.h>

struct remark {
	const char *file, *text;
	unsigned int line;
};

static const char *remark_on_access(const struct shapes *shapes, LLVMValueRef inst)
{
	switch (classify_access(shapes, inst).kind) {
	case ACCESS_SCATTERED:
		return LLVMIsALoadInst(inst) ?
			       "a gather, since neighbouring work-items do not load neighbouring elements" :
			       "a scatter, since neighbouring work-items do not store neighbouring elements";
	case ACCESS_EACH_LANE:
		return "one work-item at a time, since the access is volatile or atomic";
	default:
		return NULL;
	}
}

/* NULL if there is nothing to say. */
static const char *remark_on(const struct shapes *shapes, const struct step *step,
			     LLVMValueRef inst)
{
	const struct loop *loop = step->block->loop;

	if (shape_of(shapes, inst).kind != SHAPE_VARYING)
		return NULL;
	if (ir_is_access(inst))
		return remark_on_access(shapes, inst);
	if (ir_is_atomic_update(inst))
		return can_combine(shapes, inst) ?
			       NULL :
			       "one work-item at a time, since the operation is atomic";
	if (ir_calls(inst, PRINT_FUNCTION))
		return "one work-item at a time, since it prints";
	if (LLVMIsACallInst(inst) && !has_vector_form(inst) && !is_across_function(ir_callee(inst)))
		return format("one work-item at a time, since %s has no vector form",
			      ir_name(ir_callee(inst)));
	if (ir_is_division(inst) && ir_size(LLVMTypeOf(inst)) == sizeof(int64_t))
		return "one work-item at a time, since the division has 64 bits";
	if (LLVMIsABranchInst(inst) && loop && plan_leaves_loop(step))
		return "idle lanes, since work-items leave this loop at different times";
	return NULL;
}

static int by_place(const void *left, const void *right)
{
	const struct remark *a = *(void *const *)left, *b = *(void *const *)right;
	int order = strcmp(a->file, b->file);

	if (order)
		return order;
	if (a->line != b->line)
		return a->line < b->line ? -1 : 1;
	return strcmp(a->text, b->text);
}

static void add_remark(struct list *remarks, LLVMValueRef inst, const char *text)
{
	struct remark *remark = zalloc(1, sizeof(*remark));
	unsigned int length = 0;
	const char *file = LLVMGetDebugLocFilename(inst, &length);

	*remark = (struct remark){ format("%.*s", length, file ?: ""), text,
				   LLVMGetDebugLocLine(inst) };
	list_add(remarks, remark);
}

static void print_places(FILE *out, const struct shapes *shapes, const char *mood)
{
	struct list remarks = {};

	for (const struct step *step = shapes->plan.steps; step->block; step++) {
		if (after_prefix(LLVMGetBasicBlockName(step->block->ref), RARE_BLOCK))
			continue;
		for_each_inst(inst, step->block->ref)
			if (remark_on(shapes, step, inst))
				add_remark(&remarks, inst, remark_on(shapes, step, inst));
	}
	if (remarks.count)
		qsort((void *)remarks.item, remarks.count, sizeof(*remarks.item), by_place);
	for (unsigned int i = 0; i < remarks.count; i++) {
		const struct remark *remark = remarks.item[i];

		if (i && !by_place((void *)&remarks.item[i - 1], (void *)&remarks.item[i]))
			continue;
		fprintf(out, "  %s%s%s\n",
			remark->line ? format("%s:%u: ", remark->file, remark->line) : "", mood,
			remark->text);
	}
}

static void print_width(const struct kernel *kernel)
{
	const unsigned int *size = kernel->local_size;

	fprintf(kernel->remarks, "%s: width %u at local size %u,%u,%u", kernel->name, kernel->width,
		size[0], size[1], size[2]);
	if (kernel->in_strips && kernel->joined > 1)
		fprintf(kernel->remarks, ", in strips of up to %u work-groups", kernel->joined);
	if (kernel->why_width)
		fprintf(kernel->remarks, ", because %s", kernel->why_width);
	fputc('\n', kernel->remarks);
}

void remark_on_scalars(const struct kernel *kernel, const struct shapes *shapes)
{
	if (!kernel->remarks)
		return;
	print_width(kernel);
	print_places(kernel->remarks, shapes, "would be ");
}

void remark_on_vectors(struct kernel *kernel)
{
	struct shapes shapes;

	if (!kernel->remarks || kernel->width == 1)
		return;
	shapes = find_shapes(kernel, kernel->width, (struct map){});
	print_width(kernel);
	print_places(kernel->remarks, &shapes, "");
}
