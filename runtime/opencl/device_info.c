// SPDX-License-Identifier: MIT
/* What the device says of itself. */
#include "core/image.h"
#include "core/print.h"
#include "core/program.h"
#include "core/spirv.h"
#include "opencl/platform.h"
#include "opencl/query.h"

#define EXTENSIONS(X)          \
	HALTER_C_EXTENSIONS(X) \
	OCL_API_EXTENSIONS(X) X(cl_ti_kernel_timeout_compute_unit)
#define FEATURE_VERSION(name) { CL_MAKE_VERSION(3, 0, 0), #name },

#define IEEE_754 (CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST)
#define ATOMICS (CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP)

/* The compiler makes vectors out of work-items, so it prefers kernels that are written in scalars. */
#define VECTOR_WIDTHS(name, width)                                      \
	OCL_VALUE(CL_DEVICE_PREFERRED_VECTOR_WIDTH_##name, cl_uint, 1), \
		OCL_VALUE(CL_DEVICE_NATIVE_VECTOR_WIDTH_##name, cl_uint, width)

static const cl_name_version extensions[] = { EXTENSIONS(OCL_EXTENSION_VERSION) };
static const cl_name_version features[] = { HALTER_C_FEATURES(FEATURE_VERSION) };

#define SPIRV_MINORS(X) X(0) X(1) X(2) X(3)
#define IL_NAME(minor) " SPIR-V_1." #minor
#define IL_VERSION(minor) { CL_MAKE_VERSION(1, minor, 0), "SPIR-V" },

static const cl_name_version ils[] = { SPIRV_MINORS(IL_VERSION) };
_Static_assert(ARRAY_SIZE(ils) == CORE_SPIRV_MINOR + 1, "each version that is offered is listed");

static const size_t sub_group_sizes[] = { 8, 16, 32 };

static const cl_name_version languages[] = {
	{ CL_MAKE_VERSION(1, 0, 0), "OpenCL C" },
	{ CL_MAKE_VERSION(1, 1, 0), "OpenCL C" },
	{ CL_MAKE_VERSION(1, 2, 0), "OpenCL C" },
	{ CL_MAKE_VERSION(3, 0, 0), "OpenCL C" },
};

static const struct ocl_answer offered[] = {
	OCL_VALUE(CL_DEVICE_PLATFORM, cl_platform_id, &ocl_platform),
	OCL_TEXT(CL_DEVICE_PROFILE, OCL_PROFILE),
	OCL_TEXT(CL_DEVICE_VERSION, OCL_VERSION),
	OCL_VALUE(CL_DEVICE_NUMERIC_VERSION, cl_version, OCL_NUMERIC_VERSION),
	OCL_TEXT(CL_DRIVER_VERSION, HALTER_VERSION),
	OCL_TEXT(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 Halter"),
	OCL_ARRAY(CL_DEVICE_OPENCL_C_ALL_VERSIONS, languages, ARRAY_SIZE(languages)),
	OCL_ARRAY(CL_DEVICE_OPENCL_C_FEATURES, features, ARRAY_SIZE(features)),
	OCL_TEXT(CL_DEVICE_EXTENSIONS, OCL_NAME_STRING(EXTENSIONS)),
	OCL_ARRAY(CL_DEVICE_EXTENSIONS_WITH_VERSION, extensions, ARRAY_SIZE(extensions)),
	OCL_VALUE(CL_DEVICE_AVAILABLE, cl_bool, CL_TRUE),
	OCL_VALUE(CL_DEVICE_COMPILER_AVAILABLE, cl_bool, CL_TRUE),
	OCL_VALUE(CL_DEVICE_ENDIAN_LITTLE, cl_bool, CL_TRUE),
	OCL_VALUE(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),
	OCL_VALUE(CL_DEVICE_REFERENCE_COUNT, cl_uint, 1),
	OCL_VALUE(CL_DEVICE_ADDRESS_BITS, cl_uint, 64),
	OCL_VALUE(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
	OCL_VALUE(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, sizeof(cl_long16)),
	OCL_VALUE(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_EXECUTION_CAPABILITIES, cl_bitfield, CL_EXEC_KERNEL),
	OCL_VALUE(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, cl_bitfield, OCL_QUEUE_PROPERTIES),
	OCL_VALUE(CL_DEVICE_TERMINATE_CAPABILITY_KHR, cl_bitfield,
		  CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR),
	OCL_VALUE(OCL_OLD_DEVICE_TERMINATE_CAPABILITY, cl_bitfield,
		  CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR),
	OCL_VALUE(CL_DEVICE_DOUBLE_FP_CONFIG, cl_bitfield, IEEE_754 | CL_FP_FMA),
	OCL_VALUE(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, cl_bitfield, ATOMICS),
	OCL_VALUE(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, cl_bitfield,
		  ATOMICS | CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
	OCL_VALUE(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, cl_bool, CL_TRUE),
	/* Images and samplers */
	OCL_VALUE(CL_DEVICE_IMAGE_SUPPORT, cl_bool, CL_TRUE),
	OCL_VALUE(CL_DEVICE_MAX_READ_IMAGE_ARGS, cl_uint, CORE_MAX_IMAGE_ARGS),
	OCL_VALUE(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, cl_uint, CORE_MAX_IMAGE_ARGS),
	OCL_VALUE(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, cl_uint, CORE_MAX_IMAGE_ARGS),
	OCL_VALUE(CL_DEVICE_MAX_SAMPLERS, cl_uint, CORE_MAX_SAMPLER_ARGS),
	OCL_VALUE(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, cl_uint, 1),
	OCL_VALUE(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint, 1),
	OCL_VALUE(CL_DEVICE_IMAGE2D_MAX_WIDTH, size_t, CORE_IMAGE_MAX_2D),
	OCL_VALUE(CL_DEVICE_IMAGE2D_MAX_HEIGHT, size_t, CORE_IMAGE_MAX_2D),
	OCL_VALUE(CL_DEVICE_IMAGE3D_MAX_WIDTH, size_t, CORE_IMAGE_MAX_3D),
	OCL_VALUE(CL_DEVICE_IMAGE3D_MAX_HEIGHT, size_t, CORE_IMAGE_MAX_3D),
	OCL_VALUE(CL_DEVICE_IMAGE3D_MAX_DEPTH, size_t, CORE_IMAGE_MAX_3D),
	OCL_VALUE(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, size_t, CORE_IMAGE_MAX_BUFFER),
	OCL_VALUE(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, size_t, CORE_IMAGE_MAX_LAYERS),
};

static const struct ocl_answer absent[] = {
	/* Pipes */
	OCL_VALUE(CL_DEVICE_PIPE_SUPPORT, cl_bool, CL_FALSE),
	OCL_VALUE(CL_DEVICE_MAX_PIPE_ARGS, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_PIPE_MAX_PACKET_SIZE, cl_uint, 0),
	/* Queues on the device */
	OCL_VALUE(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, cl_bitfield, 0),
	OCL_VALUE(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, cl_bitfield, 0),
	OCL_VALUE(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_MAX_ON_DEVICE_QUEUES, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_MAX_ON_DEVICE_EVENTS, cl_uint, 0),
	/* Sub-devices */
	OCL_VALUE(CL_DEVICE_PARENT_DEVICE, cl_device_id, NULL),
	OCL_VALUE(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property, 0),
	OCL_VALUE(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, cl_bitfield, 0),
	OCL_EMPTY(CL_DEVICE_PARTITION_TYPE),
	/* Other ways to make a program */
	OCL_VALUE(CL_DEVICE_LINKER_AVAILABLE, cl_bool, CL_TRUE),
	OCL_TEXT(CL_DEVICE_IL_VERSION, &(SPIRV_MINORS(IL_NAME))[1]),
	OCL_ARRAY(CL_DEVICE_ILS_WITH_VERSION, ils, ARRAY_SIZE(ils)),
	OCL_TEXT(CL_DEVICE_BUILT_IN_KERNELS, ""),
	OCL_EMPTY(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION),
	/* Parts of the kernel language */
	OCL_VALUE(CL_DEVICE_HALF_FP_CONFIG, cl_bitfield, 0),
	OCL_VALUE(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, cl_uint, 0),
	OCL_VALUE(CL_DEVICE_MAX_NUM_SUB_GROUPS, cl_uint, HALTER_MAX_GROUP_SIZE / 8),
	OCL_ARRAY(CL_DEVICE_SUB_GROUP_SIZES_INTEL, sub_group_sizes, ARRAY_SIZE(sub_group_sizes)),
	OCL_VALUE(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, cl_bool, CL_FALSE),
	OCL_VALUE(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool, CL_TRUE),
	OCL_VALUE(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, cl_bool, CL_TRUE),
	OCL_VALUE(CL_DEVICE_PRINTF_BUFFER_SIZE, size_t, CORE_PRINT_BYTES),
	/* The rest */
	OCL_VALUE(CL_DEVICE_SVM_CAPABILITIES, cl_bitfield, 0),
	OCL_VALUE(CL_DEVICE_ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
	OCL_TEXT(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"),
};

static cl_uint native_width(const struct core_device *core, size_t element_size)
{
	const size_t width = core->vector_bytes / element_size;

	/* OpenCL C has no wider vector than 16. */
	return width > 16 ? 16 : width ?: 1;
}

static cl_int reply_from_core(const struct ocl_call *call, const struct ocl_query *query,
			      const struct core_device *core)
{
	const size_t sizes[] = { core->max_group_size, core->max_group_size, core->max_group_size };
	const struct ocl_answer answers[] = {
		OCL_TEXT(CL_DEVICE_NAME, core->name),
		OCL_TEXT(CL_DEVICE_VENDOR, core->vendor),
		OCL_ARRAY(CL_DEVICE_MAX_WORK_ITEM_SIZES, sizes, ARRAY_SIZE(sizes)),
		OCL_VALUE(CL_DEVICE_VENDOR_ID, cl_uint, core->vendor_id),
		OCL_VALUE(CL_DEVICE_TYPE, cl_device_type, ocl_device_type(core)),
		OCL_VALUE(CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, core->units),
		OCL_VALUE(CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint, core->clock_mhz),
		OCL_VALUE(CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t, core->max_group_size),
		OCL_VALUE(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t,
			  core->group_multiple),
		OCL_VALUE(CL_DEVICE_MAX_PARAMETER_SIZE, size_t, core->max_arg_bytes),
		OCL_VALUE(CL_DEVICE_MAX_CONSTANT_ARGS, cl_uint,
			  core->max_arg_bytes / sizeof(void *)),
		OCL_VALUE(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, cl_ulong, core->max_alloc_bytes),
		OCL_VALUE(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, core->max_alloc_bytes),
		OCL_VALUE(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, size_t, core->max_alloc_bytes),
		OCL_VALUE(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, size_t,
			  core->max_alloc_bytes),
		OCL_VALUE(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, core->memory_align * 8),
		OCL_VALUE(CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong, core->memory_bytes),
		OCL_VALUE(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, cl_uint,
			  core->cache_bytes ? CL_READ_WRITE_CACHE : CL_NONE),
		OCL_VALUE(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cl_ulong, core->cache_bytes),
		OCL_VALUE(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, cl_uint, core->cache_line_bytes),
		OCL_VALUE(CL_DEVICE_LOCAL_MEM_TYPE, cl_uint,
			  core->has_dedicated_local_memory ? CL_LOCAL : CL_GLOBAL),
		OCL_VALUE(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong, core->local_bytes),
		OCL_VALUE(CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool, core->shares_host_memory),
		OCL_VALUE(CL_DEVICE_PROFILING_TIMER_RESOLUTION, size_t, core->timer_resolution_ns),
		OCL_VALUE(CL_DEVICE_SINGLE_FP_CONFIG, cl_bitfield,
			  IEEE_754 | (core->has_fma ? CL_FP_FMA : 0)),
		VECTOR_WIDTHS(CHAR, native_width(core, sizeof(cl_char))),
		VECTOR_WIDTHS(SHORT, native_width(core, sizeof(cl_short))),
		VECTOR_WIDTHS(INT, native_width(core, sizeof(cl_int))),
		VECTOR_WIDTHS(LONG, native_width(core, sizeof(cl_long))),
		VECTOR_WIDTHS(FLOAT, native_width(core, sizeof(cl_float))),
		VECTOR_WIDTHS(DOUBLE, native_width(core, sizeof(cl_double))),
	};

	return ocl_reply_from(call, query, answers);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
		       size_t *size_ret)
{
	const struct ocl_query *query = OCL_QUERY(name, size, value, size_ret);
	struct ocl_call call = OCL_QUERY_CALL;
	const struct ocl_answer *answer;
	const struct core_device *core;
	cl_int err = ocl_open_device(&call, device, &core);

	if (err)
		return err;
	answer = ocl_find_answer(query, offered, ARRAY_SIZE(offered));
	if (!answer)
		answer = ocl_find_answer(query, absent, ARRAY_SIZE(absent));
	return answer ? ocl_reply(&call, query, answer) : reply_from_core(&call, query, core);
}
