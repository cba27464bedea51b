// SPDX-License-Identifier: MIT
/* The command line of halter-cc, which abi.h describes. */
#include <getopt.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernel.h"
#include "limit.h"
#include "program.h"

struct command {
	const char *options, *make, *name, *isa, *local, *width, *dump;
	bool from_records, may_join, for_gpu;
};

#define USAGE                                                                                    \
	"usage: halter-cc build [--records] [--gpu] [--make=KIND] [--options=STRING] <PROGRAM\n" \
	"       halter-cc kernel --name=KERNEL --isa=ISA --local=X,Y,Z|row|any [--width=N]\n"    \
	"                        [--join] [--dump=PASS] <IR"

static _Noreturn void usage(void)
{
	die(HALTER_CC_FAILED, USAGE);
}

static struct command parse_command(int argc, char **argv)
{
	static const struct option known[] = {
		{ "records", no_argument, NULL, 'r' },
		{ "gpu", no_argument, NULL, 'g' },
		{ "make", required_argument, NULL, 'm' },
		{ "options", required_argument, NULL, 'o' },
		{ "name", required_argument, NULL, 'n' },
		{ "isa", required_argument, NULL, 'i' },
		{ "local", required_argument, NULL, 'l' },
		{ "width", required_argument, NULL, 'w' },
		{ "join", no_argument, NULL, 'j' },
		{ "dump", required_argument, NULL, 'd' },
		{},
	};
	struct command command = { .options = "", .make = "executable" };
	int option;

	while ((option = getopt_long(argc, argv, "", known, NULL)) != -1) {
		if (option == 'r')
			command.from_records = true;
		else if (option == 'g')
			command.for_gpu = true;
		else if (option == 'm')
			command.make = optarg;
		else if (option == 'o')
			command.options = optarg;
		else if (option == 'n')
			command.name = optarg;
		else if (option == 'i')
			command.isa = optarg;
		else if (option == 'l')
			command.local = optarg;
		else if (option == 'w')
			command.width = optarg;
		else if (option == 'j')
			command.may_join = true;
		else if (option == 'd')
			command.dump = optarg;
		else
			usage();
	}
	if (optind != argc)
		usage();
	return command;
}

static void build(const struct command *command)
{
	const bool is_link = !strcmp(command->make, "linked");
	struct options options =
		is_link ? options_parse_link(command->options) : options_parse(command->options);
	struct bytes input = read_all(STDIN_FILENO);

	options.for_gpu = command->for_gpu;
	for (unsigned int i = 0; options.for_gpu && i < options.clang_args.count; i++)
		if (!strcmp(options.clang_args.item[i], "-cl-fp32-correctly-rounded-divide-sqrt"))
			die(HALTER_CC_BAD_OPTIONS,
			    "Halter offers no correctly rounded division and roots on a GPU");
	if (command->from_records)
		load_inputs(input, &options);
	else
		load_source(input, &options);
	if (is_link)
		build_program(options.library ? "library" : "executable", &options);
	else
		build_program(command->make, &options);
}

static void parse_local_size(struct kernel *kernel, const char *text)
{
	const char *rest = text;
	uint64_t total = 1;

	kernel->x_multiple = !strcmp(text, "row") ? HALTER_ROW_MULTIPLE : 1;
	if (!strcmp(text, "row") || !strcmp(text, "any"))
		return;
	for (unsigned int i = 0; i < 3; i++) {
		char *end;
		unsigned long size = strtoul(rest, &end, 10);

		if (!size || size > HALTER_MAX_GROUP_SIZE / total || *end != (i < 2 ? ',' : '\0'))
			die(HALTER_CC_FAILED, "bad local size '%s'", text);
		kernel->local_size[i] = size;
		total *= size;
		rest = end + 1;
	}
	kernel->x_multiple = kernel->local_size[0];
}

static unsigned int parse_width(const char *text)
{
	char *end;
	unsigned long width = strtoul(text, &end, 10);

	if (!width || width > MAX_WIDTH || width & (width - 1) || *end)
		die(HALTER_CC_FAILED, "bad width '%s'", text);
	return width;
}

static void generate(const struct command *command)
{
	struct kernel kernel = { .name = command->name };
	struct bytes output;

	if (!command->name || !command->isa || !command->local)
		usage();
	parse_local_size(&kernel, command->local);
	kernel.in_strips = command->may_join && kernel.local_size[0];
	if (command->width)
		kernel.width = parse_width(command->width);
	ir_load(read_all(STDIN_FILENO));
	output = compile_kernel(&kernel, command->isa, command->dump);
	write_all(STDOUT_FILENO, output.data, output.size);
}

int main(int argc, char **argv)
{
	struct command command;

	if (argc < 2)
		usage();
	if (!strcmp(argv[1], "--version"))
		return puts("halter-cc " HALTER_VERSION ", LLVM " LLVM_VERSION_STRING) < 0;
	if (!strcmp(argv[1], "--help"))
		return puts(USAGE
			    "\nThe library runs this program. For use by hand there is 'halter cc'.") <
		       0;
	command = parse_command(argc - 1, argv + 1);
	limit_process();
	ir_init();
	if (!strcmp(argv[1], "build"))
		build(&command);
	else if (!strcmp(argv[1], "kernel"))
		generate(&command);
	else
		usage();
	/* LLVM's destructors would only cost time. */
	_exit(HALTER_CC_OK);
}
