# The goals that take labeltest out of its checkout.
.PHONY: install uninstall dist deb

# Only some shells expand the tilde in PREFIX=~/.local.
TO = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))
NAMES := $(notdir $(PROGRAMS))
PAGES := $(wildcard man/*.[157])
PUBLIC_HEADERS := $(filter libstat/%,$(HEADERS))
DOCUMENTS = README.md CHANGELOG.md $(shell find examples -name out -prune -o -type f -print)

# Places under the prefix. libstat is too common a name for the system's own folders.
COMPLETION_DIR := share/bash-completion/completions
INCLUDE_DIR := include/labeltest
LIBRARY_DIR := lib/labeltest
DOCUMENT_DIR := share/doc/labeltest
PKG_CONFIG_FILE := lib/pkgconfig/labeltest.pc
page_at = share/man/man$(subst .,,$(suffix $1))/$(notdir $1)
INSTALLED = $(NAMES:%=bin/%) $(foreach page,$(PAGES),$(call page_at,$(page))) \
	$(addprefix $(COMPLETION_DIR)/,labeltest $(NAMES)) $(PUBLIC_HEADERS:%=$(INCLUDE_DIR)/%) \
	$(LIBRARY_DIR)/libstat.a $(PKG_CONFIG_FILE) $(DOCUMENTS:%=$(DOCUMENT_DIR)/%)

# $(call copy,FILE,PLACE) and $(call fill_in,TEMPLATE,PLACE)
copy = install -D -m $$([ -x $1 ] && echo 755 || echo 644) $1 "$(TO)/$2"
fill_in = $(call copy,$1,$2) && sed -i 's/@VERSION@/$(VERSION)/; s/@PROGRAMS@/$(NAMES)/' "$(TO)/$2"

install: all
	@mkdir -p "$(TO)" && [ -w "$(TO)" ] || \
		{ echo 'Cannot write to $(TO): use sudo, or give PREFIX=$$HOME/.local' >&2; exit 1; }
	@install -D -t "$(TO)/bin" $(PROGRAMS)
	@set -e; $(foreach page,$(PAGES),$(call copy,$(page),$(call page_at,$(page)));)
	@$(call fill_in,cmd/package/completion.bash,$(COMPLETION_DIR)/labeltest)
	@set -e; $(foreach name,$(NAMES),ln -sf labeltest "$(TO)/$(COMPLETION_DIR)/$(name)";)
	@set -e; $(foreach header,$(PUBLIC_HEADERS),$(call copy,$(header),$(INCLUDE_DIR)/$(header));)
	@$(call copy,$(BUILD)/libstat.a,$(LIBRARY_DIR)/libstat.a)
	@$(call fill_in,cmd/package/labeltest.pc.in,$(PKG_CONFIG_FILE))
	@set -e; $(foreach document,$(DOCUMENTS),$(call copy,$(document),$(DOCUMENT_DIR)/$(document));)
	@echo "Installed in $(TO). To begin: man 7 labeltest"

uninstall:
	@[ -e "$(TO)/$(PKG_CONFIG_FILE)" ] || echo "It is not installed in $(TO); give the PREFIX of make install." >&2
	@rm -f $(foreach file,$(INSTALLED),"$(TO)/$(file)")
	@for folder in $(INCLUDE_DIR) $(LIBRARY_DIR) $(DOCUMENT_DIR); do \
		[ ! -d "$(TO)/$$folder" ] || find "$(TO)/$$folder" -type d -empty -delete; \
	done

dist:
	@[ -e .git ] || { echo "make dist packs the last commit, so run it in a git clone." >&2; exit 1; }
	@git diff --quiet HEAD || echo "Changes that are not committed are left out." >&2
	@mkdir -p $(BUILD)
	git -c tar.umask=022 archive --prefix=labeltest-$(VERSION)/ -o $(BUILD)/labeltest-$(VERSION).tar.gz HEAD

MAINTAINER ?= The labeltest project
deb: all
	@command -v dpkg-shlibdeps >/dev/null || { echo "dpkg-dev is missing: run 'make setup deb'." >&2; exit 1; }
	@rm -rf $(BUILD)/deb
	@$(MAKE) --no-print-directory -o all install DESTDIR=$(BUILD)/deb/debian/labeltest PREFIX=/usr >/dev/null
	@cmd/package/deb.sh $(BUILD)/deb $(VERSION) "$(MAINTAINER)"
