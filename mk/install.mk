# `make install`, `uninstall` and `purge`. docs/install.md is the manual.

BINDIR ?= $(PREFIX)/bin
SBINDIR ?= $(PREFIX)/sbin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
DOCDIR ?= $(DATADIR)/doc/wmlrc
NOTICEDIR ?= $(DOCDIR)/notices
ZSHDIR ?= $(DATADIR)/zsh/site-functions

# libpam and systemd look in places of their own, whatever PREFIX is.
PAMDIR ?= $(abspath $(dir $(filter /%,$(shell $(CC) -print-file-name=security/pam_unix.so))))
# Empty on systems without pam-auth-update.
PAMCONFIGDIR ?= $(wildcard /usr/share/pam-configs)
SYSTEMDLIBDIR ?= $(if $(filter /usr /usr/,$(PREFIX)),/usr,/usr/local)/lib
UNITDIR ?= $(SYSTEMDLIBDIR)/systemd/system
SETTINGS := /etc/wmlrc/wmlrc.conf

.PHONY: install uninstall purge FORCE

# This file changes only when a value does, and then whatever holds the old one is rebuilt.
BUILT_IN := VERSION PKGLIBDIR CASCADEDIR LIBDIR INCLUDEDIR
SUBSTITUTIONS := $(BUILD)/substitutions.sed
print_substitutions = printf '%s\n' $(foreach name,$(BUILT_IN),'s|@$(name)@|$($(name))|g')
$(SUBSTITUTIONS): FORCE
	@mkdir -p $(@D)
	@$(print_substitutions) | cmp -s - $@ || { rm -f $@ && $(print_substitutions) >$@; }

$(call objects,$(shell grep -rlE 'WMLRC_(VERSION|PKGLIBDIR)|CASCADE_' --include='*.c' $(SOURCE_FOLDERS))): \
    $(SUBSTITUTIONS)

all: $(BUILD)/enrolld.service $(BUILD)/wmlrc.pc

$(BUILD)/enrolld.service: conf/enrolld.service.in
$(BUILD)/wmlrc.pc: lib/api/wmlrc.pc.in
$(BUILD)/enrolld.service $(BUILD)/wmlrc.pc: $(SUBSTITUTIONS)
	rm -f $@
	sed -f $(SUBSTITUTIONS) $(filter %.in,$^) >$@

