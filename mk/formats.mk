# The plugin that reads WebP, HEIC, AVIF, TIFF and BMP. Nothing else links their libraries, so that a
# login does not load them.

FORMATS_LIBS := $(call use,libheif libwebp libwebpdemux libtiff-4)
HEADERS += stb/stb_image.h
PLUGINS := $(BUILD)/wmlrc-formats.so

all: $(PLUGINS)

$(PLUGINS): $(call objects,lib/vision/image/formats/*.c) $(VISION) $(COMMON)
	$(LINK) -shared -Wl,-z,defs $(INPUTS) $(FORMATS_LIBS) $(VISION_LIBS) -o $@
