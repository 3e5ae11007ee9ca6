# The release tarball, and the packages that packaging/ makes from it.

RELEASE := wmlrc-$(VERSION)
TARBALL := $(BUILD)/$(RELEASE).tar.gz
RELEASED_FILES := .ci .clang-format .clang-tidy LICENSE Makefile bootstrap $(wildcard *.md) conf docs \
                  man mk notices packaging tables $(SOURCE_FOLDERS)

.PHONY: dist all-networks deb rpm arch

dist:
	mkdir -p $(BUILD)
	tar -czf $(TARBALL) --sort=name --owner=0 --group=0 --numeric-owner --mode=u+w,go=rX \
	    --transform='s|^|$(RELEASE)/|S' $(RELEASED_FILES)
	@ls $(TARBALL)

# A build may go without networks, but a package may not.
all-networks: networks
	@ls $(WEIGHTS) >/dev/null 2>&1 || \
	    { echo 'The package must carry every network; see above for the missing ones.' >&2; exit 1; }

# Each packaging tool starts a make of its own, which is told only where the networks are.
PACKAGER = env -u MAKEFLAGS -u MAKELEVEL -u DESTDIR NETWORKS='$(abspath $(NETWORKS))' \
           NETWORKS_URL='$(NETWORKS_URL)'

# A package that is built here is maintained by whoever builds it. The defaults are those of dch.
deb: export DEBFULLNAME ?= $(shell id -un)
deb: export DEBEMAIL ?= $(shell id -un)@$(shell uname -n)
deb: dist
	rm -rf $(BUILD)/deb
	mkdir $(BUILD)/deb
	tar -xf $(TARBALL) -C $(BUILD)/deb
	cd $(BUILD)/deb/$(RELEASE) && mv packaging/debian . && \
	    perl -pi -e 's/The wmlrc authors <>/$$ENV{DEBFULLNAME} <$$ENV{DEBEMAIL}>/' debian/control \
	    debian/changelog && $(PACKAGER) dpkg-buildpackage --build=binary --no-sign \
	    $(if $(LIBCAMERA_HELPER),,--build-profiles=pkg.wmlrc.nolibcamera)
	rm -rf $(BUILD)/deb/$(RELEASE)
	@ls $(BUILD)/deb/*.deb

rpm: dist
	rm -rf $(BUILD)/rpm
	$(PACKAGER) rpmbuild -bb $(RPMFLAGS) --define '_topdir $(abspath $(BUILD))/rpm' \
	    --define '_sourcedir $(abspath $(BUILD))' --define '_rpmdir %{_topdir}' \
	    --define '_rpmfilename %%{NVRA}.rpm' packaging/rpm/wmlrc.spec
	@ls $(BUILD)/rpm/*.rpm

arch: dist
	rm -rf $(BUILD)/arch
	cp -r packaging/arch $(BUILD)/arch
	cp $(TARBALL) $(BUILD)/arch
	cd $(BUILD)/arch && $(PACKAGER) PKGDEST=. makepkg --clean $(MAKEPKGFLAGS)
	@ls $(BUILD)/arch/*.pkg.tar*
