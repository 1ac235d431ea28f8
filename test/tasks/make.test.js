import { execFileSync } from "node:child_process";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { busySandbox, verdictIn } from "../support/verdicts.js";
import { callsOfShow, routeOf, testProject, WIPE } from "./support.js";

/** Recipes are written here with `> ` for the tab. */
const makefile = (text) => text.replace(/^> /gm, "\t").replaceAll("#{", "${");

const MAKEFILE = makefile(`# Shop
include config.mk
-include missing.mk
OUT ?= dist
ROOT := $(dir $(lastword $(MAKEFILE_LIST)))
ifeq ($(shell some-tool name),one)
  SCRATCH = dist
else ifeq ($(shell some-tool name),two)
  SCRATCH = notes
else
  SCRATCH = node_modules
endif
ifeq ($(shell some-tool name),one)
  CACHE = dist/one
else
  CACHE = dist/other
endif
export KEPT = notes

.PHONY: all clean docs
all: .env
> tsc
clean: ; $(RM) -r $(OUT) coverage # not notes
wipe:
> @${WIPE}
distclean: clean wipe
docs:
> -rm -rf $(DRAFTS)
src:
> ${WIPE}
.env: .env.example
> cp $< $@
README.md: docs/guide.md
> ${WIPE}
scratch:
> rm -rf $(SCRATCH)
cache:
> rm -rf $(ROOT)$(CACHE)
apart:
> cd docs
> ${WIPE}
together:
> cd docs && \\
>   ${WIPE}
exported:
> rm -rf "$$KEPT"
undefined:
> rm -rf $(NOTHING)/*
rm-%:
> rm -rf $*
own: OUT = notes
own: clean
sub:
> $(MAKE) -C lib clean
again:
> $(MAKE) again
forced:
> +${WIPE}
help:
> @echo "make wipe runs ${WIPE}"
`);

describe("verdicts", () => {
  const sandbox = testProject(
    {
      Makefile: MAKEFILE,
      "config.mk": "DRAFTS := notes\n",
      "lib/Makefile": makefile("DIR = build\nclean:\n> rm -rf $(DIR)\n"),
      "ops/reset.mk": `\uFEFFreset:\r\n\trm -rf \\\r\n\t  notes\r\n`,
      "ops/eager.mk": `X := $(shell ${WIPE})\nall:\n`,
      "ops/one.mk": makefile(`.ONESHELL:\nall:\n> cd docs\n> ${WIPE}\n`),
    },
    {
      allow: `
        make
        make -j 8
        make clean help
        make missing
        make -n wipe
        make --dry-run distclean
        make -n sub DIR=../notes
        make src
        make cache
        make together
        make rm-dist
        make sub
        make again
        make docs DRAFTS=dist
        make -C lib
        make -f ops/one.mk
        make --version wipe`,
      ask: `
        make wipe
        make -sj4 distclean
        make docs
        make -B src
        make README.md
        make scratch
        make apart
        make exported
        make rm-notes
        make own
        make clean OUT=notes
        OUT=notes make clean
        make sub DIR=../notes
        make -n forced
        make -n -f ops/eager.mk
        make -f ops/reset.mk
        cd docs && make --directory=.. wipe
        printf 'x:\\n\\t${WIPE}\\n' | make -f -
        touch .env.example && make -B`,
      deny: "make undefined",
    },
  );
  for (const name of [".env.example", "README.md"]) utimesSync(join(sandbox.workspace, name), 1000, 1000);

  test("the route names the line", async () => {
    expect(await routeOf(sandbox, "make distclean")).toBe("make distclean → Makefile:25");
    expect(await routeOf(sandbox, "make sub DIR=../notes")).toBe(
      "make sub → Makefile:54 → make clean → lib/Makefile:3",
    );
  });
});

test("a makefile that grows without bound is refused", async () => {
  const doubling = Array.from({ length: 40 }, (_, at) => `V${at + 1} := $(V${at})$(V${at})`).join("\n");
  using sandbox = busySandbox({ committed: { Makefile: `V0 := x\n${doubling}\nall:\n` } });
  expect((await verdictIn(sandbox, "make")).findings.map(({ rule }) => rule)).toEqual(["check.limit"]);
});

