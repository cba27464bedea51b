/* SPDX-License-Identifier: MIT */
/* Files for a test's own use. A failure ends the test. */
#ifndef HALTER_SELFTESTS_SCRATCH_H
#define HALTER_SELFTESTS_SCRATCH_H

/* Makes an empty directory, and changes to it. Returns its path. */
const char *scratch_enter(void);
void scratch_remove(void);

/* Makes the directories above @path too. */
void scratch_write(const char *path, const char *text);

/* The text lasts until the next call. A missing file reads as empty. */
const char *scratch_read(const char *path);

#endif
