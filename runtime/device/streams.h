/* SPDX-License-Identifier: MIT */
/*
 * In a process that has closed a standard stream, the next descriptor takes its number. What the
 * process prints would go there, and it would close the descriptor when it opens the stream again.
 * So a descriptor that lasts is made while the closed streams are plugged. It could not be moved
 * afterwards: closing any descriptor of the module's ends the client.
 */
#ifndef HALTER_DEVICE_STREAMS_H
#define HALTER_DEVICE_STREAMS_H

/* Returns the plugs, for halter_streams_unplug(), which leaves errno alone. */
unsigned int halter_streams_plug(void);
void halter_streams_unplug(unsigned int plugs);

/* The value of @expression, which is evaluated between the two. */
#define HALTER_ABOVE_STREAMS(expression)                     \
	({                                                   \
		unsigned int plugs_ = halter_streams_plug(); \
		int value_ = (expression);                   \
		halter_streams_unplug(plugs_);               \
		value_;                                      \
	})

#endif
