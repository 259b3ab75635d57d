# `make` builds both programs, and `make run` runs them.
YOKE ?= yoke
CFLAGS ?= -O2 -g -Wall -Wextra

all: host core

run: all
	"$(YOKE)" run -f yoke.yaml

# yoke.yaml gives each core's target, so a change there compiles the programs again.
host: host.c yoke.yaml
	"$(YOKE)" cc -f yoke.yaml --core HOST $(CFLAGS) host.c -o $@

core: core.c yoke.yaml
	"$(YOKE)" cc -f yoke.yaml --core CORE $(CFLAGS) core.c -o $@

clean:
	rm -f host core

.PHONY: all run clean
