// SPDX-License-Identifier: MIT
/* Modules: their formats, logs, constants, variables and links. */
#include "fixture.h"

#define CONSTANTS "../compiler/kernels/constants"

static ze_module_desc_t spirv(struct rig *rig, const char *name)
{
	ze_module_desc_t desc = { .stype = ZE_STRUCTURE_TYPE_MODULE_DESC };

	desc.pInputModule = rig_spirv(rig, name, &desc.inputSize);
	return desc;
}

/* Destroys the log. The text lasts until the next call. */
static const char *text_of(ze_module_build_log_handle_t log)
{
	static char text[4096];
	size_t size = 0;

	CHECK(zeModuleBuildLogGetString(log, &size, NULL));
	if (size > sizeof(text))
		abort();
	CHECK(zeModuleBuildLogGetString(log, &size, text));
	CHECK(zeModuleBuildLogDestroy(log));
	return text;
}

/* What the kernel stores through its one argument. */
static long result_of(struct rig *rig, ze_module_handle_t module, const char *name)
{
	ze_kernel_handle_t kernel = rig_kernel_of(rig, module, name);
	long *out = rig_memory(rig, sizeof(*out));

	SET_ARG(kernel, 0, out);
	rig_run(rig, kernel, 1);
	return *out;
}

static int *variable(ze_module_handle_t module, const char *name)
{
	size_t size;
	void *address;

	CHECK(zeModuleGetGlobalPointer(module, name, &size, &address));
	return size == sizeof(int) ? address : NULL;
}

static ze_module_handle_t reload(struct rig *rig, ze_module_handle_t module)
{
	ze_module_desc_t *desc = DESC(module, MODULE, .format = ZE_MODULE_FORMAT_NATIVE);
	uint8_t *binary;

	CHECK(zeModuleGetNativeBinary(module, &desc->inputSize, NULL));
	binary = rig_memory(rig, desc->inputSize);
	CHECK(zeModuleGetNativeBinary(module, &desc->inputSize, binary));
	desc->pInputModule = binary;
	return rig_module_with(rig, desc);
}

TEST_F(ze, each_module_has_variables_of_its_own)
{
	ze_module_handle_t module = rig_module(&self->rig, "base");

	*variable(module, "counter") += 10;
	EXPECT_EQ(16, result_of(&self->rig, module, "count"));
	EXPECT_EQ(16, *variable(module, "counter"));
	EXPECT_EQ(6, result_of(&self->rig, reload(&self->rig, module), "count"));
	EXPECT_REFUSED(INVALID_GLOBAL_NAME, "no variable 'other'",
		       zeModuleGetGlobalPointer(module, "other", NULL, NULL));
}

TEST_F(ze, a_module_lists_its_kernels_and_guards_its_binary)
{
	ze_module_handle_t module = rig_module(&self->rig, "base");
	const char *names[8] = {};
	uint32_t count = 0;
	size_t size = 1;
	uint8_t byte;

	CHECK(zeModuleGetKernelNames(module, &count, NULL));
	EXPECT_EQ(6, count);
	count = 2;
	CHECK(zeModuleGetKernelNames(module, &count, names));
	EXPECT_STREQ("add", names[0]);
	EXPECT_STREQ("count", names[1]);
	EXPECT_EQ(NULL, names[2]);
	EXPECT_REFUSED(INVALID_SIZE, "room for 1", zeModuleGetNativeBinary(module, &size, &byte));
}

TEST_F(ze, unknown_flags_are_ignored_with_a_warning)
{
	ze_module_desc_t desc = spirv(&self->rig, "base");
	ze_module_build_log_handle_t log;
	ze_module_handle_t module;

	desc.pBuildFlags =
		"-ze-opt-disable,-ze-opt-level=2 -ze-opt-level 1  -g -other\t-cl-mad-enable";
	CHECK(zeModuleCreate(self->rig.context, self->rig.device, &desc, &module, &log));
	CHECK(zeModuleDestroy(module));
	EXPECT_STREQ("warning: the unknown flag '-other' is ignored\n", text_of(log));
}

TEST_F(ze, bad_input_is_refused_with_a_log)
{
	ze_module_desc_t desc = spirv(&self->rig, "base");
	ze_context_handle_t context = self->rig.context;
	ze_device_handle_t device = self->rig.device;
	ze_module_build_log_handle_t log = NULL;
	ze_module_handle_t module;

	desc.format = ZE_MODULE_FORMAT_NATIVE;
	EXPECT_REFUSED(INVALID_NATIVE_BINARY, "no good as a native binary",
		       zeModuleCreate(context, device, &desc, &module, NULL));
	desc.format = ZE_MODULE_FORMAT_IL_SPIRV;
	desc.inputSize -= 3;
	EXPECT_REFUSED(MODULE_BUILD_FAILURE, "no good as SPIR-V",
		       zeModuleCreate(context, device, &desc, &module, &log));
	EXPECT_NE(NULL, strstr(text_of(log), "error: input 0"));
	desc.inputSize = 0;
	EXPECT_REFUSED(INVALID_SIZE, "empty",
		       zeModuleCreate(context, device, &desc, &module, NULL));
	desc.format = 2;
	EXPECT_REFUSED(INVALID_ENUMERATION, "no format 2",
		       zeModuleCreate(context, device, &desc, &module, NULL));
}

