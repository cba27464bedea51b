/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef HALTER_NOTICE_H
#define HALTER_NOTICE_H

struct halter_client;
struct halter_job;
struct halter_watch;

void halter_notice_watch(struct halter_client *client, struct halter_watch *watch);
void halter_notice_post(struct halter_job *job);
void halter_notice_post_findings(struct halter_client *client);
void halter_notice_discard_all(struct halter_client *client);

#endif
