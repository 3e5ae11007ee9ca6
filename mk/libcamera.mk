# The helper for cameras behind an image processor. It is built only where GStreamer's headers are.

ifeq ($(shell $(PKG_CONFIG) --atleast-version=1.22 gstreamer-1.0 2>/dev/null && echo found),found)
LIBCAMERA_HELPER := $(BUILD)/wmlrc-libcamera

all: $(LIBCAMERA_HELPER)

$(BUILD)/obj/libcamera/%.o: LIBRARY_FLAGS += \
    $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags gstreamer-1.0)) \
    -DGSTREAMER_PLUGINS='"$(shell $(PKG_CONFIG) --variable=pluginsdir gstreamer-1.0)"'

$(LIBCAMERA_HELPER): $(call objects,libcamera/*.c) $(COMMON)
	$(LINK) $(INPUTS) $(shell $(PKG_CONFIG) --libs gstreamer-1.0) -o $@
endif

# `make check-libcamera` logs in through libcamera's virtual pipeline, in a Debian 13 root.
.PHONY: check-libcamera

$(BUILD)/tests/system/libcamera/logins: $(BUILD)/obj/tests/system/libcamera/logins.o \
    $(call objects,tests/support/fake/*.c) $(TEST_SUPPORT) $(LIB)
	@mkdir -p $(@D)
	$(LINK) $(INPUTS) $(ALL_LIBS) $(TEST_LIBS) -o $@

check-libcamera:
	@SUITE=trixie tests/system/libcamera/check $(CHECK_INPUTS)
