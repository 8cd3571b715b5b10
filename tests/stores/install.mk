# Installs each program that tests/stores runs into a folder of its own under .stores.
# A rule's target is named after the version, so a new version is installed afresh.

RUNTIMES := .stores/runtimes/node-24-python-3.12
STORES := \
	.stores/openclaw/2026.9.6 \
	.stores/hermes/0.19.0 \
	.stores/qwen-code/0.24.4 \
	.stores/serena/2.1.0 \
	.stores/basic-memory/0.24.1 \
	.stores/mem0/2.2.1-cli-0.2.13 \
	.stores/claude-mem/13.25.3 \
	.stores/bun/1.5.0

TOOLS := $(CURDIR)/.stores/runtimes/bin
from-conda = rm -rf $(@D) && \
	micromamba create -q -y -p $(CURDIR)/$(@D) --override-channels -c conda-forge $(1) && touch $@
from-npm = rm -rf $(@D) && mkdir -p $(@D) && PATH="$(TOOLS):$$PATH" \
	npm install --prefix $(@D) --ignore-scripts --no-audit --no-fund --loglevel error $(1) && touch $@
from-pypi = rm -rf $(@D) && $(TOOLS)/uv venv -q --no-project --python $(TOOLS)/python $(@D) && \
	$(TOOLS)/uv pip install -q --system-certs --python $(@D) $(1) && touch $@

$(STORES): | $(RUNTIMES)

$(RUNTIMES):
	$(call from-conda,nodejs=24 python=3.12 uv=0.12)

.stores/openclaw/%:
	$(call from-npm,openclaw@$*)

.stores/hermes/%:
	$(call from-pypi,hermes-agent==$*)

.stores/qwen-code/%:
	$(call from-npm,@qwen-code/qwen-code@$*)

.stores/serena/%:
	$(call from-pypi,serena-agent==$*)

# Basic Memory depends on a pre-release.
.stores/basic-memory/%:
	$(call from-pypi,--prerelease allow basic-memory==$*)

.stores/mem0/%:
	$(call from-pypi,mem0ai==$(subst -cli-, mem0-cli==,$*))

.stores/claude-mem/%:
	$(call from-npm,claude-mem@$*)

# claude-mem runs on Bun. conda-forge's build of that cannot load SQLite.
BUN = @oven/bun-linux-$(subst x86_64,x64,$(shell uname -m))
.stores/bun/%:
	$(call from-npm,$(BUN)@$* && ln -s node_modules/$(BUN)/bin $(@D)/bin)
