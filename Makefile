# `make` builds everything into build/, where it runs in place. CONTRIBUTING.md lists the targets.

VERSION := 0.2.0
BUILD ?= build
PREFIX ?= /usr/local
# The programs find the worker and the networks beside themselves, so all are installed here.
PKGLIBDIR ?= $(PREFIX)/lib/wmlrc
FACES ?= $(wildcard ../shared/faces)

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wvla -Wstrict-prototypes \
            -Wmissing-prototypes
# A distribution's own flags may choose another level.
FORTIFY := $(if $(findstring _FORTIFY_SOURCE,$(CPPFLAGS) $(CFLAGS)),,-D_FORTIFY_SOURCE=2)
HARDENING := -fstack-protector-strong -fstack-clash-protection \
             $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all,$(FORTIFY))

# Where OpenCV installs the cascades that the pixel matcher reads.
CASCADEDIR ?= /usr/share/opencv4/lbpcascades

SOURCE_FOLDERS := bench cli common enrolld eval examples lib libcamera pam_wmlrc tests tools
SOURCE_FLAGS = -std=gnu11 -D_GNU_SOURCE -I. -Ilib $(LIBRARY_FLAGS) -DWMLRC_VERSION='"$(VERSION)"' \
               -DWMLRC_PKGLIBDIR='"$(PKGLIBDIR)"' -DWMLRC_CASCADEDIR='"$(CASCADEDIR)"'
VISIBILITY := -fvisibility=hidden
# Some distributions ask for link-time optimisation, which loses the tables that EMBED assembles.
COMPILE = $(CC) $(SOURCE_FLAGS) $(WARNINGS) $(HARDENING) $(CPPFLAGS) $(CFLAGS) $(EXTRA_CFLAGS) \
          $(if $(WERROR),-Werror) -fPIC $(VISIBILITY) -fno-math-errno -fopenmp-simd \
          -ffunction-sections -fdata-sections -fno-lto
LINK = $(CC) $(HARDENING) $(CFLAGS) $(LDFLAGS) -Wl,-z,relro,-z,now,--as-needed,--gc-sections

# $(call use,NAMES) gives the link flags of libraries, by their pkg-config names, and makes the build
# require them. Assign it with :=.
PKG_CONFIG ?= pkg-config
LIBRARIES :=
use = $(eval LIBRARIES += $(1))$(shell $(PKG_CONFIG) --libs $(1) 2>/dev/null)
# Fedora's packages reach OpenBLAS through FlexiBLAS.
BLAS ?= $(shell $(PKG_CONFIG) --exists flexiblas 2>/dev/null && echo flexiblas || echo openblas)
# For libraries that pkg-config cannot find everywhere. Debian 13's pam.pc needs an unrelated package.
HEADERS := security/pam_modules.h
PAM_LIBS := -lpam

# What the privileged side may link, and what only code that sees pixels may.
CORE_LIBS := $(call use,libxxhash) -lm
SERVICE_LIBS := $(call use,libconfig libsystemd) $(CORE_LIBS)
SANDBOX_LIBS := $(call use,libseccomp)
JSON_LIBS := $(call use,jansson)
VISION_LIBS := $(call use,libjpeg libpng libexif expat libv4l2 libv4lconvert)
ALL_LIBS := $(VISION_LIBS) $(SERVICE_LIBS) $(SANDBOX_LIBS) $(JSON_LIBS) $(call use,$(BLAS))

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

.PHONY: all clean libraries
.DELETE_ON_ERROR:
.SECONDARY:
all:

# $(call require,LIBRARIES,HEADERS,TARGET) is a recipe that fails, naming each one that is missing.
require = missing=$$(for name in $(1); do $(PKG_CONFIG) --exists $$name || printf ' %s' $$name; done; \
    for name in $(2); do $(CC) $(CPPFLAGS) -E -include $$name - </dev/null >/dev/null 2>&1 || \
    printf ' %s' $$name; done); [ -z "$$missing" ] || { echo "These libraries are missing:$$missing." \
    "'./bootstrap $(3)' installs them, or lists their packages." >&2; exit 1; }

libraries:
	@$(call require,$(sort $(LIBRARIES)),$(HEADERS),all)

$(BUILD)/obj/%.o: %.c | libraries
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
# As system headers, so that the project's warnings do not apply to them.
LIBRARY_FLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES) 2>/dev/null))
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
