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

SOURCE_FLAGS = -std=gnu11 -D_GNU_SOURCE -I. -Ilib $(BLAS_CFLAGS) \
               -DWMLRC_VERSION='"$(VERSION)"' -DWMLRC_PKGLIBDIR='"$(PKGLIBDIR)"'
VISIBILITY := -fvisibility=hidden
COMPILE = $(CC) $(SOURCE_FLAGS) $(WARNINGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS) $(EXTRA_CFLAGS) \
          $(if $(WERROR),-Werror) -fPIC $(VISIBILITY) -fno-math-errno -fopenmp-simd \
          -ffunction-sections -fdata-sections
LINK = $(CC) $(HARDENING) $(CFLAGS) $(LDFLAGS) -Wl,-z,relro,-z,now,--as-needed,--gc-sections

# What the privileged side may link, and what only code that sees pixels may.
CORE_LIBS := -lxxhash -lm
SERVICE_LIBS := -lconfig -lsystemd $(CORE_LIBS)
SANDBOX_LIBS := -lseccomp
VISION_LIBS := $(BLAS_LIBS) -ljpeg -lpng -lexif -lexpat -lv4l2 -lv4lconvert
ALL_LIBS := $(VISION_LIBS) $(SERVICE_LIBS) $(SANDBOX_LIBS) -ljansson

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(wildcard $(1))))
without_main = $(filter-out %/main.o,$(call objects,$(1)))
# A rule's prerequisites for its link line. Archives are searched until no symbol is left open.
INPUTS = $(filter %.o,$^) -Wl,--start-group $(filter %.so %.a,$^) -Wl,--end-group

# An archive for each part of the source. A program takes from them only what it calls.
COMMON := $(BUILD)/obj/common.a
CORE := $(BUILD)/obj/core.a
VISION := $(BUILD)/obj/vision.a
EVAL := $(BUILD)/obj/eval.a
SERVICE := $(BUILD)/obj/service.a
CLI := $(BUILD)/obj/cli.a
# For the tools and the tests.
LIB := $(EVAL) $(VISION) $(COMMON) $(CORE)

.PHONY: all clean
.DELETE_ON_ERROR:
.SECONDARY:
all:

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c $< -o $@

$(COMMON): $(call objects,common/*/*.c)
$(CORE): $(call objects,lib/core/*.c)
$(VISION): $(call objects,lib/vision/*/*.c)
$(EVAL): $(call without_main,eval/*.c eval/*/*.c)
$(SERVICE): $(call without_main,enrolld/*.c enrolld/*/*.c)
# `wmlrc` judges a PAM line's arguments with the module's own parser.
$(CLI): $(call without_main,cli/*.c cli/*/*.c pam_wmlrc/options.c)

%.a:
	rm -f $@
	$(AR) rcs $@ $^

clean:
	rm -rf $(BUILD)

# The other fragments use the names that this one defines.
include mk/programs.mk $(filter-out mk/programs.mk,$(sort $(wildcard mk/*.mk)))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
