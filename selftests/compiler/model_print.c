// SPDX-License-Identifier: MIT
#include "model_forms.h"

#include <stdlib.h>
#include <string.h>

/* It is printed only for a kernel that has its @word. */
struct declaration {
	const char *word, *text;
};

static const struct declaration helpers[] = {
	{ "meet(", "void meet(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }\n" },
	{ "fold(", "uint fold(uint4 q) { return q.x + 3 * q.y + 5 * q.z + 7 * q.w; }\n" },
	{ "signed_at(", "#define SIGNED_AT(space) __attribute__((overloadable)) \\\n"
			"space int *signed_at(space uint *p) { return (space int *)p; }\n"
			"SIGNED_AT(global) SIGNED_AT(local)\n" },
};

static const struct declaration variables[] = {
	{ "array[", "uint array[8] = { 0, 1, 2, 3, 4, 5, 6, item };\n" },
	{ "quad", "uint4 quad = 0;\n" },
	{ "wide", "ulong wide = 0;\n" },
	{ "real", "float real = 0;\n" },
	{ "small", "uchar small = 0;\n" },
	{ "flag", "bool flag = false;\n" },
	{ "board[", "global uint *board = out + 4 * items;\n" },
	{ "tile[", "local uint tile[256];\ntile[mine] = item;\n" },
	{ "shared", "local uint shared[64];\nfor (s = mine; s < 64; s += size) shared[s] = 0;\n" },
};

/* model_run.c has the same sum. */
static const struct declaration results[] = {
	{ "quad", " + fold(quad)" }, { "wide", " + (uint)(wide ^ wide >> 32)" },
	{ "real", " + (uint)real" }, { "small", " + small" },
	{ "flag", " + flag" },
};

static const char prologue[] =
	"kernel void model(global uint *out, global uint *sums, global const uint *in,\n"
	"	uint n, uint w, uint few, uint edge) {\n"
	"size_t id = get_global_id(0);\n"
	"uint gx = id, gy = get_global_id(1), gz = get_global_id(2);\n"
	"uint width = get_global_size(0), rows = get_global_size(1) * get_global_size(2);\n"
	"size_t column = id - OFFSET(0), row = (get_global_id(2) - OFFSET(2)) * get_global_size(1) +\n"
	"	get_global_id(1) - OFFSET(1);\n"
	"uint x = column, y = row, items = width * rows, item = (int)y * (int)width + (int)x;\n"
	"uint v0 = item, v1 = gx * gx >> 2, v2 = w, u = n, s, t, l0, l1, l2, l3;\n"
	"uint k0 = 0, k1 = 0, k2 = 0, k3 = 0, g0 = 0, g1 = 0, g2 = 0, g3 = 0;\n";

static const char group_prologue[] =
	"uint lx = get_local_id(0), ly = get_local_id(1);\n"
	"uint mine = (get_local_id(2) * get_local_size(1) + ly) * get_local_size(0) + lx;\n"
	"uint size = get_local_size(0) * get_local_size(1) * get_local_size(2);\n"
	"uint group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) +\n"
	"	get_group_id(0);\n";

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
	} else if (expr->name) {
		fputs(expr->name->text, file);
	} else {
		fprintf(file, "%uu", expr->constant);
	}
}

static void print_letter(FILE *file, const struct stmt *stmt, char letter, unsigned int label)
{
	const char *memory = stmt->is_local ? "shared" : "sums";

	if (letter == 'A' || letter == 'B')
		print_expr(file, letter == 'A' ? stmt->a : stmt->b);
	else if (letter == 'V')
		fprintf(file, "v%u", stmt->variable);
	else if (letter == 'K')
		fprintf(file, "%c%u", stmt->kind >= COLLECTIVE ? 'g' : 'k', stmt->depth);
	else if (letter == 'L')
		fprintf(file, "l%u", stmt->depth);
	else if (letter == 'P')
		fprintf(file, "(out + %u * items)", stmt->place * REGION_WORDS);
	else if (letter == 'M' || letter == 'W')
		fprintf(file, "%s + %u", memory, letter == 'M' ? stmt->place : WITNESS);
	else if (letter == 'Z')
		fprintf(file, "%u", label);
	else
		fputc(letter, file);
}

static void print_list(FILE *file, const struct stmt *stmt, unsigned int *labels)
{
	for (; stmt; stmt = stmt->next) {
		unsigned int label = (*labels)++;

		for (const char *c = stmt->form->text; *c; c++) {
			if (*c == 'F' || *c == 'S')
				print_list(file, *c == 'F' ? stmt->first : stmt->second, labels);
			else
				print_letter(file, stmt, *c, label);
		}
		fputc('\n', file);
	}
}

static void print_needed(FILE *file, const struct declaration *list, size_t count, const char *text)
{
	for (size_t i = 0; i < count; i++)
		if (strstr(text, list[i].word))
			fputs(list[i].text, file);
}

static void print_table(FILE *file, const char *type, const char *name, unsigned int size,
			const char *text)
{
	if (!strstr(text, name))
		return;
	fprintf(file, "constant %s %s] = {", type, name);
	for (unsigned int i = 0; i < size; i++)
		fprintf(file, " %u,", TABLE_ENTRY(i));
	fputs(" };\n", file);
}

static FILE *open_text(char **text, size_t *size)
{
	FILE *file = open_memstream(text, size);

	if (!file)
		abort();
	return file;
}

/* An access with a 32-bit index takes long to compile, so the one that all kernels have has 64. */
static char *kernel_text(const struct model *model)
{
	char *body, *text;
	size_t size;
	FILE *file = open_text(&body, &size);

	print_list(file, model->body, &(unsigned int){ 0 });
	fclose(file);

	file = open_text(&text, &size);
	fprintf(file, "%s%s", prologue, model->sees_groups ? group_prologue : "");
	print_needed(file, variables, ARRAY_SIZE(variables), body);
	if (strstr(body, "tile[") || strstr(body, "shared"))
		fputs("meet();\n", file);
	fprintf(file, "\n%s\nout[row * width + column] = v0 + 3 * v1 + 5 * v2 + 7 * u", body);
	print_needed(file, results, ARRAY_SIZE(results), body);
	fputs(";\n}\n", file);
	fclose(file);
	free(body);
	return text;
}

char *model_source(const struct model *model, unsigned int width)
{
	char *kernel = kernel_text(model), *source;
	size_t size;
	FILE *file = open_text(&source, &size);

	fprintf(file, "#define OFFSET(d) %s\n", model->has_offset ? "get_global_offset(d)" : "0");
	print_needed(file, helpers, ARRAY_SIZE(helpers), kernel);
	print_table(file, "uint", "words[", 8, kernel);
	print_table(file, "float", "reals[", 16, kernel);
	print_table(file, "uchar", "bytes[", 32, kernel);
	if (width)
		fprintf(file, "__attribute__((intel_reqd_sub_group_size(%u)))\n", width);
	fputs(kernel, file);
	fclose(file);
	free(kernel);
	return source;
}