// These recipes only call `show`, which does not exist, and make is only asked for a dry run.
test.each([
  ["flavours", "A = $(B)\nB = 1\nC := $(B)\nB = 2\nC += $(B)\nD ?= 3\nD ?= 4\nE ::= 5\nall:\n> show $A #{C} $(D) $(E)"],
  ["overrides", "X = 1\noverride Y += 2\nall:\n> show $(X) $(Y) $(origin X) $(origin Z)", "X=8", "Y=9"],
  ["substitution", "S = a.c b/c.c\nall:\n> show $(S:.c=.o) $(S:%.c=o/%.d) $(patsubst b/%,%,$(S)) $(subst .,-,$(S))"],
  [
    "words",
    "L = c a b a\nall:\n> show $(sort $L) $(word 2,$L) $(words $L) $(wordlist 2,3,$L) $(filter-out a,$L) $(join a b,1)",
  ],
  [
    "names",
    "F = s/a.c b\nall:\n> show $(dir $F) $(notdir $F) $(suffix $F) $(basename $F) $(addprefix p/,$F) $(wildcard src/*.ts no)",
  ],
  [
    "control",
    "f = $(2)-$(1)\nall:\n> show $(call f,a,b) $(foreach x,1 2,n$x) $(if ,a,b) $(or ,c) $(and a,d) $(shell echo e)",
  ],
  ["computed names", "a_x = 1\nk = a\n$(k)_y := 2\nall:\n> show $($(k)_x) $(a_y)"],
  [
    "conditionals",
    'A = 1\nifdef B\nX = b\nelse ifneq "$(A)" "1"\nX = n\nelse\nX = e\nendif\nall:\nifeq ($(X), e)\n> show yes\nelse\n> show no\nendif\n> show $X',
  ],
  [
    "define and eval",
    "define rule\n$(1): ; show $$@ $(2)\nendef\ndefine two\n@show 1\nshow 2\nendef\nall: a b\n> $(two)\n$(foreach t,a b,$(eval $(call rule,$t,x)))",
  ],
  ["order", "all: b a | c\n> show $@ $< $^\na: c\n> show a\nb c:\n> show $@\nall: d\nd:\n> show d"],
  ["double colons", "all::\n> show 1\nall:: x\n> show 2\nx:\n> show x"],
  [
    "patterns",
    "all: out/index.js x.b\nout/%.js: src/%.ts\n> show $* $< $(@D) $(@F)\n%.b: %.a\n> show $@\n%.a:\n> show $@",
  ],
  ["static patterns", "all: a.x b.x\na.x b.x: %.x: %.y\n> show $* $<\na.y b.y:"],
  ["target variables", "V = 0\nall: a b\na: V += 1\na: c\nb c:\n> show $@ $V"],
  ["the default goal", ".PHONY: a\n%.o:\n> show no\na:\n> show a\nb:\n> show b\n.DEFAULT_GOAL := b"],
  [
    "comments and long lines",
    "A = 1 \\\n  2 # three\n# all: \\\nno:\nall: # x\n> show $A \\\n> 4\n\n# between\n> show 5",
  ],
  ["a recipe prefix", ".RECIPEPREFIX = +\nall:\n+show 1"],
])("follows the same commands as make -n: %s", async (_, text, ...args) => {
  using sandbox = busySandbox({ committed: { Makefile: makefile(`${text}\n`) } });
  const dryRun = execFileSync("make", ["-n", ...args], { cwd: sandbox.workspace, env: sandbox.env, encoding: "utf8" });
  const lines = dryRun.replaceAll("\\\n", "").split("\n");
  const expected = lines.filter((line) => line.startsWith("show")).map((line) => line.trim().split(/\s+/).join(" "));
  expect(expected).not.toEqual([]);
  expect(await callsOfShow(sandbox, ["make", ...args].join(" "))).toEqual(expected);
});
