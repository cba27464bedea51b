// SPDX-License-Identifier: MIT
/*
 * dladdr() takes the lock that dlopen() and dlclose() hold while constructors and destructors run,
 * and one of those may be waiting for this report. dl_iterate_phdr() does not, and it still keeps
 * the object from being unmapped while its symbols are read.
 */
#include "core/site.h"

#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "core/loader.h"
#include "core/source.h"
#include "core/util.h"

struct search {
	uintptr_t address;
	char *text;
	size_t size;
	char *path; /* NULL, or room for PATH_MAX bytes: the file that holds @address */
	size_t offset;
};

/* The loader has relocated the addresses in a dynamic section, unless that is read-only. */
static const void *in_object(const struct dl_phdr_info *object, uintptr_t address)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): ELF has addresses as numbers */
	return (const void *)(address < object->dlpi_addr ? object->dlpi_addr + address : address);
}

static const void *find_table(const struct dl_phdr_info *object, Elf64_Sxword tag)
{
	const Elf64_Dyn *entry = NULL;

	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
			entry = in_object(object, object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
	}
	for (; entry && entry->d_tag != DT_NULL; entry++) {
		if (entry->d_tag == tag)
			return in_object(object, entry->d_un.d_ptr);
	}
	return NULL;
}

/* A GNU hash table has no count: the symbols end with the chain that starts last. */
static size_t count_symbols(const struct dl_phdr_info *object)
{
	const uint32_t *hash = find_table(object, DT_HASH);
	const uint32_t *buckets, *chains;
	size_t last = 0;

	if (hash)
		return hash[1];
	hash = find_table(object, DT_GNU_HASH);
	if (!hash)
		return 0;
	buckets = hash + 4 + hash[2] * (sizeof(Elf64_Addr) / sizeof(*hash));
	chains = buckets + hash[0];
	for (size_t i = 0; i < hash[0]; i++)
		last = core_max(last, buckets[i]);
	if (last < hash[1])
		return 0;
	while (!(chains[last - hash[1]] & 1))
		last++;
	return last + 1;
}

static const char *find_function(const struct dl_phdr_info *object, size_t offset)
{
	const Elf64_Sym *symbol = find_table(object, DT_SYMTAB);
	const char *names = find_table(object, DT_STRTAB);

	for (size_t left = symbol && names ? count_symbols(object) : 0; left; left--, symbol++) {
		if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF &&
		    offset - symbol->st_value < symbol->st_size)
			return names + symbol->st_name;
	}
	return NULL;
}

static bool holds(const struct dl_phdr_info *object, size_t offset)
{
	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		const Elf64_Phdr *segment = &object->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD && offset - segment->p_vaddr < segment->p_memsz)
			return true;
	}
	return false;
}

static int describe_in(struct dl_phdr_info *object, size_t object_size, void *data)
{
	const char *file = *object->dlpi_name ? object->dlpi_name : program_invocation_name;
	struct search *search = data;
	size_t offset = search->address - object->dlpi_addr;
	const char *function;

	if (!holds(object, offset))
		return false;
	function = find_function(object, offset);
	if (function)
		snprintf(search->text, search->size, "%s (%s+%#zx)", function, file, offset);
	else
		snprintf(search->text, search->size, "%s+%#zx", file, offset);
	search->offset = offset;
	if (search->path && *object->dlpi_name)
		snprintf(search->path, PATH_MAX, "%s", object->dlpi_name);
	else if (search->path)
		snprintf(search->path, PATH_MAX, "/proc/%d/exe", getpid());
	return true;
}

static bool find(struct search *search, const void *address)
{
	bool found;

	/* The address after a call may belong to the next line, or to the next function. */
	search->address = (uintptr_t)address - 1;
	*search->text = '\0';
	core_loader_enter();
	found = address && dl_iterate_phdr(describe_in, search);
	core_loader_leave();
	return found;
}

void core_describe_site(char *text, size_t size, const void *address)
{
	find(&(struct search){ .text = text, .size = size }, address);
}

void core_describe_source(char *text, size_t size, const void *address, uint64_t *spent_ns)
{
	char path[PATH_MAX];
	struct search search = { .text = text, .size = size, .path = path };

	if (find(&search, address))
		core_source_line(text, size, path, search.offset, false, spent_ns);
}

bool core_describe_line(char *text, size_t size, const char *code, uint64_t *spent_ns)
{
	char path[PATH_MAX];
	struct search search = { .text = text, .size = size, .path = path };

	if (!find(&search, code + 1))
		return false;
	*text = '\0';
	core_source_line(text, size, path, search.offset, true, spent_ns);
	return *text;
}
