# The networks' weights, imported from the makers' files that tools/import/networks.list pins.
# With NETWORKS empty, those are downloaded into $(BUILD)/networks.

NETWORKS ?= $(wildcard ../shared/networks)
NETWORKS_URL ?= https://raw.githubusercontent.com
WEIGHTS := $(patsubst %,$(BUILD)/%.weights,detector recogniser photo-near photo-far)
IMPORTER := $(BUILD)/tools/import

.PHONY: networks
all: networks

$(IMPORTER): $(call objects,tools/import/*.c) $(LIB)
	@mkdir -p $(@D)
	$(LINK) $(INPUTS) $(CORE_LIBS) -o $@

networks: $(IMPORTER)
	@tools/import/networks.sh $(IMPORTER) '$(BUILD)' '$(NETWORKS_URL)' '$(NETWORKS)'

$(WEIGHTS): networks ;

# Where the makers' files are after `make`, for tests and packaging.
export WMLRC_NETWORKS := $(or $(NETWORKS),$(BUILD)/networks)
