/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM halter

#if !defined(HALTER_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define HALTER_TRACE_H

#include <linux/tracepoint.h>

#include "client.h"
#include "job.h"
#include "pool.h"
#include "queue.h"

#ifndef TRACE_HEADER_MULTI_READ
/* A client chooses its labels, and must not be able to forge a line of the trace with one. */
static inline void halter_trace_label(char *to, const char *label)
{
	for (int i = 0; i < HALTER_LABEL_SIZE; i++)
		to[i] = !label[i] || (label[i] >= ' ' && label[i] <= '~') ? label[i] : '?';
}
#endif

/* clang-format off */
DECLARE_EVENT_CLASS(halter_job_class,
	TP_PROTO(const struct halter_job *job),
	TP_ARGS(job),
	TP_STRUCT__entry(__field(u64, client)
			 __field(u64, seqno)
			 __field(u64, limit_ns)
			 __field(u32, queue)
			 __array(char, label, HALTER_LABEL_SIZE)),
	TP_fast_assign(__entry->client = job->client->id;
		       __entry->seqno = job->seqno;
		       __entry->limit_ns = job->limit_ns;
		       __entry->queue = job->queue->object.handle;
		       halter_trace_label(__entry->label, job->label);),
	TP_printk("client=%llu queue=%u seqno=%llu limit_ns=%llu label=%s", __entry->client,
		  __entry->queue, __entry->seqno, __entry->limit_ns, __entry->label)
);

DEFINE_EVENT(halter_job_class, halter_submit,
	TP_PROTO(const struct halter_job *job),
	TP_ARGS(job)
);

DEFINE_EVENT(halter_job_class, halter_timeout,
	TP_PROTO(const struct halter_job *job),
	TP_ARGS(job)
);

/* May fire in a timer's interrupt, where a queue's handle can be cleared at any moment. */
DECLARE_EVENT_CLASS(halter_slice_class,
	TP_PROTO(const struct halter_slice *slice),
	TP_ARGS(slice),
	TP_STRUCT__entry(__field(u64, client)
			 __field(u64, seqno)
			 __field(u64, first)
			 __field(u64, count)
			 __field(u32, queue)
			 __field(u32, cu)),
	TP_fast_assign(__entry->client = slice->job->client->id;
		       __entry->seqno = slice->job->seqno;
		       __entry->first = slice->first;
		       __entry->count = slice->count;
		       __entry->queue = READ_ONCE(slice->job->queue->object.handle);
		       __entry->cu = slice->cu->id;),
	TP_printk("client=%llu queue=%u seqno=%llu cu=%u first=%llu count=%llu", __entry->client,
		  __entry->queue, __entry->seqno, __entry->cu, __entry->first, __entry->count)
);

DEFINE_EVENT(halter_slice_class, halter_slice,
	TP_PROTO(const struct halter_slice *slice),
	TP_ARGS(slice)
);

DEFINE_EVENT(halter_slice_class, halter_preempt,
	TP_PROTO(const struct halter_slice *slice),
	TP_ARGS(slice)
);

TRACE_EVENT(halter_signal,
	TP_PROTO(const struct halter_fence *fence),
	TP_ARGS(fence),
	TP_STRUCT__entry(__field(u64, pool)
			 __field(u32, index)
			 __field(u32, count)
			 __field(u32, error)),
	TP_fast_assign(__entry->pool = fence->pool->id;
		       __entry->index = halter_fence_index(fence);
		       __entry->count = HALTER_FENCE_COUNT(fence->status->word);
		       __entry->error = HALTER_FENCE_ERROR(fence->status->word);),
	TP_printk("pool=%llu index=%u count=%u error=%u", __entry->pool, __entry->index,
		  __entry->count, __entry->error)
);

/* clang-format on */

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH kmod
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
