/* SPDX-License-Identifier: MIT */
/*
 * Simulated users of the real scheduler. They know only what the uAPI tells them, and keep books of
 * their own, against which audit.c checks it. A broken invariant ends the program.
 */
#ifndef SIM_SIM_H
#define SIM_SIM_H

#include "halter_accel.h"
#include "machine.h"

/* The scheduler's policy, stated again so that it is checked and not merely echoed. */
#define QUANTUM_NS MS
#define GRACE_NS (20 * MS)
#define CREDIT_NS (16 * QUANTUM_NS)
#define THROTTLE_PERIOD_NS (8 * QUANTUM_NS)
#define WEIGHT(priority) (1u << 3 * ((priority) - HALTER_PRIORITY_LOW))

#define DEFAULT_WAKE_NS (30 * US)
#define DEFAULT_POLL_NS (100 * US)
#define MAX_QUEUES 1024

/* More units, and a longer unit, than any run gets through. */
#define MANY_UNITS (1ULL << 30)
#define ENDLESS_NS (1ULL << 60)

struct sim_options {
	u64 seed;
	u32 nr_cus;
	u64 race_ns; /* see standins_start() */
	bool unwatched; /* leave out the checks that sample the device, which disturb the caches */
};

/* In each model, zero is the ordinary case. */
struct client_model {
	s32 priority;
	u32 first_cu; /* it has residents on @nr_cus from here on */
	u32 nr_cus;
	u64 wake_ns; /* see struct process */
	u64 poll_ns; /* how long a unit runs between two looks at the stop word */
	u64 patience_ns; /* how long a resident sleeps in one call */
	bool never_parks; /* it finishes its unit when asked to yield */
	bool shirks; /* it hands back each slice whole */
	bool deaf; /* it never looks at the stop word */
};

struct job_model {
	u64 units;
	u64 unit_ns; /* give or take an eighth; then a cooperative unit waits for all the others */
	u64 slow_from; /* units from here on cost @slow_ns, if that is set */
	u64 slow_ns;
	u64 grain;
	u64 limit_ns;
	u32 flags;
	bool faulty; /* its executor fails it at the last unit */
};

/* A thread that submits a job, waits for it, pauses for up to @pause_ns, and does it again. */
struct stream_model {
	struct job_model job;
	u64 nr_jobs;
	u64 pause_ns;
	bool guest; /* it waits as a guest executor */
};

struct job {
	struct job_model model;
	struct queue *queue;
	u64 seqno;
	u64 submit_ns;
	u64 end_ns; /* when its notice was read */
	u32 error;
	u32 excuses; /* a bit for each error that it has been given cause for */
	bool doomed; /* the scheduler has acted as if it had failed */
	bool uncounted;
	u64 nr_free; /* units that are neither run, nor in a slice, nor parked */
	u64 nr_run;
	u64 nr_arrived; /* at a cooperative job's barrier */
	u32 nr_slices; /* that executors hold */
	u64 ready_ns; /* since when it has had something to hand out, or zero */
	unsigned char *begun; /* a bit for each unit */
	size_t begun_size;
	struct clock *clocks; /* for each CU, if it has a limit */
	struct list_head node;
};

/* The scheduler's clock must lie between these. They differ by what a client cannot see. */
struct clock {
	u64 least_ns;
	u64 most_ns;
};

struct queue {
	struct client *client;
	u32 handle;
	u32 index;
	s32 priority;
	u32 throttle;
	const struct drm_halter_queue_status *status;
	u64 seqno;
	struct list_head jobs; /* whose notices have not been read */
	struct list_head ended;
	u32 nr_held; /* slices that executors hold */
	u64 left_ns; /* when one of them last ended */

	u64 ran_ns;
	u64 longest_wait_ns; /* see queue_longest_wait() */
	u64 nr_slices;
	u64 nr_guest_slices;
	u64 nr_yields;
	u64 nr_parks;
	u64 nr_completed;
};

/* A unit that has begun. */
struct slot {
	struct job *job; /* NULL while the slot is free */
	u64 unit;
	u64 left_ns;
	u64 parked_ns; /* since when it has been parked, or zero */
};

struct executor {
	struct client *client;
	u32 handle;
	bool retired;
	const u32 *stop;
	struct thread *thread; /* a resident's, while its client lives */
	u64 asking_ns; /* since when a resident has been asking for work, or NEVER */

	struct seat *seat; /* this and the rest are about its slice */
	struct slot *slot;
	struct clock *clock; /* NULL if the job has no limit */
	u64 start_ns;
	u64 stop_ns; /* since when its stop word is known to be set, or NEVER */
};

/* What one client has on one CU. */
struct seat {
	struct cu *cu;
	struct executor resident;
	struct slot slots[HALTER_SLOTS];
	bool has_parked; /* at any time */
	u64 ran_ns;
};

struct cu {
	u32 id;
	struct executor *holder;
	u64 free_ns; /* since when it has had none */
};

struct client {
	struct client_model model;
	struct process process;
	struct halter_client *file;
	u32 id;
	u32 pool; /* with a fence for each queue, by which its jobs are named */
	bool dead;
	u64 continued_ns; /* since when it has not been stopped, or NEVER */
	struct seat *seats; /* for each CU of the device */
	struct queue *queues[MAX_QUEUES];
	u32 nr_queues;
	struct job *oldest_ready[2]; /* of two different queues, at the last sample */
	u64 ran_ns;
	struct list_head node;
};

extern struct sim {
	struct sim_options options;
	struct halter_dev *dev;
	struct cu *cus;
	struct list_head clients;
	u32 nr_clients;
	u32 nr_streams;
	bool traced;
	bool ending;
	u64 nr_slices;
	u64 nr_revoked;
	u64 history; /* a hash of every slice, with its time */
} sim;

void sim_start(struct sim_options options);

/* Kills the clients, frees everything, and checks that nothing is left. */
void sim_end(void);

/* Runs until no job or stream is left. That must be within @ns. */
void sim_finish(u64 ns);

/* Runs for @settle_ns, zeroes each ran_ns, and runs for @ns. */
void sim_measure(u64 settle_ns, u64 ns);

struct client *client_create(struct client_model model);
void client_set_priority(struct client *client, s32 priority);

/* Its threads stand still wherever they are, even in a call. */
void client_stop(struct client *client);
void client_continue(struct client *client);

/* Its executors never report their slices. */
void client_kill(struct client *client);

void client_add_resident(struct client *client, u32 cu);

/* Retires the resident on @cu. Its thread comes back with a new one. */
void client_replace_resident(struct client *client, u32 cu);

struct queue *queue_create(struct client *client, s32 priority, u32 throttle);
void queue_abort(struct queue *queue);

/* The longest that it has had a job and no slice, up to now. */
u64 queue_longest_wait(const struct queue *queue);

struct job *job_submit(struct queue *queue, struct job_model model);
void job_cancel(struct job *job);
void stream_start(struct queue *queue, struct stream_model model);

#endif
