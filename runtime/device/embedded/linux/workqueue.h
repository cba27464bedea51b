/* SPDX-License-Identifier: MIT */
#ifndef HALTER_STANDIN_WORKQUEUE_H
#define HALTER_STANDIN_WORKQUEUE_H

#include <linux/list.h>

struct workqueue_struct;

#define system_highpri_wq ((struct workqueue_struct *)NULL)
#define system_long_wq system_highpri_wq

struct work_struct {
	void (*function)(struct work_struct *work);
	struct list_head node; /* empty unless it is queued */
};

static inline void INIT_WORK(struct work_struct *work, void (*function)(struct work_struct *))
{
	work->function = function;
	INIT_LIST_HEAD(&work->node);
}

/* Only from a timer's callback. */
void queue_work(struct workqueue_struct *queue, struct work_struct *work);
void cancel_work_sync(struct work_struct *work);

#endif
