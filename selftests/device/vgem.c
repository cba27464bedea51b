// SPDX-License-Identifier: MIT

#include <fcntl.h>
#include <glob.h>
#include <linux/dma-buf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "rig.h"
#include "vgem.h"

/* Neither libdrm nor the C library installs vgem's header. */
struct vgem_attach {
	uint32_t handle;
	uint32_t flags;
	uint32_t fence;
	uint32_t pad;
};

struct vgem_signal {
	uint32_t fence;
	uint32_t flags;
};

#define VGEM_ATTACH 1
#define VGEM_SIGNAL 2
#define VGEM_ATTACH_WRITE 1

static int vgem_find(void)
{
	glob_t cards = {};
	char path[64];
	int fd = -1;

	if (!glob("/sys/devices/*/vgem/drm/card*", 0, NULL, &cards)) {
		snprintf(path, sizeof(path), "/dev/dri/%s", basename(cards.gl_pathv[0]));
		fd = open(path, O_RDWR);
	}
	globfree(&cards);
	return fd;
}

int vgem_open(void)
{
	int fd = vgem_find();

	return fd >= 0 || system("modprobe -q vgem") ? fd : vgem_find();
}

uint32_t vgem_create(int vgem, size_t size)
{
	struct drm_mode_create_dumb args = { .width = size, .height = 1, .bpp = 8 };

	MUST(drmIoctl(vgem, DRM_IOCTL_MODE_CREATE_DUMB, &args));
	return args.handle;
}

int vgem_export(int vgem, uint32_t handle)
{
	int fd;

	MUST(drmPrimeHandleToFD(vgem, handle, O_RDWR, &fd));
	return fd;
}

int vgem_sync_file(int vgem, uint32_t *fence)
{
	struct vgem_attach attach = { .handle = vgem_create(vgem, 1), .flags = VGEM_ATTACH_WRITE };
	struct dma_buf_export_sync_file export = { .flags = DMA_BUF_SYNC_READ };
	int dma_buf = vgem_export(vgem, attach.handle);

	MUST(drmCommandWriteRead(vgem, VGEM_ATTACH, &attach, sizeof(attach)));
	MUST(drmIoctl(dma_buf, DMA_BUF_IOCTL_EXPORT_SYNC_FILE, &export));
	close(dma_buf);
	*fence = attach.fence;
	return export.fd;
}

void vgem_signal(int vgem, uint32_t fence)
{
	struct vgem_signal args = { .fence = fence };

	MUST(drmCommandWrite(vgem, VGEM_SIGNAL, &args, sizeof(args)));
}