TEST_F(ze, constants_are_set_in_a_copy)
{
	struct rig *rig = &self->rig;
	ze_module_desc_t desc = spirv(rig, CONSTANTS);
	const void *values[] = { &(long){ 1L << 40 }, &(short){ 7 } };
	uint32_t ids[] = { 3, 2 };
	ze_module_handle_t module;

	desc.pConstants = &(ze_module_constants_t){ 2, ids, values };
	EXPECT_EQ((1L << 40) + 7, result_of(rig, rig_module_with(rig, &desc), "k"));
	ids[1] = 9;
	EXPECT_REFUSED(INVALID_ARGUMENT, "no specialisation constant 9",
		       zeModuleCreate(rig->context, rig->device, &desc, &module, NULL));
	desc.pConstants = NULL;
	EXPECT_EQ(42, result_of(rig, rig_module_with(rig, &desc), "k"));
}

TEST_F(ze, one_module_can_be_made_of_several)
{
	static const char *const names[] = { "base_importer", "base_middle", "base_exporter" };
	ze_module_properties_t properties = { .stype = ZE_STRUCTURE_TYPE_MODULE_PROPERTIES };
	ze_module_desc_t *desc = DESC(module, MODULE);
	ze_module_handle_t module;
	const uint8_t *inputs[3];
	size_t sizes[3];

	for (int i = 0; i < 3; i++)
		inputs[i] = rig_spirv(&self->rig, names[i], &sizes[i]);
	/* A validation layer wants these, which the extension ignores. */
	desc->pInputModule = inputs[0];
	desc->inputSize = 1;
	desc->pNext = DESC(module_program_exp, MODULE_PROGRAM_EXP, .count = 3, .inputSizes = sizes,
			   .pInputModules = inputs);
	module = rig_module_with(&self->rig, desc);
	CHECK(zeModuleGetProperties(module, &properties));
	EXPECT_EQ(0, properties.flags);
	EXPECT_EQ(12, result_of(&self->rig, module, "use"));
}

enum {
	IMPORTER,
	MIDDLE,
	EXPORTER,
	SECOND_EXPORTER
};

static void load_chain(struct rig *rig, ze_module_handle_t modules[4])
{
	modules[IMPORTER] = rig_module(rig, "base_importer");
	modules[MIDDLE] = rig_module(rig, "base_middle");
	modules[EXPORTER] = rig_module(rig, "base_exporter");
	modules[SECOND_EXPORTER] = rig_module(rig, "base_exporter");
}

TEST_F(ze, a_link_that_fails_changes_nothing)
{
	ze_module_properties_t properties = { .stype = ZE_STRUCTURE_TYPE_MODULE_PROPERTIES };
	ze_module_build_log_handle_t log;
	ze_module_handle_t modules[4];
	ze_kernel_handle_t kernel;

	load_chain(&self->rig, modules);
	CHECK(zeModuleGetProperties(modules[IMPORTER], &properties));
	EXPECT_EQ(ZE_MODULE_PROPERTY_FLAG_IMPORTS, properties.flags);
	EXPECT_REFUSED(MODULE_LINK_FAILURE, "module 1 imports 'next', which no module exports",
		       zeModuleDynamicLink(2, modules, NULL));
	EXPECT_EQ(ZE_RESULT_ERROR_MODULE_LINK_FAILURE, zeModuleDynamicLink(4, modules, &log));
	EXPECT_NE(NULL, strstr(text_of(log), "which more than one module exports"));
	EXPECT_REFUSED(INVALID_MODULE_UNLINKED, "imports 'next_twice'",
		       zeKernelCreate(modules[IMPORTER], DESC(kernel, KERNEL, .pKernelName = "use"),
				      &kernel));
	CHECK(zeModuleDynamicLink(3, modules, NULL));
	EXPECT_EQ(12, result_of(&self->rig, modules[IMPORTER], "use"));
}

TEST_F(ze, a_module_and_its_exporter_may_define_one_name)
{
	ze_module_handle_t modules[] = { rig_module(&self->rig, "base_importer"),
					 rig_module(&self->rig, "base_rival") };

	CHECK(zeModuleDynamicLink(2, modules, NULL));
	EXPECT_EQ(1, result_of(&self->rig, modules[0], "use"));
	EXPECT_EQ(0, result_of(&self->rig, modules[1], "use"));
}

TEST_F(ze, linked_modules_share_variables_and_keep_their_links)
{
	struct rig *rig = &self->rig;
	ze_module_handle_t modules[4];
	int *last;

	load_chain(rig, modules);
	modules[IMPORTER] = reload(rig, modules[IMPORTER]);
	last = variable(modules[EXPORTER], "last");
	*last = 100;
	CHECK(zeModuleDynamicLink(2, &modules[MIDDLE], NULL));
	rig_disown(rig, modules[EXPORTER]);
	CHECK(zeModuleDestroy(modules[EXPORTER]));
	modules[EXPORTER] = modules[SECOND_EXPORTER];
	CHECK(zeModuleDynamicLink(3, modules, NULL));
	EXPECT_EQ(102, result_of(rig, modules[IMPORTER], "use"));
	EXPECT_EQ(102, *last);
	EXPECT_EQ(10, *variable(modules[SECOND_EXPORTER], "last"));
}

TEST_F(ze, linkage_can_be_inspected)
{
	ze_linkage_inspection_ext_desc_t *desc =
		DESC(linkage_inspection_ext, LINKAGE_INSPECTION_EXT);
	ze_module_build_log_handle_t log;
	ze_module_handle_t modules[4];

	load_chain(&self->rig, modules);
	CHECK(zeModuleInspectLinkageExt(desc, 2, modules, &log));
	EXPECT_STREQ("module 0 imports next_twice\nmodule 1 imports next\n"
		     "module 1 cannot resolve next\nmodule 1 exports next_twice\n",
		     text_of(log));
	desc->flags = ZE_LINKAGE_INSPECTION_EXT_FLAG_UNRESOLVABLE_IMPORTS;
	CHECK(zeModuleInspectLinkageExt(desc, 3, modules, &log));
	EXPECT_STREQ("", text_of(log));
}

TEST_HARNESS_MAIN
