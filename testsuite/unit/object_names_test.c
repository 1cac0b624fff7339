// SPDX-License-Identifier: GPL-2.0-or-later
/* Names and source lines of addresses. */
#include <string.h>

#include "lib/object/demangle.h"
#include "lib/object/perf_map.h"
#include "lib/object/source_lines.h"
#include "lib/util/arena.h"
#include "lib/util/buffer.h"
#include "lib/util/cleanup.h"
#include "testsuite/unit/check.h"
#include "testsuite/unit/object_files.h"

/* NULL if it was not built. */
static const char *sample(const char *name)
{
	scratch_path("");
	if (!access(check_sample(name), F_OK))
		return arena_strdup(check_sample(name));
	check_skip("the compiler for a sample is not installed");
	return NULL;
}

static bool has_symbol(const char *path, const char *part)
{
	AUTO_OBJECT struct object *object = must_open(path);
	AUTO_FREE struct sp_symbol_table *table = NULL;

	return !error_report(object_symbol_table(object, true, &table)) &&
	       memmem(table, table->size, part, strlen(part) + 1);
}

static void check_lines(const char *path)
{
	AUTO_OBJECT struct object *object = must_open(path);
	AUTO_BUFFER struct buffer ours = { 0 }, addresses = { 0 };
	const char *calls = scratch_run("objdump -d --disassemble=named_entry '%s' | "
					"awk '/call.*hidden_leaf/ { print $1 }'",
					path);
	struct source_line lines[4];

	for (char *end; *calls; calls = end + strlen(":\n")) {
		uint64_t address = strtoull(calls, &end, 16) + 4;
		size_t count = object_source_lines(object, address, lines, COUNT_OF(lines));

		CHECK_EQUAL(count, 2);
		buffer_printf(&addresses, " %#lx", address);
		for (size_t i = 0; i < count; i++)
			buffer_printf(&ours, "%s\n%s:%u\n", lines[i].function, lines[i].file,
				      lines[i].line);
	}
	if (CHECK(addresses.length))
		CHECK_TEXT(buffer_text(&ours),
			   scratch_run("addr2line -fie '%s' %s | sed 's/ (discriminator.*//'", path,
				       addresses.bytes));
}

static void check_library(const char *name)
{
	const char *path = sample(name);

	if (!path)
		return;

	const char *stub = scratch_run("objdump -dF '%s' | sed -n "
				       "'s/.*<getpid@plt> (File Offset: \\(.*\\)):$/\\1/p'",
				       path);

	CHECK_TEXT(name_at(path, offset_by_nm(path, "hidden_leaf") + 1), "hidden_leaf");
	CHECK_TEXT(name_at(path, offset_by_nm(path, "named_entry")), "named_entry");
	CHECK_TEXT(name_at(path, offset_by_nm(path, "named_data") + 15), "named_data");
	CHECK_TEXT(name_at(path, strtoull(stub, NULL, 16) + 6), "getpid@plt");
	check_lines(path);
}

TEST(linked_by_bfd)
{
	check_library("libnamed.so");
}

TEST(linked_at_a_base)
{
	check_library("libnamed-based.so");
}

TEST(built_by_clang_and_lld)
{
	check_library("libnamed-clang-lld.so");
}

TEST(built_for_i386)
{
	check_library("libnamed-32.so");
}

TEST(extents_and_aliases)
{
	const char *path = sample("libbare.so");
	uint64_t sized = offset_by_nm(path, "sized");

	CHECK_TEXT(name_at(path, sized + 5), "sized");
	CHECK_TEXT(name_at(path, sized + 8), "nested");
	CHECK_TEXT(name_at(path, sized + 12), "sized");
	CHECK_TEXT(name_at(path, sized + 16), "");
	CHECK_TEXT(name_at(path, sized + 47), "unsized");
	CHECK_TEXT(name_at(path, sized + 48), "public_alias");
	CHECK_TEXT(name_at(path, sized + 49 + 7), "unsized_with_branch");
	CHECK_TEXT(name_at(path, sized + 49 + 8), "");
}

