// SPDX-License-Identifier: MIT
/* The parts of the API that Halter does not offer. Each checks its first handle, then refuses. */
#include "opencl/object.h"

#define PIPES "pipes"
#define SVM "shared virtual memory"
#define SUB_DEVICES "sub-devices"
#define DEVICE_QUEUES "queues on the device"
#define BUILT_IN "built-in kernels"
#define DESTRUCTORS "program-scope destructors"
#define NATIVE "native kernels"
#define SHARING "sharing with graphics APIs"

static cl_int lacks(const struct ocl_call *call, cl_int code, const char *feature)
{
	return ocl_refuse(call, code, "Halter has no %s", feature);
}

static cl_int absent(struct ocl_call *call, const void *handle, enum ocl_kind kind, cl_int code,
		     const char *feature)
{
	return ocl_check(call, handle, kind) ?: lacks(call, code, feature);
}

static void *not_made(cl_int *status, cl_int code)
{
	ocl_set_status(status, code);
	return NULL;
}

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint pipe_packet_size,
		    cl_uint pipe_max_packets, const cl_pipe_properties *properties, cl_int *status)
{
	return not_made(status,
			absent(&OCL_CALL, context, OCL_CONTEXT, CL_INVALID_OPERATION, PIPES));
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info name, size_t size, void *value, size_t *size_ret)
{
	return absent(&OCL_QUERY_CALL, pipe, OCL_BUFFER, CL_INVALID_MEM_OBJECT, PIPES);
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint num_svm_pointers, void *svm_pointers[],
			void(CL_CALLBACK *pfn_free_func)(cl_command_queue queue,
							 cl_uint num_svm_pointers,
							 void *svm_pointers[], void *data),
			void *data, cl_uint wait_count, const cl_event *waits, cl_event *event)
{
	return absent(&OCL_CALL, queue, OCL_QUEUE, CL_INVALID_OPERATION, SVM);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking_copy, void *dst_ptr,
			  const void *src_ptr, size_t size, cl_uint wait_count,
			  const cl_event *waits, cl_event *event)
{
	return absent(&OCL_CALL, queue, OCL_QUEUE, CL_INVALID_OPERATION, SVM);
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void *svm_ptr, const void *pattern,
			   size_t pattern_size, size_t size, cl_uint wait_count,
			   const cl_event *waits, cl_event *event)
{
	return absent(&OCL_CALL, queue, OCL_QUEUE, CL_INVALID_OPERATION, SVM);
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking_map, cl_map_flags flags,
		       void *svm_ptr, size_t size, cl_uint wait_count, const cl_event *waits,
		       cl_event *event)
{
	return absent(&OCL_CALL, queue, OCL_QUEUE, CL_INVALID_OPERATION, SVM);
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *svm_ptr, cl_uint wait_count,
			 const cl_event *waits, cl_event *event)
{
	return absent(&OCL_CALL, queue, OCL_QUEUE, CL_INVALID_OPERATION, SVM);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint num_svm_pointers,
			      const void **svm_pointers, const size_t *sizes,
			      cl_mem_migration_flags flags, cl_uint wait_count,
			      const cl_event *waits, cl_event *event)
{
	return absent(&OCL_CALL, queue, OCL_QUEUE, CL_INVALID_OPERATION, SVM);
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
	return absent(&OCL_CALL, kernel, OCL_KERNEL, CL_INVALID_OPERATION, SVM);
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
			   const void *value)
{
	return absent(&OCL_CALL, kernel, OCL_KERNEL, CL_INVALID_OPERATION, SVM);
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
	return not_made(NULL, absent(&OCL_CALL, context, OCL_CONTEXT, CL_INVALID_OPERATION, SVM));
}

void clSVMFree(cl_context context, void *svm_pointer)
{
	/* clSVMAlloc() gives only NULL. */
}

cl_int clCreateSubDevices(cl_device_id in_device, const cl_device_partition_property *properties,
			  cl_uint num_devices, cl_device_id *out_devices, cl_uint *num_devices_ret)
{
	return absent(&OCL_CALL, in_device, OCL_DEVICE, CL_INVALID_VALUE, SUB_DEVICES);
}

cl_int clCreateSubDevicesEXT(cl_device_id in_device,
			     const cl_device_partition_property_ext *properties,
			     cl_uint num_entries, cl_device_id *out_devices, cl_uint *num_devices)
{
	return absent(&OCL_CALL, in_device, OCL_DEVICE, CL_INVALID_VALUE, SUB_DEVICES);
}

cl_int clRetainDeviceEXT(cl_device_id device)
{
	return ocl_check(&OCL_CALL, device, OCL_DEVICE);
}

cl_int clReleaseDeviceEXT(cl_device_id device)
{
	return ocl_check(&OCL_CALL, device, OCL_DEVICE);
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device,
				      cl_command_queue queue)
{
	return absent(&OCL_CALL, context, OCL_CONTEXT, CL_INVALID_OPERATION, DEVICE_QUEUES);
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
					     const cl_device_id *device_list,
					     const char *kernel_names, cl_int *status)
{
	return not_made(status,
			absent(&OCL_CALL, context, OCL_CONTEXT, CL_INVALID_VALUE, BUILT_IN));
}

