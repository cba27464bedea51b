// SPDX-License-Identifier: MIT
#include "records.h"

#include <string.h>
#include <unistd.h>

void record_write(enum halter_record_type type, const void *head, size_t size,
		  const char *const *strings)
{
	static const char padding[8];
	struct halter_record record = { type, size };

	for (const char *const *string = strings; string && *string; string++)
		record.size += strlen(*string) + 1;
	write_all(STDOUT_FILENO, &record, sizeof(record));
	write_all(STDOUT_FILENO, head, size);
	for (const char *const *string = strings; string && *string; string++)
		write_all(STDOUT_FILENO, *string, strlen(*string) + 1);
	write_all(STDOUT_FILENO, padding, -record.size % sizeof(padding));
}
