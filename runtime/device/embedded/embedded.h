/* SPDX-License-Identifier: MIT */
/* The embedded device, as a file of the module would be used. Nothing else of it is visible. */
#ifndef HALTER_EMBEDDED_EMBEDDED_H
#define HALTER_EMBEDDED_EMBEDDED_H

#include <stddef.h>
#include <stdint.h>

struct halter_embedded_file;

/* Creates a device, which lives until the last of its files is closed. */
int halter_embedded_open(unsigned int nr_cus, struct halter_embedded_file **file);
int halter_embedded_reopen(struct halter_embedded_file *file, struct halter_embedded_file **other);
void halter_embedded_close(struct halter_embedded_file *file);
int halter_embedded_ioctl(struct halter_embedded_file *file, unsigned long request, void *args);
int halter_embedded_map(struct halter_embedded_file *file, uint64_t offset, size_t size,
			const void **address, void **area);
void halter_embedded_unmap(void *area);

#endif
