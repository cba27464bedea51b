// SPDX-License-Identifier: MIT
#include "level_zero/module.h"

#include <stdlib.h>
#include <string.h>

static void release_module(struct core_ref *ref)
{
	ze_module_handle_t module = lz_object_of(ref, struct _ze_module_handle_t);

	lz_linkage_destroy(module->linkage);
	core_program_put(module->own);
	lz_object_end(&module->object);
	free(module);
}

struct core_program *lz_module_executable(ze_module_handle_t module)
{
	const struct lz_linkage *linkage = module->linkage;

	if (linkage)
		return linkage->program;
	return core_program_kind(module->own) == HALTER_PROGRAM_EXECUTABLE ? module->own : NULL;
}

static ze_result_t create_module(const struct lz_call *call, const ze_module_desc_t *desc,
				 ze_module_build_log_handle_t log, ze_module_handle_t *result)
{
	ze_module_handle_t module = calloc(1, sizeof(*module));
	ze_result_t err = module ? lz_build(call, desc, log, &module->own) : lz_no_memory(call);

	if (err) {
		free(module);
		return err;
	}
	lz_object_init(&module->object, LZ_MODULE, call->context, release_module);
	*result = module;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleCreate(ze_context_handle_t context, ze_device_handle_t device,
			   const ze_module_desc_t *desc, ze_module_handle_t *result,
			   ze_module_build_log_handle_t *log_result)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_create(&call, context, device, desc, result);
	ze_module_build_log_handle_t log;

	if (err)
		return err;
	log = lz_log_create();
	if (!log)
		return lz_no_memory(&call);
	err = create_module(&call, desc, log, result);
	lz_log_hand_over(log, log_result);
	return err;
}

ze_result_t zeModuleDestroy(ze_module_handle_t module)
{
	return lz_destroy(&LZ_CALL, module, LZ_MODULE);
}

ze_result_t zeModuleGetNativeBinary(ze_module_handle_t module, size_t *size, uint8_t *binary)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err = lz_check_query(&call, module, LZ_MODULE, size);
	const void *bytes;
	size_t needed;

	if (err)
		return err;
	bytes = core_program_binary(module->own, &needed);
	if (binary && *size && *size < needed)
		return lz_refuse(&call, ZE_RESULT_ERROR_INVALID_SIZE,
				 "there is room for %zu bytes, and the binary has %zu", *size,
				 needed);
	if (binary && *size)
		memcpy(binary, bytes, needed);
	*size = needed;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleGetGlobalPointer(ze_module_handle_t module, const char *name, size_t *size,
				     void **result)
{
	struct lz_call call = LZ_CALL;
	ze_result_t err =
		lz_check(&call, module, LZ_MODULE) ?: lz_check_pointer(&call, name, "the name");
	size_t bytes;
	void *address;

	if (err)
		return err;
	address = core_program_find_variable(lz_module_executable(module) ?: module->own, name,
					     &bytes);
	if (!address)
		return lz_decline(&call, ZE_RESULT_ERROR_INVALID_GLOBAL_NAME,
				  "the module has no variable '%s'", name);
	if (size)
		*size = bytes;
	if (result)
		*result = address;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleGetKernelNames(ze_module_handle_t module, uint32_t *count, const char **names)
{
	ze_result_t err = lz_check_query(&LZ_CALL, module, LZ_MODULE, count);

	if (err)
		return err;
	for (uint32_t i = lz_list_count(count, names, core_program_kernel_count(module->own)); i--;)
		names[i] = core_program_kernel(module->own, i)->name;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleGetProperties(ze_module_handle_t module, ze_module_properties_t *properties)
{
	ze_result_t err = lz_check_query(&LZ_CALL, module, LZ_MODULE, properties);

	if (!err)
		properties->flags = core_program_symbol(module->own, CORE_IMPORTS, 0) ?
					    ZE_MODULE_PROPERTY_FLAG_IMPORTS :
					    0;
	return err;
}
