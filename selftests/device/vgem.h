/* SPDX-License-Identifier: MIT */
/* Another driver's buffers and fences. */
#ifndef HALTER_SELFTESTS_DEVICE_VGEM_H
#define HALTER_SELFTESTS_DEVICE_VGEM_H

#include <stddef.h>
#include <stdint.h>

/* Loads vgem if need be. Returns its primary node, or -1 if the kernel lacks it. */
int vgem_open(void);
uint32_t vgem_create(int vgem, size_t size);
/* Returns a dma-buf. */
int vgem_export(int vgem, uint32_t handle);
/* Returns a sync_file that vgem_signal() of *@fence signals. */
int vgem_sync_file(int vgem, uint32_t *fence);
void vgem_signal(int vgem, uint32_t fence);

#endif
