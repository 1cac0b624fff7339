// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The kernel's functions for this sleep, and fault pages in. This walks the page tables instead,
 * with no lock and no reference. A table can be freed under it, so each entry is fetched with a
 * read that cannot fault, and a copy counts only if the page was mapped before and after it.
 */
#include "task_memory.h"

#define FETCH(entry, pointer) sp_read_kernel(&(entry), (unsigned long)(pointer), sizeof(entry))

static bool find_in_pmd(pmd_t pmd, unsigned long address, unsigned long *pfn)
{
	pte_t pte;

	if (pmd_leaf(pmd)) {
		*pfn = pmd_pfn(pmd) + pte_index(address);
		return true;
	}
	/* A special entry may map a device. */
	if (!FETCH(pte, pte_offset_kernel(&pmd, address)) || !pte_present(pte) || pte_special(pte))
		return false;
	*pfn = pte_pfn(pte);
	return true;
}

static bool translate(pgd_t *root, unsigned long address, unsigned long *pfn)
{
	pgd_t *pgdp = pgd_offset_pgd(root, address), pgd;
	p4d_t *p4dp, p4d;
	pud_t *pudp, pud;
	pmd_t pmd;

	if (address >= TASK_SIZE_MAX || !FETCH(pgd, pgdp) || !pgd_present(pgd))
		return false;
	p4dp = p4d_offset_lockless(pgdp, pgd, address);
	if (!FETCH(p4d, p4dp) || !p4d_present(p4d))
		return false;
	pudp = pud_offset_lockless(p4dp, p4d, address);
	if (!FETCH(pud, pudp) || !pud_present(pud))
		return false;
	if (pud_leaf(pud))
		*pfn = pud_pfn(pud) + ((address & ~PUD_MASK) >> PAGE_SHIFT);
	else if (!FETCH(pmd, pmd_offset_lockless(pudp, pud, address)) || !pmd_present(pmd) ||
		 !find_in_pmd(pmd, address, pfn))
		return false;
	return pfn_valid(*pfn);
}

static bool read_within_page(pgd_t *root, void *to, unsigned long address, u32 size)
{
	unsigned long before, after;

	if (!translate(root, address, &before) ||
	    !sp_read_kernel(to, (unsigned long)__va(PFN_PHYS(before)) + offset_in_page(address),
			    size))
		return false;
	/* The copy comes before the second translation. */
	smp_rmb();
	return translate(root, address, &after) && after == before;
}

bool sp_read_by_page_tables(pgd_t *root, void *to, u64 address, u32 size)
{
	for (u32 piece; size; to += piece, address += piece, size -= piece) {
		piece = min_t(u32, size, PAGE_SIZE - offset_in_page(address));
		if (!read_within_page(root, to, address, piece))
			return false;
	}
	return true;
}
