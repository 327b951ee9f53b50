REDIS_VERSION := 8.8.0
LINT_VERSION := 2.12.2
TOOLS := $(CURDIR)/.tools
export PATH := $(TOOLS)/redis/bin:$(TOOLS)/lint/bin:$(PATH)

# The nested modules hold the tests that need third-party clients, so importers never inherit those.
MODULES := $(patsubst %/go.mod,%,$(shell find . -name go.mod -not -path './.tools/*' -not -path '*/node_modules/*' | sort))
EACH_MODULE = set -e; for module in $(MODULES); do (cd $$module && $(1)); done

# The race detector needs cgo, and so a C compiler.
RACE := $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)

.PHONY: test lint tools bench

test: lint
	@$(call EACH_MODULE,go test $(RACE) -timeout 30m ./...)
	@redis-server --version 2>/dev/null | grep -q 'v=$(REDIS_VERSION) ' || \
		echo "No redis-server $(REDIS_VERSION): the real-Redis half of the tests was skipped."
	@command -v node >/dev/null && [ -d integration/node/node_modules ] || echo "The Node tests were skipped: see docs/libraries.md."
	@/usr/bin/python3 -c 'import redis, rq' 2>/dev/null || echo "The Python tests were skipped: see docs/libraries.md."

lint: tools
	@unformatted=$$(find . -name '*.go' -not -path './.tools/*' -not -path '*/node_modules/*' | xargs gofmt -l); \
		[ -z "$$unformatted" ] || { echo "gofmt would change: $$unformatted"; exit 1; }
	go build ./...
	@if command -v golangci-lint >/dev/null; then $(call EACH_MODULE,golangci-lint run ./...); \
		else echo "No golangci-lint: running go vet in its place."; $(call EACH_MODULE,go vet ./...); fi

tools:
	@.ci/fetch redis-server $(REDIS_VERSION) "$(TOOLS)/redis"
	@.ci/fetch golangci-lint $(LINT_VERSION) "$(TOOLS)/lint"

bench: tools
	go build -o "$(TOOLS)/minired" ./cmd/minired
	cd bench && go run . --minired "$(TOOLS)/minired" $(BENCH)
