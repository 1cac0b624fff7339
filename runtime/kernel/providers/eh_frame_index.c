// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads .eh_frame_hdr in the one encoding that linkers write. */
#include <linux/elf.h>

#include "eh_frame_index.h"
#include "files.h"

#define SEGMENT_EH_FRAME (PT_LOOS + 0x474e550)
#define MOST_SEGMENTS 64

struct index_header {
	u8 version, frame_encoding, count_encoding, table_encoding;
	s32 frame;
	u32 count;
};

/* Both are relative to the header. */
struct index_entry {
	s32 start, fde;
};

struct fde_header {
	u32 length, cie;
	s32 start; /* relative to itself */
	u32 size;
};

/* Version 1, with a pcrel sdata4 pointer, a udata4 count and datarel sdata4 entries. */
static const u8 usual_encodings[] = { 1, 0x1b, 0x03, 0x3b };

union elf_header {
	struct elf64_hdr wide;
	struct elf32_hdr narrow;
};

static bool read_segment(struct file *file, const union elf_header *header, unsigned int number,
			 struct elf64_phdr *segment)
{
	struct elf32_phdr narrow;

	if (header->wide.e_ident[EI_CLASS] == ELFCLASS64)
		return number < header->wide.e_phnum &&
		       sp_read_file(file, segment, header->wide.e_phoff + number * sizeof(*segment),
				    sizeof(*segment));
	if (number >= header->narrow.e_phnum ||
	    !sp_read_file(file, &narrow, header->narrow.e_phoff + number * sizeof(narrow),
			  sizeof(narrow)))
		return false;
	*segment = (struct elf64_phdr){ .p_type = narrow.p_type,
					.p_offset = narrow.p_offset,
					.p_vaddr = narrow.p_vaddr,
					.p_filesz = narrow.p_filesz };
	return true;
}

/* Gives the index's file offset, and the address of `offset` relative to the index. */
static bool locate_index(struct file *file, loff_t offset, loff_t *index, s64 *relative)
{
	struct elf64_phdr segment, code = {}, table = {};
	union elf_header header;

	if (!sp_read_file(file, &header, 0, sizeof(header)) ||
	    memcmp(header.wide.e_ident, ELFMAG, SELFMAG) != 0)
		return false;
	for (unsigned int i = 0; i < MOST_SEGMENTS && read_segment(file, &header, i, &segment); i++)
		if (segment.p_type == SEGMENT_EH_FRAME)
			table = segment;
		else if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
			code = segment;
	*index = table.p_offset;
	*relative = offset - code.p_offset + code.p_vaddr - table.p_vaddr;
	return code.p_type && table.p_type;
}

bool sp_find_fde(struct file *file, loff_t offset, loff_t *start, loff_t *end)
{
	struct index_entry entry, found = {};
	struct index_header header;
	struct fde_header fde;
	loff_t index;
	s64 wanted;

	if (!locate_index(file, offset, &index, &wanted) ||
	    !sp_read_file(file, &header, index, sizeof(header)) ||
	    memcmp(&header, usual_encodings, sizeof(usual_encodings)) != 0)
		return false;
	*start = *end = 0;
	for (u32 low = 0, high = header.count; low < high;) {
		const u32 middle = low + (high - low) / 2;

		if (!sp_read_file(file, &entry, index + sizeof(header) + middle * sizeof(entry),
				  sizeof(entry)))
			return false;
		if (entry.start > wanted) {
			high = middle;
		} else {
			found = entry;
			low = middle + 1;
		}
	}
	/* The FDE must repeat the start, which also shows that it has the usual encoding. */
	if (!found.fde || !sp_read_file(file, &fde, index + found.fde, sizeof(fde)) ||
	    (s64)found.fde + (s64)offsetof(struct fde_header, start) + fde.start != found.start)
		return true;
	*start = offset - (wanted - found.start);
	*end = *start + fde.size;
	return true;
}
