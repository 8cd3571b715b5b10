# Other systems, Pythons and versions. These need Linux and micromamba, and install in .platforms/.
OLDEST_PYTHON := 3.11.4
NEWEST_PYTHON := 3.15

CONDA := micromamba create -q -y -c conda-forge --override-channels
UV := .platforms/tools/bin/uv
PYTEST := -m pytest -q -p no:cacheprovider -o tmp_path_retention_policy=failed --hypothesis-profile few
TIME_LIMIT := timeout --kill-after=10 40m

.PHONY: test-windows test-oldest test-newest check-wheels check-workflows

# Needs wine, binutils, unshare and ip too. Every file is opened through Wine's one server, so this
# takes five times as long as on Linux, and more than four processes do not help.
test-windows: TIME_LIMIT := timeout --kill-after=10 55m
test-windows: .platforms/windows/ready
	$(TIME_LIMIT) tests/wine/python $(PYTEST) -n auto --maxprocesses 4 -rfEs $(ARGS)

test-oldest test-newest: test-%: .platforms/%/ready
	$(TIME_LIMIT) .platforms/$*/bin/python $(PYTEST) -n auto $(ARGS)

check-wheels: .platforms/tools/ready
	UV=$(UV) $(TIME_LIMIT) scripts/check-wheels $(NEWEST_PYTHON)

check-workflows: .platforms/tools/ready
	.platforms/tools/bin/actionlint -shellcheck .platforms/tools/bin/shellcheck .github/workflows/*.yml

.platforms/tools/ready:
	rm -rf $(@D)
	$(CONDA) -p $(CURDIR)/$(@D) actionlint shellcheck uv
	touch $@

.platforms/windows/ready: pyproject.toml tests/wine/install | .platforms/tools/ready
	rm -rf $(@D)
	UV=$(UV) tests/wine/install $(CURDIR)/$(@D)
	touch $@

# The lowest versions hold even where a tool of the tests asks for a higher one.
.platforms/oldest/ready: pyproject.toml tests/platforms.mk | .platforms/tools/ready
	rm -rf $(@D)
	$(CONDA) -p $(CURDIR)/$(@D) python=$(OLDEST_PYTHON)
	$(UV) pip compile -q -p $(@D) --resolution lowest-direct --only-binary :all: $< >$(@D)/lowest.txt
	$(UV) pip install -q -p $(@D) --overrides $(@D)/lowest.txt -e '.[dev]'
	touch $@

# Rust builds orjson where that has no wheel for this Python yet.
.platforms/newest/ready: pyproject.toml tests/platforms.mk | .platforms/tools/ready
	rm -rf $(@D)
	$(CONDA) -p $(CURDIR)/$(@D) python=$(NEWEST_PYTHON) rust
	PATH="$(CURDIR)/$(@D)/bin:$$PATH" $(UV) pip install -q -p $(@D) -e '.[dev]'
	touch $@
