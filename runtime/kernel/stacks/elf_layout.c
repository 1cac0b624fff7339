// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Two cases need an object's program headers. An ELF object can lie at an offset inside another
 * file, such as an uncompressed archive. And a program can replace its text with a copy at the same
 * address, usually in huge pages.
 *
 * Headers are read from the page cache, without sleeping, and are not trusted. If they are not
 * cached, the VMA is taken for what it seems to be: a whole file, or generated code.
 */
#include <linux/elf.h>
#include <linux/hugetlb.h>

#include "elf_layout.h"
#include "../read.h"

#define MAX_SEGMENTS 8
#define MAX_PROGRAM_HEADERS 32
/* How many VMAs lie between two segments of one object, at most. */
#define MAX_DISTANCE 8

struct elf_layout {
	struct sp_file_range range;
	u32 count;
	struct segment {
		u64 offset, address, size; /* in whole pages */
		bool is_code;
	} segments[MAX_SEGMENTS];
};

static u64 file_offset(const struct vm_area_struct *vma)
{
	return (u64)vma->vm_pgoff << PAGE_SHIFT;
}

/* Loaders map regular files, privately. */
static bool maps_file(const struct vm_area_struct *vma)
{
	return vma->vm_file && !(vma->vm_flags & VM_SHARED) &&
	       S_ISREG(file_inode(vma->vm_file)->i_mode);
}

static bool maps_same_file(const struct vm_area_struct *vma, const struct file *file)
{
	return vma && maps_file(vma) && file_inode(vma->vm_file) == file_inode(file);
}

/* Headers must lie in the object's first page. */
static bool read_header(struct file *file, u64 start, u64 offset, void *to, size_t size)
{
	return offset <= PAGE_SIZE - size && sp_read_page_cache(file, start + offset, to, size);
}

