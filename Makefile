# `make` builds everything into build/, where it runs in place. CONTRIBUTING.md lists the targets.

VERSION := 0.1.0
BUILD ?= build
PREFIX ?= /usr/local
# The programs find the worker and the networks beside themselves, so all are installed here.
PKGLIBDIR ?= $(PREFIX)/lib/wmlrc
FACES ?= $(wildcard ../shared/faces)

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wvla -Wstrict-prototypes \
            -Wmissing-prototypes
HARDENING := -fstack-protector-strong -fstack-clash-protection \
             $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all,-D_FORTIFY_SOURCE=2)

# Debian's alternatives prefer the threaded OpenBLAS; the RUNPATH keeps us on the serial one.
MULTIARCH := $(shell $(CC) -print-multiarch)
BLAS_CFLAGS ?= -isystem /usr/include/$(MULTIARCH)/openblas-serial
BLAS_LIBS ?= -L/usr/lib/$(MULTIARCH)/openblas-serial \
             -Wl,-rpath,/usr/lib/$(MULTIARCH)/openblas-serial -lopenblas

SOURCE_FLAGS = -std=gnu11 -D_GNU_SOURCE -Ilib -I. $(BLAS_CFLAGS) \
               -DWMLRC_VERSION='"$(VERSION)"' -DWMLRC_PKGLIBDIR='"$(PKGLIBDIR)"'
COMPILE = $(CC) $(SOURCE_FLAGS) $(WARNINGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS) $(EXTRA_CFLAGS) \
          $(if $(WERROR),-Werror) -fPIC -fvisibility=hidden -fno-math-errno -fopenmp-simd \
          -ffunction-sections -fdata-sections
LINK = $(CC) $(HARDENING) $(CFLAGS) $(LDFLAGS) -Wl,-z,relro,-z,now,--as-needed,--gc-sections

# What the privileged side may link, and what only code that sees pixels may.
SERVICE_LIBS := -lconfig -lsystemd -lxxhash -lm
VISION_LIBS := $(BLAS_LIBS) -ljpeg -lpng -lexif -lexpat -lv4l2 -lv4lconvert
ALL_LIBS := $(VISION_LIBS) $(SERVICE_LIBS) -ljansson -lseccomp

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(wildcard $(1))))
LIB := $(BUILD)/obj/lib.a
SERVICE_OBJECTS := $(filter-out %/main.o,$(call objects,enrolld/*.c enrolld/worker/protocol.c))

.PHONY: all clean
.DELETE_ON_ERROR:
.SECONDARY:
all:

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

$(LIB): $(call objects,lib/*/*.c)
	rm -f $@
	$(AR) rcs $@ $^

clean:
	rm -rf $(BUILD)

include $(sort $(wildcard mk/*.mk))
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
