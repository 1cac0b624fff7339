// SPDX-License-Identifier: GPL-2.0-or-later
/* Recognises V8 as Node builds it, by the constants that it exports for debuggers. */
#include "formats/interpreters/v8.h"

#include <stdio.h>
#include <string.h>

#include "lib/object/interpreters/recognizer.h"

#define VERSION(part) "_ZN2v88internal7Version6" part "_E"
#define BYTECODE_SIZES "_ZN2v88internal11interpreter9Bytecodes14kBytecodeSizesE"
#define ADVICE "; try node --perf-basic-prof"
#define FULL_POINTER_SMI_SHIFT 31
#define NONE SP_V8_NO_TYPE

/* Those of Node 18, 20, 22 and 24. Each has details that no constant describes. */
static const struct {
	unsigned major, minor;
} versions[] = { { 10, 2 }, { 11, 3 }, { 12, 4 }, { 13, 6 } };

#define SHARED(field) "class_SharedFunctionInfo__" field

/* The first name that a build exports is used, and otherwise the value for its version. */
static const struct {
	const char *names[3];
	sp_u16 values[COUNT_OF(versions)];
} constants[SP_V8_CONSTANTS] = {
	[SP_V8_FIRST_CONTEXT] = { { "FirstContextType" } },
	[SP_V8_LAST_CONTEXT] = { { "LastContextType" } },
	[SP_V8_SHARED] = { { "type_SharedFunctionInfo__SHARED_FUNCTION_INFO_TYPE" } },
	[SP_V8_SHARED_WRAPPER] = { { "type_SharedFunctionInfoWrapper__SHARED_FUNCTION_INFO_WRAPPER_TYPE" },
				   { NONE, NONE, NONE } },
	[SP_V8_SCOPE_INFO] = { { "type_ScopeInfo__SCOPE_INFO_TYPE" } },
	[SP_V8_SCRIPT] = { { "type_Script__SCRIPT_TYPE" } },
	[SP_V8_DEBUG_INFO] = { { "type_DebugInfo__DEBUG_INFO_TYPE" }, { 0, 0, NONE, NONE } },
	[SP_V8_FIXED_ARRAY] = { { "type_FixedArray__FIXED_ARRAY_TYPE" } },
	[SP_V8_BYTE_ARRAY] = { { "type_TrustedByteArray__TRUSTED_BYTE_ARRAY_TYPE",
				 "type_ByteArray__BYTE_ARRAY_TYPE" } },
	[SP_V8_BYTECODE_ARRAY] = { { "type_BytecodeArray__BYTECODE_ARRAY_TYPE" } },
	[SP_V8_INTERPRETER_DATA] = { { "type_InterpreterData__INTERPRETER_DATA_TYPE" } },
	[SP_V8_CODE] = { { "type_Code__CODE_TYPE" } },
	[SP_V8_INSTRUCTION_STREAM] = { { "type_InstructionStream__INSTRUCTION_STREAM_TYPE",
					 "type_Code__CODE_TYPE" } },
	[SP_V8_FUNCTION_SHARED] = { { "class_JSFunction__shared__SharedFunctionInfo" } },
	[SP_V8_SHARED_NAME] = { { SHARED("name_or_scope_info__Object"),
				  SHARED("name_or_scope_info__Tagged_Object_"),
				  SHARED("name_or_scope_info__Tagged_NameOrScopeInfoT_") } },
	[SP_V8_SHARED_SCRIPT] = { { SHARED("script_or_debug_info__HeapObject"),
				    SHARED("script__Tagged_HeapObject_") } },
	[SP_V8_SHARED_FLAGS] = { { SHARED("flags__int") } },
	[SP_V8_SCOPE_FLAGS] = { .values = { 12, 12, 12, 8 } },
	[SP_V8_BYTECODE_POSITIONS] = { .values = { 32, 32, 24, 24 } },
	[SP_V8_BYTECODE_START] = { { "class_BytecodeArray__data__uintptr_t" } },
	[SP_V8_CODE_DATA] = { .values = { 16, 16, 8, 8 } },
	[SP_V8_CODE_POSITIONS] = { .values = { 24, 24, 16, 16 } },
	[SP_V8_CODE_FLAGS] = { { "class_Code__flags__uint32_t" }, { 0, 48 } },
	[SP_V8_CODE_SIZE] = { { "class_Code__instruction_size__int" }, { 0, 56 } },
	[SP_V8_STREAM_START] = { { "class_InstructionStream__instruction_start__uintptr_t",
				   "class_Code__instruction_start__uintptr_t" } },
	[SP_V8_DEOPT_LITERALS] = { { "DeoptimizationDataLiteralArrayIndex" }, { 2, 2 } },
	[SP_V8_DEOPT_SERIAL] = { { "DeoptimizationDataOptimizationIdIndex" }, { 5, 5 } },
	[SP_V8_DEOPT_SHARED] = { { "DeoptimizationDataSharedFunctionInfoIndex",
				   "DeoptimizationDataWrappedSharedFunctionInfoIndex" },
				 { 6, 6 } },
	[SP_V8_DEOPT_INLININGS] = { { "DeoptimizationDataInliningPositionsIndex" }, { 7, 7 } },
	[SP_V8_SCOPE_FIRST_VARIABLE] = { { "scopeinfo_idx_first_vars" } },
	[SP_V8_BASELINE_KIND] = { { "CodeKindBaseline" } },
	[SP_V8_MAGLEV_KIND] = { .values = { NONE, NONE, NONE, 11 } },
};

