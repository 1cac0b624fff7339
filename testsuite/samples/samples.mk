# Builds the programs that the tests trace, in the current folder, which cases know as $SAMPLES.
#
# NAME.c, NAME.cc or NAME.S becomes the program NAME, and libNAME.c the library libNAME.so, with no
# line here. For more, put lines like these in any AREA.mk in this folder:
#
#   chain: libchain.so                       link against a sample library
#   chain: FLAGS = -O0 -pthread              further flags, which override the defaults
#   $(call variant,chain-32,chain.c,-m32)    the same source again, under another name
#   SAMPLES += stripped                      anything else, with a rule of its own

SOURCE_DIR := $(dir $(lastword $(MAKEFILE_LIST)))
$(foreach suffix,c cc S h go,$(eval vpath %.$(suffix) $(SOURCE_DIR)))
MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

NAMES := $(basename $(notdir $(wildcard $(addprefix $(SOURCE_DIR)*.,c cc S))))
SAMPLES := $(filter-out lib%,$(NAMES)) $(addsuffix .so,$(filter lib%,$(NAMES)))
HEADERS := $(wildcard $(SOURCE_DIR)*.h)

# As distributions build: optimised, and without frame pointers.
DEFAULT_FLAGS = -O2 -g -fomit-frame-pointer -Wall -Wextra -D_GNU_SOURCE -pthread
BUILD = $(if $(filter %.cc,$^),$(CXX),$(CC)) $(DEFAULT_FLAGS) \
	$(if $(filter %.so,$@),-shared -fPIC -Xlinker -soname=$(@F)) \
	-o $@ $(filter %.c %.cc %.S %.o %.so,$^) $(if $(filter %.so,$^),'-Wl$(comma)-rpath=$$ORIGIN') \
	$(FLAGS) -Wl,--as-needed -ldl -lrt -lutil
comma := ,

define variant_rule
SAMPLES += $1
$1: private FLAGS = $3
$1: $2 $$(HEADERS) ; $$(BUILD)
endef
variant = $(eval $(call variant_rule,$(strip $1),$2,$3))

# A library does not inherit the flags of the program that needs it.
%.so: FLAGS =
%.so: %.c $(HEADERS) ; $(BUILD)
%.so: %.cc $(HEADERS) ; $(BUILD)
%.so: %.S $(HEADERS) ; $(BUILD)
%: %.c $(HEADERS) ; $(BUILD)
%: %.cc $(HEADERS) ; $(BUILD)
%: %.S $(HEADERS) ; $(BUILD)

include $(filter-out %/samples.mk,$(wildcard $(SOURCE_DIR)*.mk))

.PHONY: all
all: $(SAMPLES)
