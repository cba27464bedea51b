// SPDX-License-Identifier: MIT
/* Linked with --wrap=_exit, so that a test case that leaks memory fails. */
#include <stdlib.h>

int report_leaks(void) __asm__("__lsan_do_recoverable_leak_check");
void exit_unchecked(int status) __asm__("__real__exit");
void exit_checked(int status) __asm__("__wrap__exit");

void exit_checked(int status)
{
	if (!status && report_leaks())
		status = EXIT_FAILURE;
	exit_unchecked(status);
}
