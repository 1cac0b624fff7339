# Builds threads.c with the translated script.c, in the current folder:
#   make -f threads.mk CPUS=2 CFLAGS=-O2 threads
here := $(dir $(lastword $(MAKEFILE_LIST)))
top := $(here)../..
kernel := $(top)/runtime/kernel

compile = $(CC) $(CFLAGS) -pthread -ffunction-sections -fdata-sections -fno-strict-aliasing \
	-I$(top) -I$(top)/runtime/include
units = $(here)threads.c $(here)threads_calls.c $(patsubst %,$(kernel)/%.c,heap locks memory \
	snapshot providers/calls providers/pending_calls)

.PHONY: threads
threads: script.c core.o kernel-$(CPUS).o
	$(compile) -Wl,--gc-sections -o $@ $^

core.o: $(wildcard $(top)/runtime/core/*.c)
	$(compile) -r -o $@ $^

kernel-$(CPUS).o: $(units) | headers
	$(compile) -r -o $@ -Iheaders -D_GNU_SOURCE -DCPUS=$(CPUS) -include $(here)threads_kernel.h $^

# They are empty, as threads_kernel.h stands in for them all.
headers:
	sed -En 's,^#include <((linux|trace)/.*)>,$@/\1,p' $(units) $(kernel)/*.h $(kernel)/arch/event.h \
		$(kernel)/providers/*.h | sort -u | xargs -n 1 install -D -m 644 /dev/null
