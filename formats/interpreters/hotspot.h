/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The layout of a HotSpot build. libjvm describes its own structures in gHotSpotVMStructs. The file
 * has the names of the entries, but a constructor fills in their offsets. So the layout says where
 * each entry's value is, and the walker reads that from the process.
 */
#ifndef SPILE_FORMATS_INTERPRETERS_HOTSPOT_H
#define SPILE_FORMATS_INTERPRETERS_HOTSPOT_H

#include "formats/interpreter_table.h"

enum sp_hotspot_field {
	/* Static fields, whose values are addresses. */
	SP_HOTSPOT_HEAPS,
	SP_HOTSPOT_INTERPRETER,
	SP_HOTSPOT_CALL_STUB_RETURN,

	SP_HOTSPOT_ARRAY_LENGTH,
	SP_HOTSPOT_ARRAY_DATA,
	SP_HOTSPOT_HEAP_MEMORY,
	SP_HOTSPOT_HEAP_SEGMENT_MAP,
	SP_HOTSPOT_HEAP_SEGMENT_SHIFT,
	SP_HOTSPOT_SPACE_LOW,
	SP_HOTSPOT_SPACE_HIGH,
	SP_HOTSPOT_BLOCK_IS_USED,
	SP_HOTSPOT_QUEUE_BUFFER,
	SP_HOTSPOT_QUEUE_LIMIT,

	SP_HOTSPOT_BLOB_NAME,
	SP_HOTSPOT_BLOB_SIZE,
	SP_HOTSPOT_BLOB_HEADER_SIZE,
	SP_HOTSPOT_BLOB_FRAME_SIZE,
	SP_HOTSPOT_BLOB_CODE,

	SP_HOTSPOT_NMETHOD_METHOD,
	SP_HOTSPOT_NMETHOD_DEOPT_HANDLER,
	SP_HOTSPOT_NMETHOD_DEOPT_MH_HANDLER,
	SP_HOTSPOT_NMETHOD_ORIGINAL_PC,
	SP_HOTSPOT_NMETHOD_PCS,
	SP_HOTSPOT_NMETHOD_PCS_END,
	SP_HOTSPOT_NMETHOD_SCOPES,
	SP_HOTSPOT_NMETHOD_METADATA,
	SP_HOTSPOT_PC_OFFSET,
	SP_HOTSPOT_PC_SCOPE,

	SP_HOTSPOT_METHOD_CONST,
	SP_HOTSPOT_CONST_POOL,
	SP_HOTSPOT_CONST_FLAGS,
	SP_HOTSPOT_CONST_CODE_SIZE,
	SP_HOTSPOT_CONST_NAME,
	SP_HOTSPOT_POOL_HOLDER,
	SP_HOTSPOT_CLASS_NAME,
	SP_HOTSPOT_CLASS_POOL,
	SP_HOTSPOT_SOURCE_FILE,
	SP_HOTSPOT_SYMBOL_LENGTH,
	SP_HOTSPOT_SYMBOL_BODY,

	/* These do not exist in all versions. */
	SP_HOTSPOT_NMETHOD_IMMUTABLE_DATA, /* from 23: holds the PcDescs and the scopes */
	SP_HOTSPOT_BLOB_DATA,		   /* in 23 and 24: the metadata is relative to it */
	SP_HOTSPOT_BLOB_MUTABLE_DATA,	   /* from 25: holds the metadata */
	SP_HOTSPOT_FIELDS,
};

struct sp_hotspot_layout {
	sp_u64 entries; /* gHotSpotVMStructs' array, as linked */
	/* The names of two kinds of blob, as linked. A process may not have their page mapped. */
	sp_u64 adapter_name, vtable_name;
	sp_u16 values[SP_HOTSPOT_FIELDS]; /* offsets from `entries`; 0 if there is no such field */
	sp_u8 sizes[SP_HOTSPOT_FIELDS];	  /* of the fields: 2, 4 or 8 */
	sp_u8 source_file_is_in_class;	  /* and not in the constant pool */
	sp_u8 excluded_bytes;		  /* by the UNSIGNED5 encoding: 0, or 1 from JDK 20 */
	sp_u16 block_size, nmethod_size, pc_size, const_method_size, pool_size;
};

#endif