# What goes where. `install` and `uninstall` each give their own meaning to put and link.
define LAYOUT
$(call put_all,755,$(PRIVATE_PROGRAMS) $(SHARED_CORE) $(PLUGINS) $(helper),$(PKGLIBDIR))
$(call put_all,644,$(weights),$(PKGLIBDIR))
$(call link,$(PKGLIBDIR)/wmlrc,$(BINDIR)/wmlrc)
$(call link,$(PKGLIBDIR)/enrolld,$(SBINDIR)/enrolld)
$(call put_all,755,$(BUILD)/pam_wmlrc.so,$(or $(PAMDIR),$(error set PAMDIR to pam_unix.so's folder)))
$(if $(PAMCONFIGDIR),$(call put,644,conf/pam-config,$(PAMCONFIGDIR)/wmlrc))
$(call put_all,644,conf/enrolld.socket $(BUILD)/enrolld.service,$(UNITDIR))
$(call put,644,conf/sysusers.conf,$(SYSTEMDLIBDIR)/sysusers.d/wmlrc.conf)
$(call put,644,conf/tmpfiles.conf,$(SYSTEMDLIBDIR)/tmpfiles.d/wmlrc.conf)
$(call put_all,755,$(BUILD)/$(LIBRARY),$(LIBDIR))
$(call link,$(LIBDIR)/$(LIBRARY),$(LIBDIR)/$(SONAME))
$(call link,$(LIBDIR)/$(LIBRARY),$(LIBDIR)/libwmlrc.so)
$(call put_all,644,lib/wmlrc.h,$(INCLUDEDIR))
$(call put_all,644,$(BUILD)/wmlrc.pc,$(LIBDIR)/pkgconfig)
$(foreach section,1 3 5 8,$(call put_all,644,$(wildcard man/*.$(section)),$(DATADIR)/man/man$(section)))
$(call put,644,conf/completions/wmlrc.bash,$(DATADIR)/bash-completion/completions/wmlrc)
$(call put,644,conf/completions/_wmlrc,$(ZSHDIR)/_wmlrc)
$(call put_all,644,$(wildcard README.md CHANGELOG.md docs/*.md),$(DOCDIR))
$(call put_all,644,LICENSE $(wildcard notices/*),$(NOTICEDIR))
endef

define newline


endef
put_all = $(foreach file,$(2),$(call put,$(1),$(file),$(3)/$(notdir $(file)))$(newline))

# A machine that is not running systemd may still have it, as an image being prepared does.
has = command -v $(1) >/dev/null
systemd_runs := [ -d /run/systemd/system ]

install: put = install -D -m $(1) $(2) '$(DESTDIR)$(3)'
install: link = install -d '$(DESTDIR)$(dir $(2))' && ln -sfr '$(DESTDIR)$(1)' '$(DESTDIR)$(2)'
# The shell looks, because make may have read the folder before the weights were in it.
install: weights = $(shell ls $(WEIGHTS) 2>/dev/null)
install: helper = $(LIBCAMERA_HELPER)
install: all
	$(LAYOUT)
	[ -e '$(DESTDIR)$(SETTINGS)' ] || $(call put,644,conf/wmlrc.conf,$(SETTINGS))
ifeq ($(DESTDIR),)
	ldconfig
	if $(call has,systemd-sysusers); then systemd-sysusers wmlrc.conf; \
	else id wmlrc >/dev/null 2>&1 || useradd -rU -d /nonexistent -s /usr/sbin/nologin wmlrc; fi
	if $(call has,systemctl); then systemctl enable enrolld.socket; fi
	if $(systemd_runs); then systemd-tmpfiles --create wmlrc.conf && systemctl daemon-reload && \
	    systemctl restart enrolld.socket; \
	else echo 'systemd is not running: start $(SBINDIR)/enrolld as root, now and at boot.'; fi
	@echo "Installed. Next: 'sudo wmlrc add', then 'sudo wmlrc enable sudo'."
endif

# Status 3 means that a PAM stack would refuse the password without the module.
uninstall: put = rm -f '$(DESTDIR)$(3)'
uninstall: link = rm -f '$(DESTDIR)$(2)'
uninstall: weights = $(WEIGHTS)
uninstall: helper = wmlrc-libcamera
uninstall:
ifeq ($(DESTDIR),)
	@[ -e '$(PKGLIBDIR)/wmlrc' ] || [ ! -e '$(PAMDIR)/pam_wmlrc.so' ] || \
	    { echo 'wmlrc is not installed under $(PREFIX); give the same PREFIX as before.' >&2; exit 1; }
	[ ! -e '$(PKGLIBDIR)/wmlrc' ] || '$(PKGLIBDIR)/wmlrc' disable --all || [ $$? != 3 ]
	-[ ! -e '$(UNITDIR)/enrolld.socket' ] || ! $(call has,systemctl) || \
	    systemctl disable $$($(systemd_runs) && echo --now) enrolld.socket
endif
	$(LAYOUT)
	rmdir $(foreach folder,$(PKGLIBDIR) $(NOTICEDIR) $(DOCDIR),'$(DESTDIR)$(folder)') \
	    2>/dev/null || true
ifeq ($(DESTDIR),)
	ldconfig
	if $(systemd_runs); then systemctl daemon-reload; fi
endif

purge: uninstall
	rm -rf '$(DESTDIR)/var/lib/wmlrc' '$(DESTDIR)$(dir $(SETTINGS))'
