# libwmlrc.so, the matcher for other programs. ABI changes when a caller would have to be rebuilt.

ABI := 0
SONAME := libwmlrc.so.$(ABI)
LIBRARY := libwmlrc.so.$(VERSION)

# The example includes <wmlrc.h> as any other program would.
SOURCE_FLAGS += -Ilib/api

all: $(BUILD)/libwmlrc.so

$(BUILD)/$(LIBRARY): $(call objects,lib/api/*.c) $(LIB) lib/api/exports.map
	$(LINK) -shared -Wl,-z,defs,-soname,$(SONAME),--version-script=lib/api/exports.map \
	    $(filter-out %.map,$^) $(VISION_LIBS) -lxxhash -lm -o $@

$(BUILD)/libwmlrc.so: $(BUILD)/$(LIBRARY)
	ln -sf $(LIBRARY) $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

# Its test goes through the shared library, so that it meets what callers meet.
$(BUILD)/tests/test_library: $(BUILD)/obj/tests/test_library.o $(TEST_SUPPORT) $(BUILD)/libwmlrc.so
	@mkdir -p $(@D)
	$(LINK) $^ $(LIB) '-Wl,-rpath,$$ORIGIN/..' $(ALL_LIBS) -lcmocka -o $@
