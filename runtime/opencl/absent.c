// SPDX-License-Identifier: MIT
/* The parts of the API that Halter does not offer. Each checks its first handle, then refuses. */
#include "opencl/context.h"

#define PIPES "pipes"
#define DEVICE_QUEUES "queues on the device"
#define BUILT_IN "built-in kernels"
#define DESTRUCTORS "program-scope destructors"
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

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device,
				      cl_command_queue queue)
{
	return absent(&OCL_CALL, context, OCL_CONTEXT, CL_INVALID_OPERATION, DEVICE_QUEUES);
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
					     const cl_device_id *device_list,
					     const char *kernel_names, cl_int *status)
{
	struct ocl_call call = OCL_CALL;
	cl_int err = ocl_check(&call, context, OCL_CONTEXT);

	if (!err)
		err = ocl_check_devices(&call, &context->devices, num_devices, device_list);
	return not_made(status, err ?: lacks(&call, CL_INVALID_VALUE, BUILT_IN));
}

cl_int clSetProgramReleaseCallback(cl_program program,
				   void(CL_CALLBACK *notify)(cl_program program, void *data),
				   void *data)
{
	return absent(&OCL_CALL, program, OCL_PROGRAM, CL_INVALID_OPERATION, DESTRUCTORS);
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
