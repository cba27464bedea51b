// SPDX-License-Identifier: MIT
/*
 * In the texts, A and B are a node's expressions, F and S its bodies, V its variable, K its loop
 * counter, and Z a number of its own for labels.
 */
#include "model.h"

static const char *const names[NAME_VARIABLE] = {
	[NAME_ARGUMENT] = "argument",
	[NAME_GROUP] = "(uint)get_group_id(0)",
	[NAME_GROUP_SIZE] = "size",
	[NAME_GLOBAL_X] = "(uint)get_global_id(0)",
	[NAME_LOCAL_X] = "(uint)get_local_id(0)",
	[NAME_LOCAL_Y] = "(uint)get_local_id(1)",
	[NAME_LOCAL] = "mine",
	[NAME_ITEM] = "item",
};

/* model_run.c has the same places. */
static const char *const stores[VARIABLES] = {
	"out[item] = A;\n",
	"out[2 * items - 1 - item] = A;\n",
	"out[2 * items + 3 * item + 1] = A;\n",
	"out[2 * items + 3 * item + B % 3] = A;\n",
	"vstore4((uint4)(A, B, 1, item), item, out + 5 * items);\n",
};

static const char *const statements[KIND_COUNT] = {
	[ASSIGN] = "V = A;\n",
	[SET_ARRAY] = "array[A % 8] = B;\n",
	[ADD_GLOBAL] = "atomic_add(&sums[A % 8], B);\n",
	[BREAK] = "if (A % 2) break;\n",
	[CONTINUE] = "if (A % 2) continue;\n",
	[RETURN] = "if (A % 8 == 5) return;\n",
	[IF] = "if (A % 2) {\nF} else {\nS}\n",
	[SWITCH] =
		"switch (A % 5) {\ncase 0: case 3: {\nF}\ncase 1: {\nS} break;\ncase 4: V++; }\n",
	[LOOP] = "for (K = A % 5; K--;) {\nF}\n",
	[TWO_ENTRY_LOOP] =
		"K = B % 3; if (A % 2) goto sZ;\nfZ: {\nF}\nsZ: {\nS}\nif (K--) goto fZ;\n",
	[EXCHANGE] = "tile[mine] = B; meet(); V = tile[A % size]; meet();\n",
	[ADD_LOCAL] = "atomic_add(&shared[A % 8], B); meet(); V = shared[mine % 8]; meet();\n",
	[GROUP_IF] = "if (A % 2) {\nF} else {\nS}\n",
	[GROUP_LOOP] = "for (K = A % 4; K--;) {\nF}\n",
};

static const char prologue[] =
	"void meet(void) { barrier(CLK_LOCAL_MEM_FENCE); }\n"
	"ATTRIBUTES kernel void model(global uint *out, global uint *sums, global uint *in, uint argument) {\n"
	"uint size = get_local_size(0) * get_local_size(1);\n"
	"uint mine = get_local_id(1) * get_local_size(0) + get_local_id(0);\n"
	"uint items = get_global_size(0) * get_global_size(1);\n"
	"uint item = (get_global_id(1) - get_global_offset(1)) * get_global_size(0) +\n"
	"	get_global_id(0) - get_global_offset(0);\n"
	"uint v0 = item, v1 = mine, v2 = argument, v3 = 0, v4 = in[item % 512];\n"
	"uint k0 = 0, k1 = 0, k2 = 0, k3 = 0, array[8];\n"
	"for (int i = 0; i < 8; i++) array[i] = i;\n";

static const char local_prologue[] = "local uint tile[128], shared[8];\n"
				     "tile[mine] = 0;\n"
				     "for (uint i = mine; i < 8; i += size) shared[i] = 0;\n"
				     "meet();\n";

static void print_expr(FILE *file, const struct expr *expr)
{
	if (expr->operation) {
		fputs("(uint)(", file);
		for (const char *c = expr->operation->text; *c; c++) {
			if (*c == 'A' || *c == 'B')
				print_expr(file, *c == 'A' ? expr->a : expr->b);
			else
				fputc(*c, file);
		}
		fputc(')', file);
	} else if (expr->name >= NAME_COUNTER) {
		fprintf(file, "k%d", expr->name - NAME_COUNTER);
	} else if (expr->name >= NAME_VARIABLE) {
		fprintf(file, "v%d", expr->name - NAME_VARIABLE);
	} else if (expr->name >= 0) {
		fputs(names[expr->name], file);
	} else {
		fprintf(file, "%uu", expr->constant);
	}
}

static void print_list(FILE *file, const struct stmt *stmt, unsigned int *labels)
{
	unsigned int label = (*labels)++;

	if (!stmt)
		return;
	for (const char *c = statements[stmt->kind] ?: stores[stmt->choice]; *c; c++) {
		if (*c == 'A' || *c == 'B')
			print_expr(file, *c == 'A' ? stmt->a : stmt->b);
		else if (*c == 'F' || *c == 'S')
			print_list(file, *c == 'F' ? stmt->first : stmt->second, labels);
		else if (*c == 'V')
			fprintf(file, "v%u", stmt->choice);
		else if (*c == 'K')
			fprintf(file, "k%u", stmt->depth);
		else if (*c == 'Z')
			fprintf(file, "%u", label);
		else
			fputc(*c, file);
	}
	print_list(file, stmt->next, labels);
}

void model_print(FILE *file, const struct stmt *body)
{
	const struct stmt *collective = body;
	unsigned int labels = 0;

	while (collective && collective->kind < FIRST_COLLECTIVE)
		collective = collective->next;
	fprintf(file, "%s%s", prologue, collective ? local_prologue : "");
	print_list(file, body, &labels);
	for (int i = 0; i < VARIABLES; i++)
		fprintf(file, "out[%d * items + item] = v%d;\n", OUTPUT_WORDS - VARIABLES + i, i);
	fputs("}\n", file);
}
