// SPDX-License-Identifier: MIT
/* A sample as tables and as JSON. Documentation/watching.md makes a promise of the second. */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/top.h"
#include "core/json.h"
#include "core/report.h"
#include "core/util.h"

#define JOB_HEADING "STATE   PROGRESS   ELAPSED     LIMIT  KERNEL"

static const char *priority_name(int32_t priority)
{
	return priority < 0 ? "low" : priority ? "high" : "normal";
}

/* Zeros for a client that came or went between two readings. */
static struct drm_halter_client_usage find_client(const struct sample *sample, uint64_t id)
{
	for (uint32_t i = 0; i < sample->client_count; i++) {
		if (sample->clients[i].id == id)
			return sample->clients[i];
	}
	return (struct drm_halter_client_usage){};
}

static double percent(uint64_t part, uint64_t whole)
{
	return whole ? 100.0 * (double)core_min(part, whole) / (double)whole : 0;
}

/* A lease is counted up to its report, so a total can fall a little. */
static uint64_t growth(uint64_t now, uint64_t before)
{
	return now - core_min(now, before);
}

static void write_seconds(FILE *out, uint64_t ns)
{
	if (ns)
		fprintf(out, " %8.3fs", (double)ns / NS_PER_S);
	else
		fprintf(out, " %9s", "-");
}

static void end_with_name(FILE *out, const char *name)
{
	char *escaped = core_escape(name);

	fprintf(out, "  %s\n", escaped ?: "");
	free(escaped);
}

static void write_job(FILE *out, const struct drm_halter_job_info *job, uint64_t now_ns)
{
	fprintf(out, "  %-7s %7.1f%%", halter_phase_name(job->phase),
		percent(job->done, job->units));
	write_seconds(out, job->start_ns ? growth(now_ns, job->start_ns) : 0);
	write_seconds(out, job->limit_ns);
	end_with_name(out, job->label);
}

static void write_clients(const struct sample *now, const struct sample *before, FILE *out)
{
	fputs("    PID  PRIORITY   SHARE   CU TIME  PREEMPTIONS  TIMEOUTS  PROGRAM\n", out);
	for (uint32_t i = 0; i < now->client_count; i++) {
		const struct drm_halter_client_usage *client = &now->clients[i];

		fprintf(out, "%7d  %-8s %6.1f%%", client->pid, priority_name(client->priority),
			percent(growth(client->busy_ns, find_client(before, client->id).busy_ns),
				(now->time_ns - before->time_ns) * now->cu_count));
		write_seconds(out, client->busy_ns);
		fprintf(out, " %12llu %9llu", client->preemptions, client->timeouts);
		end_with_name(out, now->names[i]);
	}
}

static void write_queues(const struct sample *now, FILE *out)
{
	fputs("\n    PID  QUEUE  PENDING  FINISHED  " JOB_HEADING "\n", out);
	for (const struct drm_halter_queue_usage *queue = now->queues;
	     queue < now->queues + now->queue_count; queue++) {
		fprintf(out, "%7d %6u %8llu %9llu", find_client(now, queue->client).pid,
			queue->job.queue, queue->pending, queue->finished);
		write_job(out, &queue->job, now->time_ns);
	}
}

static void write_cus(const struct sample *now, const struct sample *before, FILE *out)
{
	fputs("\n     CU    BUSY        PID  QUEUE  " JOB_HEADING "\n", out);
	for (uint32_t i = 0; i < now->cu_count; i++) {
		const struct drm_halter_cu_usage *cu = &now->cus[i];

		fprintf(out, "%7u %6.1f%%", i,
			percent(growth(cu->busy_ns, before->cus[i].busy_ns),
				now->time_ns - before->time_ns));
		if (cu->client) {
			fprintf(out, " %10d %6u", find_client(now, cu->client).pid, cu->job.queue);
			write_job(out, &cu->job, now->time_ns);
		} else {
			fprintf(out, " %10s %6s  %s\n", "-", "-",
				cu->flags & HALTER_CU_BUSY ? "running for another user" : "idle");
		}
	}
}

void top_write_text(const struct sample *now, const struct sample *before, FILE *out)
{
	if (now->is_partial)
		fprintf(out, "Each table is cut short at %d rows.\n\n", TOP_ROOM);
	write_clients(now, before, out);
	write_queues(now, out);
	write_cus(now, before, out);
}

static void write_json_job(FILE *out, uint64_t client, const struct drm_halter_job_info *job)
{
	fprintf(out, ", \"client\": %" PRIu64 ", \"queue\": %u, \"job\": {\"name\": ", client,
		job->queue);
	core_json_string(out, job->label);
	fprintf(out, ", \"state\": \"%s\", \"done\": %llu, \"units\": %llu",
		halter_phase_name(job->phase), job->done, job->units);
	fprintf(out, ", \"start_ns\": %llu, \"limit_ns\": %llu}", job->start_ns, job->limit_ns);
}

static void write_json_client(FILE *out, const struct drm_halter_client_usage *client,
			      const char *name)
{
	fprintf(out, "\"id\": %llu, \"pid\": %d, \"name\": ", client->id, client->pid);
	core_json_string(out, name);
	fprintf(out, ", \"priority\": \"%s\", \"busy_ns\": %llu", priority_name(client->priority),
		client->busy_ns);
	fprintf(out, ", \"preemptions\": %llu, \"timeouts\": %llu", client->preemptions,
		client->timeouts);
}

void top_write_json(const struct sample *now, FILE *out)
{
	fprintf(out, "{\"time_ns\": %" PRIu64 ", \"partial\": %s,\n \"clients\": [", now->time_ns,
		now->is_partial ? "true" : "false");
	for (uint32_t i = 0; i < now->client_count; i++) {
		fprintf(out, "%s\n  {", i ? "," : "");
		write_json_client(out, &now->clients[i], now->names[i]);
		fputc('}', out);
	}
	fputs("],\n \"queues\": [", out);
	for (uint32_t i = 0; i < now->queue_count; i++) {
		const struct drm_halter_queue_usage *queue = &now->queues[i];

		fprintf(out, "%s\n  {\"pending\": %llu, \"finished\": %llu", i ? "," : "",
			queue->pending, queue->finished);
		write_json_job(out, queue->client, &queue->job);
		fputc('}', out);
	}
	fputs("],\n \"cus\": [", out);
	for (uint32_t i = 0; i < now->cu_count; i++) {
		const struct drm_halter_cu_usage *cu = &now->cus[i];

		fprintf(out, "%s\n  {\"busy\": %s, \"busy_ns\": %llu", i ? "," : "",
			cu->flags & HALTER_CU_BUSY ? "true" : "false", cu->busy_ns);
		if (cu->client)
			write_json_job(out, cu->client, &cu->job);
		fputc('}', out);
	}
	fputs("]}\n", out);
}
