// SPDX-License-Identifier: MIT
/* halter top: samples the module, once or until it is interrupted. */
#include "cli/top.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/cli.h"
#include "core/gpu/gpu.h"

/* Shares of time need two samples, so the first picture comes this late. */
#define FIRST_PAUSE_US 200000

#define HOME "\033[H"
#define CLEAR_LINE "\033[K"
#define CLEAR_REST "\033[J"

enum {
	ONCE,
	JSON,
	GPU
};

static int take_sample(struct halter_device *device, uint32_t engine, struct sample *sample)
{
	struct drm_halter_usage_read args = {
		.engine = engine,
		.cus = HALTER_ARRAY(sample->cus, TOP_ROOM),
		.clients = HALTER_ARRAY(sample->clients, TOP_ROOM),
		.queues = HALTER_ARRAY(sample->queues, TOP_ROOM),
	};
	int err = halter_device_call(device, DRM_IOCTL_HALTER_USAGE_READ, &args);

	if (err)
		return complain("the module does not say what runs: %s", strerror(-err));
	sample->time_ns = halter_device_now();
	sample->is_partial = args.result & HALTER_SNAPSHOT_PARTIAL;
	sample->cu_count = args.cu_count;
	sample->queue_count = args.queue_count;
	sample->client_count = 0;
	for (uint32_t i = 0; i < args.client_count; i++) {
		const pid_t pid = sample->clients[i].pid;

		if (pid == getpid())
			continue;
		read_proc(pid, "comm", sample->names[sample->client_count], TOP_NAME_SIZE);
		sample->clients[sample->client_count++] = sample->clients[i];
	}
	return 0;
}

/* Lines that wrapped or scrolled would push the top of the picture off the screen. */
static int draw(const struct sample *now, const struct sample *before)
{
	struct winsize screen = {};
	char *text = NULL, *rest;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		return complain("out of memory");
	top_write_text(now, before, out);
	fclose(out);
	ioctl(STDOUT_FILENO, TIOCGWINSZ, &screen);
	fputs(HOME, stdout);
	rest = text;
	for (int rows = screen.ws_row ?: INT_MAX; rows > 2 && rest && *rest; rows--)
		printf(CLEAR_LINE "%.*s\n", screen.ws_col ?: INT_MAX, strsep(&rest, "\n"));
	if (rest && *rest)
		fputs(CLEAR_LINE "... --once prints the rest\n", stdout);
	fputs(CLEAR_REST, stdout);
	free(text);
	return fflush(stdout) ? EXIT_HALTER_FAILED : 0;
}

static int open_gpu(struct halter_device *device, const char *text, uint32_t *engine)
{
	char *end;
	unsigned long index = strtoul(text, &end, 10);
	int err;

	if (!core_gpu_count())
		return complain(CORE_NO_GPU "%s", core_gpu_absence());
	if (end == text || *end || index >= core_gpu_count())
		return complain("bad value '%s' for --gpu: expected a whole number under %u", text,
				core_gpu_count());
	err = halter_device_engine_open(device, core_gpu_at(index)->device.uuid, engine);
	return err ? complain("the module has no engine for the GPU: %s", strerror(-err)) : 0;
}

static int watch(struct halter_device *device, const struct options *options)
{
	static struct sample samples[2];
	uint32_t engine = 0;

	if (options->given[GPU] && open_gpu(device, options->given[GPU], &engine))
		return EXIT_HALTER_FAILED;
	if (take_sample(device, engine, &samples[0]))
		return EXIT_HALTER_FAILED;
	if (options->given[JSON]) {
		top_write_json(&samples[0], stdout);
		return 0;
	}
	usleep(FIRST_PAUSE_US);
	for (bool i = true; !take_sample(device, engine, &samples[i]); i = !i) {
		if (options->given[ONCE] || !isatty(STDOUT_FILENO)) {
			top_write_text(&samples[i], &samples[!i], stdout);
			return 0;
		}
		if (draw(&samples[i], &samples[!i]))
			break;
		sleep(1);
	}
	return EXIT_HALTER_FAILED;
}

static int top(const struct options *options)
{
	char reason[HALTER_DEVICE_REASON_SIZE];
	struct halter_device *device;
	int status;

	if (*options->operands)
		return complain("top takes no argument, and was given '%s'", *options->operands);
	if (halter_device_open(HALTER_DEVICE_MODULE, 0, &device, reason))
		return complain("top needs the module: %s. %s; %s", reason,
				"'halter info' gives the remedy",
				"'halter graph PID' and 'halter run --trace FILE' work without it");
	status = watch(device, options);
	halter_device_close(device);
	return status;
}

const struct command top_command = {
	.name = "top",
	.operands = "",
	.summary = "Show the module's compute units, clients and queues as they run",
	.details = "On a terminal it draws anew each second, until Ctrl-C.\n"
		   "Only root is shown other users' processes.\n",
	.flags = {
		[ONCE] = { "once", NULL, "print the tables once, as when the output is no terminal" },
		[JSON] = { "json", NULL, "print the counters once, as JSON" },
		[GPU] = { "gpu", "N", "show this GPU, counted from 0, in place of the CPU" },
	},
	.run = top,
};
