# The programs and the libraries. Each link line is a promise: the service, the core and the
# administrator's tool cannot call an image decoder or a BLAS, and the module only libc and libpam.

# ABI changes when a caller of libwmlrc.so would have to be rebuilt.
ABI := 0
SONAME := libwmlrc.so.$(ABI)
LIBRARY := libwmlrc.so.$(VERSION)

# These are installed together, and find each other beside themselves.
PRIVATE_PROGRAMS := $(addprefix $(BUILD)/,wmlrc enrolld wmlrc-worker wmlrc-eval)
SHARED_CORE := $(BUILD)/libwmlrc-core.so
BESIDE := '-Wl,-rpath,$$ORIGIN'

all: $(PRIVATE_PROGRAMS) $(BUILD)/pam_wmlrc.so $(BUILD)/libwmlrc.so

$(BUILD)/obj/lib/core/%.o: VISIBILITY := -fno-semantic-interposition

$(SHARED_CORE): $(call objects,lib/core/*.c) $(COMMON)
	$(LINK) -shared -Wl,-z,defs,-Bsymbolic-functions,-soname,$(@F) $^ $(CORE_LIBS) -o $@

$(BUILD)/enrolld: $(BUILD)/obj/enrolld/main.o $(SERVICE) $(COMMON) $(SHARED_CORE)
	$(LINK) $(INPUTS) $(BESIDE) $(SERVICE_LIBS) -o $@

$(BUILD)/wmlrc: $(BUILD)/obj/cli/main.o $(CLI) $(COMMON) $(SHARED_CORE)
	$(LINK) $(INPUTS) $(BESIDE) $(SERVICE_LIBS) $(JSON_LIBS) -o $@

$(BUILD)/wmlrc-eval: $(BUILD)/obj/eval/main.o $(EVAL) $(VISION) $(COMMON) $(SHARED_CORE)
	$(LINK) $(INPUTS) $(BESIDE) $(ALL_LIBS) -o $@

$(BUILD)/wmlrc-worker: $(call objects,enrolld/worker/*.c) $(VISION) $(CORE) $(COMMON)
	$(LINK) $(INPUTS) $(VISION_LIBS) $(SANDBOX_LIBS) $(CORE_LIBS) -o $@

$(BUILD)/pam_wmlrc.so: $(call objects,pam_wmlrc/*.c) $(COMMON) $(CORE) pam_wmlrc/exports.map
	$(LINK) -shared -Wl,-z,defs,--version-script=pam_wmlrc/exports.map $(INPUTS) $(PAM_LIBS) -o $@

# It has the core's own objects inside, hidden. Loaded as a library, the core's plain names could be
# taken over by a calling program's functions of the same name.
$(BUILD)/$(LIBRARY): $(call objects,lib/api/*.c) $(VISION) $(COMMON) $(CORE) lib/api/exports.map
	$(LINK) -shared -Wl,-z,defs,-soname,$(SONAME),--version-script=lib/api/exports.map \
	    $(INPUTS) $(VISION_LIBS) $(SERVICE_LIBS) -o $@

$(BUILD)/libwmlrc.so: $(BUILD)/$(LIBRARY)
	ln -sf $(LIBRARY) $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@