TEST(libc_has_its_usual_names)
{
	const char *path =
		scratch_run("ldd \"$SAMPLES/stepped\" | awk '/libc.so/ { printf \"%%s\", $3 }'");

	CHECK(has_symbol(path, "qsort_r") && has_symbol(path, "__libc_start_main"));
	CHECK(!has_symbol(path, "cfree") && !has_symbol(path, "__libc_malloc"));
	CHECK(!has_symbol(path, "@GLIBC_2.2.5"));
}

TEST(cxx_names)
{
	const char *path = sample("stepped_cxx");
	AUTO_FREE char *stub = demangle("_Znwm@plt");
	AUTO_FREE char *plain = demangle_name_only("_ZN6shapes7measureEi");

	CHECK_TEXT(name_at(path, offset_by_nm(path, "_ZN6shapes7measureEi")),
		   "shapes::measure(int)");
	CHECK_TEXT(name_at(path, offset_by_nm(path, "_ZNK6shapes3BoxIiE4areaEv")),
		   "shapes::Box<int>::area() const");
	CHECK_TEXT(stub, "operator new(unsigned long)@plt");
	CHECK_TEXT(plain, "shapes::measure");
	CHECK(!demangle("i") && !demangle("_Z") && !demangle("_Rubbish"));
}

TEST(rust_manglings)
{
	AUTO_FREE char *legacy =
		demangle("_ZN5paths6garden12Bed$LT$T$GT$5water17h0123456789abcdefE");
	AUTO_FREE char *v0 = demangle("_RNvNtCs1234_5paths6garden5water");
	AUTO_FREE char *cloned = demangle("_RNvNtCs1234_5paths6garden5water.llvm.123");

	CHECK_TEXT(legacy, "paths::garden::Bed<T>::water");
	CHECK_TEXT(v0, "paths::garden::water");
	CHECK_TEXT(cloned, "paths::garden::water");
}

TEST(rust_programs)
{
	if (!sample("paths-v0"))
		return;
	CHECK(has_symbol(sample("paths-v0"), "<paths::garden::Bed<i32>>::water"));
	CHECK(has_symbol(sample("paths-default"), "::water"));
}

static const char *generated_name(struct perf_map *map, uint64_t address)
{
	const struct perf_map_symbol *symbol = perf_map_find(map, address);

	return symbol ? symbol->name : "";
}

static const char *name_in_table(const struct sp_symbol_table *table,
				 const struct sp_code_windows *windows, uint64_t address)
{
	const struct sp_symbol *symbol =
		sp_symbol_table_find(table, sp_offset_in_windows(windows, address));

	return symbol ? sp_symbol_name(table, symbol) : "";
}

TEST(perf_maps)
{
	static const char first[] =
		"1000 100 JS:~old name\r\nrubbish\n2000 0 empty\n0x1010 0x10 ne";
	static const char second[] = "w\nffffffffffffffff 2 wraps\n";
	struct perf_map *map = perf_map_new();

	perf_map_append(map, first, strlen(first));
	CHECK_TEXT(generated_name(map, 0x1010), "JS:~old name");
	perf_map_append(map, second, strlen(second));
	CHECK_TEXT(generated_name(map, 0x1010), "new");
	CHECK_TEXT(generated_name(map, 0x10ff), "JS:~old name");
	CHECK_TEXT(generated_name(map, 0x1100), "");
	CHECK_TEXT(generated_name(map, 0x2000), "");
	CHECK_TEXT(generated_name(map, UINT64_MAX), "");

	/* V8 lists its built-in code too, which lies far from what it generates. */
	static const char far[] = "7f0000001000 20 JS:*far\n";
	struct sp_code_windows windows;

	perf_map_append(map, far, strlen(far));

	AUTO_FREE struct sp_symbol_table *table = perf_map_symbol_table(map, &windows);

	CHECK_TEXT(name_in_table(table, &windows, 0x1010), "new");
	CHECK_TEXT(name_in_table(table, &windows, 0x1020), "JS:~old name");
	CHECK_TEXT(name_in_table(table, &windows, 0x7f000000101f), "JS:*far");
	CHECK_TEXT(name_in_table(table, &windows, 0x7f0000001020), "");
	CHECK_TEXT(name_in_table(table, &windows, 0x1000 + SP_CODE_WINDOW_SIZE), "");
	CHECK_TEXT(name_in_table(table, &windows, 0xfff), "");
	perf_map_free(map);
}