/* 0 if it is not exported. */
static unsigned exported(const struct object *object, const char *name)
{
	char symbol[128];

	snprintf(symbol, sizeof(symbol), "v8dbg_%s", name);
	return initial_value(object, symbol, 0, sizeof(int));
}

static bool find_constants(const struct object *object, size_t version, sp_u16 *values)
{
	for (size_t i = 0; i < SP_V8_CONSTANTS; i++) {
		const char *const *names = constants[i].names;

		for (size_t j = 0; j < COUNT_OF(constants[i].names) && names[j] && !values[i]; j++)
			values[i] = exported(object, names[j]);
		values[i] = values[i] ?: constants[i].values[version];
		if (!values[i])
			return false;
	}
	return true;
}

/* Only the lines of baseline code need these, so a build may hide them. */
static void copy_bytecode_sizes(const struct object *object, struct sp_v8_layout *layout)
{
	GElf_Sym symbol;
	size_t available, count;
	const uint8_t *sizes = find_symbol(object, BYTECODE_SIZES, &symbol)
				       ? object_bytes_at(object, symbol.st_value, &available)
				       : NULL;

	if (!sizes || symbol.st_size > available || symbol.st_size > sizeof(layout->bytecode_sizes))
		return;
	count = symbol.st_size / SP_V8_OPERAND_SCALES;
	for (size_t scale = 0; scale < SP_V8_OPERAND_SCALES; scale++)
		memcpy(layout->bytecode_sizes[scale], sizes + scale * count, count);
}

static bool recognize(struct recognition *found)
{
	const struct object *object = found->object;
	const unsigned major = initial_value(object, VERSION("major"), 0, sizeof(int));
	const unsigned minor = initial_value(object, VERSION("minor"), 0, sizeof(int));
	struct sp_v8_layout *layout = found->layout;
	size_t version = 0;

	if (major)
		set_release(found, "%u.%u", major, minor);
	while (version < COUNT_OF(versions) &&
	       (versions[version].major != major || versions[version].minor != minor))
		version++;
	if (version == COUNT_OF(versions))
		return refuse(found, UNKNOWN_VERSION ADVICE);
	if (found->machine != SP_UNWIND_X86_64)
		return refuse(found, "only its x86-64 build is supported" ADVICE);
	if (exported(object, "SmiShiftSize") != FULL_POINTER_SMI_SHIFT ||
	    !find_constants(object, version, layout->constants))
		return refuse(found, UNKNOWN_LAYOUT ADVICE);
	copy_bytecode_sizes(object, layout);
	return true;
}

const struct recognizer v8_recognizer = {
	/* The tables in a module may have demangled names. */
	.markers = { "_ZN2v82V810GetVersionEv", "v8::V8::GetVersion()" },
	.layout_size = sizeof(struct sp_v8_layout),
	.recognize = recognize,
};