static bool read_file_header(struct file *file, u64 start, Elf64_Ehdr *header)
{
	Elf32_Ehdr narrow;

	if (!read_header(file, start, 0, header, sizeof(*header)) ||
	    memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
		return false;
	if (header->e_ident[EI_CLASS] == ELFCLASS32) {
		memcpy(&narrow, header, sizeof(narrow));
		header->e_phoff = narrow.e_phoff;
		header->e_phnum = narrow.e_phnum;
		header->e_shoff = narrow.e_shoff;
		header->e_shnum = narrow.e_shnum;
		header->e_shentsize = narrow.e_shentsize;
	}
	return header->e_phnum <= MAX_PROGRAM_HEADERS;
}

static bool read_program_header(struct file *file, u64 start, const Elf64_Ehdr *header, u32 index,
				Elf64_Phdr *to)
{
	Elf32_Phdr narrow;

	if (header->e_ident[EI_CLASS] != ELFCLASS32)
		return read_header(file, start, header->e_phoff + index * sizeof(*to), to,
				   sizeof(*to));
	if (!read_header(file, start, header->e_phoff + index * sizeof(narrow), &narrow,
			 sizeof(narrow)))
		return false;
	*to = (Elf64_Phdr){ narrow.p_type, narrow.p_flags, narrow.p_offset, narrow.p_vaddr,
			    .p_filesz = narrow.p_filesz };
	return true;
}

/* False unless an ELF object starts at `start`. */
static bool read_layout(struct file *file, u64 start, struct elf_layout *layout)
{
	Elf64_Ehdr header;
	Elf64_Phdr at;
	u64 size;

	if (!read_file_header(file, start, &header))
		return false;
	size = header.e_shoff + (u64)header.e_shnum * header.e_shentsize;
	layout->count = 0;
	for (u32 i = 0; i < header.e_phnum; i++) {
		if (!read_program_header(file, start, &header, i, &at))
			return false;
		if (at.p_type != PT_LOAD || !at.p_filesz || layout->count == MAX_SEGMENTS)
			continue;
		size = max(size, at.p_offset + at.p_filesz);
		layout->segments[layout->count++] =
			(struct segment){ at.p_offset & PAGE_MASK, at.p_vaddr & PAGE_MASK,
					  PAGE_ALIGN(offset_in_page(at.p_offset) + at.p_filesz),
					  at.p_flags & PF_X };
	}
	/* Linkers put the section headers last, so they mark the end of an object in an archive. */
	size = min_t(u64, size, i_size_read(file_inode(file)) - start);
	layout->range = (struct sp_file_range){ start, start ? size : 0 };
	return true;
}

static bool has_segment_at(const struct elf_layout *layout, u64 offset)
{
	for (u32 i = 0; i < layout->count; i++)
		if (offset - layout->segments[i].offset < layout->segments[i].size)
			return true;
	return false;
}

/*
 * Looks for an object that starts inside the file, and that `vma` maps a segment of. Its first
 * segment holds its header, so that is mapped by this VMA or by one shortly before it.
 */
static bool find_inner_object(struct vm_area_struct *vma, struct elf_layout *layout)
{
	struct vm_area_struct *at = vma;

	for (u32 i = 0; at && i < MAX_DISTANCE; i++, at = vma_lookup(at->vm_mm, at->vm_start - 1)) {
		if (!maps_same_file(at, vma->vm_file))
			continue;
		if (!at->vm_pgoff)
			return false;
		if (read_layout(vma->vm_file, file_offset(at), layout))
			return has_segment_at(layout, file_offset(vma) - file_offset(at));
	}
	return false;
}

/* Whether each data segment is mapped where it belongs, if the object is loaded at `bias`. */
static bool is_loaded_at(struct mm_struct *mm, const struct file *file,
			 const struct elf_layout *layout, u64 bias)
{
	for (const struct segment *at = layout->segments; at < layout->segments + layout->count;
	     at++) {
		const struct vm_area_struct *vma;

		if (at->is_code)
			continue;
		vma = vma_lookup(mm, bias + at->address);
		if (!maps_same_file(vma, file) ||
		    file_offset(vma) + (bias + at->address - vma->vm_start) !=
			    layout->range.start + at->offset)
			return false;
	}
	return true;
}

static const struct segment *code_segment_around(const struct elf_layout *layout, u64 start,
						 u64 end)
{
	for (const struct segment *at = layout->segments; at < layout->segments + layout->count;
	     at++)
		if (at->is_code && start - at->address < at->size && end - at->address <= at->size)
			return at;
	return NULL;
}

/* Whether `vma` lies where the text of the object belongs that `neighbour` maps a part of. */
static bool replaces_text_of(struct vm_area_struct *vma, struct vm_area_struct *neighbour,
			     struct sp_code_source *source)
{
	struct elf_layout layout;
	u64 offset;

	if (!find_inner_object(neighbour, &layout) && !read_layout(neighbour->vm_file, 0, &layout))
		return false;
	offset = file_offset(neighbour) - layout.range.start;
	/* Segments can share a page of the file, so the neighbour may be any of several. */
	for (const struct segment *at = layout.segments; at < layout.segments + layout.count;
	     at++) {
		const u64 bias = neighbour->vm_start - (at->address + offset - at->offset);
		const struct segment *text =
			code_segment_around(&layout, vma->vm_start - bias, vma->vm_end - bias);

		if (offset - at->offset >= at->size || !text ||
		    !is_loaded_at(vma->vm_mm, neighbour->vm_file, &layout, bias))
			continue;
		*source = (struct sp_code_source){ neighbour->vm_file, layout.range,
						   text->offset + vma->vm_start - bias -
							   text->address };
		return true;
	}
	return false;
}

/* Text is followed by more of its object: the rest of the text, padding, or data. */
static noinline bool find_replaced_text(struct vm_area_struct *vma, struct sp_code_source *source)
{
	struct vm_area_struct *next = vma;

	for (u32 i = 0; i < MAX_DISTANCE; i++) {
		next = find_vma(next->vm_mm, next->vm_end);
		/* Anonymous data follows a JIT's code, and never text. */
		if (!next || (!next->vm_file && (next->vm_flags & (VM_READ | VM_EXEC)) == VM_READ))
			break;
		if (maps_file(next) && replaces_text_of(vma, next, source))
			return true;
	}
	return false;
}

static noinline struct sp_file_range find_object_range(struct vm_area_struct *vma)
{
	struct elf_layout layout;

	return find_inner_object(vma, &layout) ? layout.range : (struct sp_file_range){};
}

bool sp_find_code_source(struct vm_area_struct *vma, struct sp_code_source *source)
{
	/* A copy of text can also lie in a memfd, or in a file of hugetlbfs. */
	if ((!maps_file(vma) || !file_inode(vma->vm_file)->i_nlink || is_vm_hugetlb_page(vma)) &&
	    find_replaced_text(vma, source))
		return true;
	if (!maps_file(vma))
		return false;
	source->file = vma->vm_file;
	source->range = find_object_range(vma);
	source->offset = file_offset(vma) - source->range.start;
	return true;
}
