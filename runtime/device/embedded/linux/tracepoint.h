/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_TRACEPOINT_H
#define HALTER_STANDIN_TRACEPOINT_H

/* A tracepoint has its arguments checked, and does nothing. */
#define TP_PROTO(...) __VA_ARGS__
#define DECLARE_EVENT_CLASS(...) struct tracepoint
#define DEFINE_EVENT(class, name, proto, ...)  \
	static inline void trace_##name(proto) \
	{                                      \
	}                                      \
	struct tracepoint
#define TRACE_EVENT(name, proto, ...) DEFINE_EVENT(name, name, TP_PROTO(proto))

#endif
