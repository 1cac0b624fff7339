// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The descriptor of arm64. Its kernel boots from a plain memory image, around which an ELF file is
 * put here. The image does not say where its parts are, so they are found by their shape.
 */
#include <elf.h>
#include <linux/btf.h>
#include <string.h>

#include "lib/util/decompress.h"
#include "translator/arch/abis.h"
#include "translator/architecture.h"

#define IMAGE_MAGIC "ARM\x64"
#define IMAGE_MAGIC_AT 56
#define ZBOOT_MAGIC "MZ\0\0zimg" /* followed by the place and size of the compressed image */
#define IMAGE_ALIGNMENT (1ULL << 27)
#define SMALLEST_PAGE 4096
#define BUILD_ID_NOTE "\4\0\0\0\x14\0\0\0\3\0\0\0GNU"
#define BUILD_ID_NOTE_SIZE (sizeof(BUILD_ID_NOTE) + 20)

struct extent {
	size_t start, size;
};

static uint64_t word_at(const struct buffer *image, size_t position)
{
	uint64_t word;

	memcpy(&word, image->bytes + position, sizeof(word));
	return word;
}

static bool is_image(const struct buffer *file)
{
	return file->length > SMALLEST_PAGE &&
	       !memcmp(file->bytes + IMAGE_MAGIC_AT, IMAGE_MAGIC, strlen(IMAGE_MAGIC));
}

static bool read_image(const struct buffer *file, struct buffer *image)
{
	struct extent packed = { 0, file->length };

	if (is_image(file)) {
		buffer_append(image, file->bytes, file->length);
		return true;
	}
	if (file->length > SMALLEST_PAGE &&
	    !memcmp(file->bytes, ZBOOT_MAGIC, sizeof(ZBOOT_MAGIC) - 1))
		packed = (struct extent){ (uint32_t)word_at(file, 8), word_at(file, 8) >> 32 };
	return packed.start + packed.size <= file->length &&
	       decompress(file->bytes + packed.start, packed.size, image) && is_image(image);
}

/* Most words that look like addresses of the kernel lie in the image, so they vote on its start. */
static uint64_t link_address(const struct buffer *image)
{
	uint64_t leader = 0, lead = 0;

	for (size_t at = 0; at + sizeof(uint64_t) <= image->length; at += sizeof(uint64_t)) {
		uint64_t start = word_at(image, at) & -IMAGE_ALIGNMENT;

		if (start >> 48 != 0xffff || start >> 32 == 0xffffffff)
			continue;
		if (!lead)
			leader = start;
		lead += start == leader ? 1 : -1;
	}
	return leader;
}

/* The linker leaves pointers empty, for the kernel to fill in when it knows where it is. */
static void relocate(struct buffer *image, uint64_t address)
{
	for (size_t at = 0; at + sizeof(Elf64_Rela) <= image->length; at += sizeof(uint64_t)) {
		Elf64_Rela entry;

		memcpy(&entry, image->bytes + at, sizeof(entry));
		if (entry.r_info == R_AARCH64_RELATIVE &&
		    entry.r_offset - address <= image->length - sizeof(entry.r_addend))
			memcpy(image->bytes + (entry.r_offset - address), &entry.r_addend,
			       sizeof(entry.r_addend));
	}
}

/* Preloaded BPF programs have some too, but the kernel's is the largest. */
static struct extent find_btf(const struct buffer *image)
{
	static const char start[] = "\x9f\xeb\1\0\x18\0\0\0\0\0\0";
	const char *end = image->bytes + image->length - sizeof(struct btf_header);
	struct extent largest = { 0 };

	for (const char *at = image->bytes; (at = memmem(at, end - at, start, sizeof(start)));
	     at++) {
		struct btf_header header;

		memcpy(&header, at, sizeof(header));

		size_t size = (size_t)header.str_off + header.str_len;

		if (header.str_off == header.type_len && size <= (size_t)(end - at) &&
		    size > largest.size)
			largest = (struct extent){ at - image->bytes, sizeof(header) + size };
	}
	return largest;
}

/* A vDSO has its own, in the page that starts with its ELF header. */
static struct extent find_build_id(const struct buffer *image)
{
	const char *end = image->bytes + image->length - BUILD_ID_NOTE_SIZE;

