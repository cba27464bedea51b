// SPDX-License-Identifier: MIT
/* The native method of Host.java. It uses nothing of jni.h. */
#include "guest.h"

unsigned char Java_Host_guestIsWell(void *environment, void *class);

unsigned char Java_Host_guestIsWell(void *environment, void *class)
{
	return guest_is_well();
}