cl_int clSetProgramReleaseCallback(cl_program program,
				   void(CL_CALLBACK *notify)(cl_program program, void *data),
				   void *data)
{
	return absent(&OCL_CALL, program, OCL_PROGRAM, CL_INVALID_OPERATION, DESTRUCTORS);
}

cl_int clEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK *user_func)(void *),
			     void *args, size_t cb_args, cl_uint num_mem_objects,
			     const cl_mem *mem_list, const void **args_mem_loc, cl_uint wait_count,
			     const cl_event *waits, cl_event *event)
{
	return absent(&OCL_CALL, queue, OCL_QUEUE, CL_INVALID_OPERATION, NATIVE);
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint bufobj,
			    cl_int *status)
{
	return not_made(status,
			absent(&OCL_CALL, context, OCL_CONTEXT, CL_INVALID_CONTEXT, SHARING));
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target,
			     cl_GLint miplevel, cl_GLuint texture, cl_int *status)
{
	return not_made(status,
			absent(&OCL_CALL, context, OCL_CONTEXT, CL_INVALID_CONTEXT, SHARING));
}

cl_mem clCreateFromGLTexture2D(cl_context context, cl_mem_flags flags, cl_GLenum target,
			       cl_GLint miplevel, cl_GLuint texture, cl_int *status)
{
	return not_made(status,
			absent(&OCL_CALL, context, OCL_CONTEXT, CL_INVALID_CONTEXT, SHARING));
}

cl_mem clCreateFromGLTexture3D(cl_context context, cl_mem_flags flags, cl_GLenum target,
			       cl_GLint miplevel, cl_GLuint texture, cl_int *status)
{
	return not_made(status,
			absent(&OCL_CALL, context, OCL_CONTEXT, CL_INVALID_CONTEXT, SHARING));
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint renderbuffer,
				  cl_int *status)
{
	return not_made(status,
			absent(&OCL_CALL, context, OCL_CONTEXT, CL_INVALID_CONTEXT, SHARING));
}

cl_event clCreateEventFromGLsyncKHR(cl_context context, cl_GLsync sync, cl_int *status)
{
	return not_made(status,
			absent(&OCL_CALL, context, OCL_CONTEXT, CL_INVALID_CONTEXT, SHARING));
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint num_objects,
				 const cl_mem *mem_objects, cl_uint wait_count,
				 const cl_event *waits, cl_event *event)
{
	return absent(&OCL_CALL, queue, OCL_QUEUE, CL_INVALID_CONTEXT, SHARING);
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint num_objects,
				 const cl_mem *mem_objects, cl_uint wait_count,
				 const cl_event *waits, cl_event *event)
{
	return absent(&OCL_CALL, queue, OCL_QUEUE, CL_INVALID_CONTEXT, SHARING);
}

cl_int clGetGLObjectInfo(cl_mem memobj, cl_gl_object_type *gl_object_type,
			 cl_GLuint *gl_object_name)
{
	return absent(&OCL_QUERY_CALL, memobj, OCL_BUFFER, CL_INVALID_GL_OBJECT, SHARING);
}

cl_int clGetGLTextureInfo(cl_mem memobj, cl_gl_texture_info name, size_t size, void *value,
			  size_t *size_ret)
{
	return absent(&OCL_QUERY_CALL, memobj, OCL_BUFFER, CL_INVALID_GL_OBJECT, SHARING);
}

cl_mem clCreateFromEGLImageKHR(cl_context context, CLeglDisplayKHR egldisplay,
			       CLeglImageKHR eglimage, cl_mem_flags flags,
			       const cl_egl_image_properties_khr *properties, cl_int *status)
{
	return not_made(status,
			absent(&OCL_CALL, context, OCL_CONTEXT, CL_INVALID_OPERATION, SHARING));
}

cl_event clCreateEventFromEGLSyncKHR(cl_context context, CLeglSyncKHR sync, CLeglDisplayKHR display,
				     cl_int *status)
{
	return not_made(status,
			absent(&OCL_CALL, context, OCL_CONTEXT, CL_INVALID_OPERATION, SHARING));
}

cl_int clEnqueueAcquireEGLObjectsKHR(cl_command_queue queue, cl_uint num_objects,
				     const cl_mem *mem_objects, cl_uint wait_count,
				     const cl_event *waits, cl_event *event)
{
	return absent(&OCL_CALL, queue, OCL_QUEUE, CL_INVALID_OPERATION, SHARING);
}

cl_int clEnqueueReleaseEGLObjectsKHR(cl_command_queue queue, cl_uint num_objects,
				     const cl_mem *mem_objects, cl_uint wait_count,
				     const cl_event *waits, cl_event *event)
{
	return absent(&OCL_CALL, queue, OCL_QUEUE, CL_INVALID_OPERATION, SHARING);
}

cl_int clGetGLContextInfoKHR(const cl_context_properties *properties, cl_gl_context_info name,
			     size_t size, void *value, size_t *size_ret)
{
	return lacks(&OCL_QUERY_CALL, CL_INVALID_OPERATION, SHARING);
}