	for (const char *at = image->bytes;
	     (at = memmem(at, end - at, BUILD_ID_NOTE, sizeof(BUILD_ID_NOTE))); at++) {
		size_t start = at - image->bytes;

		if (memcmp(at - start % SMALLEST_PAGE, ELFMAG, SELFMAG) != 0)
			return (struct extent){ start, BUILD_ID_NOTE_SIZE };
	}
	return (struct extent){ 0 };
}

#define SECTION_NAMES "\0.shstrtab\0.text\0.rodata\0.data\0.BTF\0.notes"

struct elf_heading {
	Elf64_Ehdr header;
	Elf64_Phdr segment;
	Elf64_Shdr sections[7];
	char names[sizeof(SECTION_NAMES)];
};

static Elf64_Shdr section(const char *name, uint32_t type, uint64_t address, struct extent extent)
{
	static const char names[] = SECTION_NAMES;

	return (Elf64_Shdr){
		.sh_name = (const char *)memmem(names, sizeof(names), name, strlen(name)) - names,
		.sh_type = type,
		.sh_flags = SHF_ALLOC | (strcmp(name, ".text") ? 0 : SHF_EXECINSTR),
		.sh_addr = address + extent.start,
		.sh_offset = SMALLEST_PAGE + extent.start,
		.sh_size = extent.size,
		.sh_addralign = 4,
	};
}

static bool unpack_image(const struct buffer *boot_file, struct buffer *elf)
{
	AUTO_BUFFER struct buffer image = { 0 };

	if (!read_image(boot_file, &image))
		return false;

	uint64_t address = link_address(&image);
	struct extent whole = { 0, image.length };
	struct elf_heading heading = {
		.header = { { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT },
			    ET_EXEC, EM_AARCH64, EV_CURRENT, address,
			    .e_phoff = offsetof(struct elf_heading, segment),
			    .e_shoff = offsetof(struct elf_heading, sections),
			    .e_ehsize = sizeof(Elf64_Ehdr),
			    .e_phentsize = sizeof(Elf64_Phdr), .e_phnum = 1,
			    .e_shentsize = sizeof(Elf64_Shdr), .e_shnum = COUNT_OF(heading.sections),
			    .e_shstrndx = 1 },
		.segment = { PT_LOAD, PF_R | PF_X, SMALLEST_PAGE, address, address, whole.size,
			     whole.size, SMALLEST_PAGE },
		.sections = {
			[1] = { 1, SHT_STRTAB, .sh_offset = offsetof(struct elf_heading, names),
				.sh_size = sizeof(heading.names) },
			section(".text", SHT_PROGBITS, address, whole),
			section(".rodata", SHT_PROGBITS, address, whole),
			section(".data", SHT_PROGBITS, address, whole),
			section(".BTF", SHT_PROGBITS, address, find_btf(&image)),
			section(".notes", SHT_NOTE, address, find_build_id(&image)),
		},
		.names = SECTION_NAMES,
	};

	relocate(&image, address);
	buffer_append(elf, &heading, sizeof(heading));
	while (elf->length < SMALLEST_PAGE)
		buffer_putc(elf, '\0');
	buffer_append(elf, image.bytes, image.length);
	return true;
}

const struct architecture arm64_architecture = {
	.name = "arm64",
	.machine_name = "aarch64",
	.kbuild_name = "arm64",
	.debian_name = "arm64",
	.abis = { &aarch64_abi, &arm_abi },
	.boot_file = "arch/arm64/boot/Image",
	.module_flag = "-mno-outline-atomics", /* those would call libgcc */
	.untrappable_functions = (const char *const[]){ "secondary_start_kernel", "__cpu_suspend_exit", "machine_kexec", NULL },
	/* It traps before the access, and steps past it only for perf's own handler. */
	.has_watchpoints = false,
	.unpack_image = unpack_image,
	.qemu = {
		.program = "qemu-system-aarch64",
		.package = "qemu-system-arm",
		.machine = "virt,gic-version=max,",
		/* Pointers are signed, but with a cheap hash; long vectors would slow the C library. */
		.emulated_cpu = "max,pauth-impdef=on,sve=off",
		.kernel_arguments = "console=ttyAMA0",
	},
};
