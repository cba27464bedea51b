// SPDX-License-Identifier: MIT
#include "kselftest_harness.h"

#include <xxhash.h>

#include "core/binary.h"
#include "core/program.h"

/* Spelled out, so that a change of the structures cannot change the format unnoticed. */
#define SIZE_AT 16
#define CHECKSUM_AT 24
#define BODY_AT 32
#define IR_SECTION "\1\0\0\0\0\0\0\0\5\0\0\0\0\0\0\0hello\0\0\0"

static const char head[SIZE_AT] = "\177HALTER\n\1";
static char binary[256];

#define SEAL(body) seal(body, sizeof(body) - 1)

static size_t seal(const char *body, size_t body_size)
{
	uint64_t size = BODY_AT + body_size, checksum = XXH3_64bits(body, body_size);

	memcpy(binary, head, sizeof(head));
	memcpy(binary + SIZE_AT, &size, sizeof(size));
	memcpy(binary + CHECKSUM_AT, &checksum, sizeof(checksum));
	memcpy(binary + BODY_AT, body, body_size);
	return size;
}

static const char *fault(size_t size)
{
	return core_program_check_binary(binary, size) ?: "none";
}

TEST(format_1_is_written)
{
	size_t size = SEAL(IR_SECTION);
	struct core_blob packed;

	ASSERT_EQ(0,
		  core_binary_pack(&(struct core_binary){ .ir = "hello", .ir_size = 5 }, &packed));
	ASSERT_EQ(size, packed.size);
	EXPECT_EQ(0, memcmp(binary, packed.data, size));
	free(packed.data);
}

TEST(read_from_any_address)
{
	size_t size = SEAL(IR_SECTION);
	struct core_binary parts;

	memmove(binary + 1, binary, size);
	ASSERT_EQ(NULL, core_binary_unpack(binary + 1, size, &parts));
	ASSERT_EQ(5, parts.ir_size);
	EXPECT_EQ(0, memcmp("hello", parts.ir, parts.ir_size));
	EXPECT_EQ(HALTER_PROGRAM_EXECUTABLE, parts.kind);
}

TEST(every_cut_and_every_flipped_bit_is_found)
{
	size_t size = SEAL(IR_SECTION);

	for (size_t cut = 0; cut < size; cut++)
		EXPECT_STRNE("none", fault(cut));
	EXPECT_STREQ("it is longer than its header says", fault(size + 1));
	for (size_t bit = 0; bit < 8 * size; bit++) {
		((unsigned char *)binary)[bit / 8] ^= 1 << bit % 8;
		EXPECT_STRNE("none", fault(size));
		SEAL(IR_SECTION);
	}
}

TEST(only_optional_sections_may_be_unknown)
{
	EXPECT_STREQ("none", fault(SEAL("\7\0\0\0\1\0\0\0\0\0\0\0\0\0\0\0" IR_SECTION)));
	EXPECT_STREQ("it has a section that this Halter does not read",
		     fault(SEAL("\7\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0" IR_SECTION)));
}

TEST(a_section_gives_the_kind)
{
	size_t size = SEAL(IR_SECTION "\2\0\0\0\0\0\0\0\4\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0");

	ASSERT_STREQ("none", fault(size));
	EXPECT_EQ(HALTER_PROGRAM_LIBRARY, core_program_binary_kind(binary, size));
	size = SEAL(IR_SECTION "\2\0\0\0\0\0\0\0\4\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0");
	EXPECT_STREQ("it has a section that this Halter does not read", fault(size));
}

TEST(bad_sections_under_a_good_checksum)
{
	EXPECT_STREQ("it does not hold exactly one program", fault(SEAL("")));
	EXPECT_STREQ("it does not hold exactly one program", fault(SEAL(IR_SECTION IR_SECTION)));
	EXPECT_STREQ("a section runs past its end", fault(SEAL(IR_SECTION "\1")));
	EXPECT_STREQ("a section runs past its end",
		     fault(SEAL("\1\0\0\0\0\0\0\0\377\377\377\377\377\377\377\377")));
}

TEST_HARNESS_MAIN
