# SPDX-License-Identifier: GPL-2.0 OR MIT

obj-m := halter.o

halter-y := $(addprefix kmod/, area.o array.o async.o cap.o client.o control.o cu.o dev.o \
	engine.o eventfd.o executor.o fence.o finding.o graph.o job.o notice.o object.o overtime.o \
	paper.o pool.o promise.o question.o queue.o runqueue.o sched.o sheet.o snapshot.o submit.o \
	throttle.o trail.o turn.o verdict.o walk.o watch.o work.o)
halter-y += $(addprefix kmod/glue/, buffer.o debugfs.o drv.o fdinfo.o file.o pool_file.o \
	sync_file.o trace.o uring.o usage.o)

ccflags-y := -I$(src) -I$(src)/uapi -I$(srctree)/include/uapi/drm
