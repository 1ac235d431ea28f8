import { describe, expect, test } from "vitest";
import { json, routeOf, testProject, WIPE } from "./support.js";

describe("just", () => {
  const justfile = `# Shop
set dotenv-load
set positional-arguments := true
import 'extra.just'
mod ops
alias w := wipe
out := "di" + 'st'
drafts := justfile_directory() / "notes"
mode := if env("MODE", "dev") == "dev" { out } else {
  "notes"
}
export KEPT := \`echo notes\`

# Builds: everything
build:
    tsc

[group('danger'), private]
@wipe:
    -rm -rf "{{ drafts }}"

clean dir=out:
    rm -rf {{dir}}

many +dirs:
    rm -rf {{dirs}}

fresh: build (clean "notes")
after: build && wipe
moded:
    rm -rf {{mode}}
exported:
    rm -rf $KEPT
positional dir:
    rm -rf "$1"
apart:
    cd docs
    ${WIPE}
script:
    #!/usr/bin/env bash
    cd docs

    ${WIPE}
long:
    rm -rf dist \\
      notes
[windows]
system:
    ${WIPE}
[unix]
system:
    echo "{{{{ ${WIPE} }}"
[working-directory: 'docs']
inside:
    ${WIPE}
`;
  const sandbox = testProject(
    {
      justfile,
      "extra.just": `\uFEFFimported:\r\n\t${WIPE}\r\n`,
      "ops/mod.just": `safe:\n  ${WIPE}\nreset:\n  rm -rf ../notes\n`,
      "lib/Justfile": "first:\n  rm -rf ../notes\n",
    },
    {
      allow: `
        just
        just --list
        just -n wipe
        just --show wipe
        just missing
        just clean
        just clean wipe
        just moded
        just script
        just system
        just inside
        just --no-deps fresh
        just ops safe`,
      ask: `
        just wipe
        just w
        just build wipe
        just clean notes
        just out=notes clean
        just --set out notes clean
        just many dist notes
        just fresh
        just after
        MODE=live just moded
        just exported
        just positional notes
        just apart
        just long
        just imported
        just ops reset
        just ops::reset
        just lib/
        just -f lib/Justfile
        cd src && just wipe`,
    },
  );
  test("the route names the line", async () =>
    expect(await routeOf(sandbox, "just w")).toBe("just wipe → justfile:20"));
});

describe("mise", () => {
  const config = `# Shop
[env]
DRAFTS = "{{config_root}}/notes"
[vars]
out = "dist"
[tasks]
lint = "eslint ."
remove = "rm -rf"
"db:seed" = "echo seeded"
"db:reset" = ["echo resetting", "${WIPE}"]
[tasks.clean]
run = "rm -rf {{vars.out}}"
[tasks.wipe]
alias = "wp"
run = 'rm -rf "$DRAFTS"'
[tasks.fresh]
depends = ["lint", "db:*"]
[tasks.chain]
run = [{ task = "lint" }, { tasks = ["wipe"] }]
[tasks.inside]
dir = "docs"
run = "${WIPE}"
[tasks.drop]
usage = 'arg "[folder]" default="dist"'
run = 'rm -rf "$usage_folder"'
[tasks.script]
run = """
#!/usr/bin/env bash
${WIPE}
"""
`;
  const sandbox = testProject(
    {
      "mise.toml": config,
      "mise-tasks/data/purge": `#!/bin/sh\n${WIPE}\n`,
      "mise-tasks/check.sh": '#!/bin/sh\n#MISE depends=["wipe"]\necho checked\n',
    },
    {
      allow: `
        mise run lint
        mise run clean
        mise run inside
        mise run drop
        mise run -n wipe
        mise run lint wipe
        mise tasks info wipe
        mise install
        mise exec -- go test ./...`,
      ask: `
        mise run wipe
        mise wp
        mise r db:reset
        mise tasks run fresh
        mise run lint ::: wipe
        mise run 'db:*'
        mise run 'd*'
        mise run chain
        mise run remove -- notes
        mise run drop notes
        mise run script
        mise run data:purge
        mise run check
        mise -C docs run wipe
        mise x node@26 -- ${WIPE}
        mise exec -c '${WIPE}'`,
    },
  );
  test("the route names the file", async () => {
    expect(await routeOf(sandbox, "mise run data:purge")).toBe("mise run data:purge → mise-tasks/data/purge:2");
  });
});

describe("Task", () => {
  const taskfile = `version: '3'
includes:
  ops: { taskfile: ./ops, dir: ./ops }
vars:
  OUT: dist
  DRAFTS: { sh: echo notes }
tasks:
  default: tsc
  clean: rm -rf {{.OUT}}
  wipe:
    aliases: [w]
    cmds: ['rm -rf {{.DRAFTS}}']
  fresh: { deps: [clean, wipe] }
  remove: rm -rf {{.CLI_ARGS}}
  drop: rm -rf {{.DIR | default "dist"}}
  call:
    cmds: [{ task: drop, vars: { DIR: notes } }]
  later:
    cmds: [{ defer: ${WIPE} }, echo first]
  each:
    cmds: [{ for: [dist, notes], cmd: 'rm -rf {{.ITEM}}' }]
  inside: { dir: docs, cmd: ${WIPE} }
  exported: { env: { KEPT: notes }, cmd: rm -rf $KEPT }
  rm-*: rm -rf {{index .MATCH 0}}
`;
  testProject(
    { "Taskfile.yml": taskfile, "ops/Taskfile.yaml": `tasks:\n  safe: ${WIPE}\n  reset: [{ task: ":wipe" }]\n` },
    {
      allow: `
        task
        task clean drop inside
        task --dry wipe
        task --list
        task remove -- dist
        task rm-dist
        task ops:safe`,
      ask: `
        task wipe
        task clean w
        task fresh
        task clean OUT=notes
        task remove -- notes
        task drop DIR=notes
        task call
        task later
        task each
        task exported
        task rm-notes
        task ops:reset
        cd docs && task -d .. wipe`,
    },
  );
});

describe("Composer", () => {
  const scripts = {
    test: ["Composer\\Config::disableProcessTimeout", "phpunit"],
    wipe: WIPE,
    remove2: "rm -rf",
    fresh: ["@test", "@wipe"],
    reset: "@php artisan migrate:fresh",
    kept: ["@putenv KEPT=notes", "rm -rf $KEPT"],
    "post-update-cmd": "@wipe",
  };
  testProject(
    { "composer.json": json({ scripts }) },
    {
      allow: "composer test \n composer install \n composer update --no-scripts \n composer run remove2 -- dist",
      ask: `
        composer wipe
        composer run-script fresh
        composer remove2 -- notes
        composer reset
        composer kept
        composer require a/b
        cd docs && composer -d .. wipe`,
    },
  );
});

describe("pyproject.toml", () => {
  const pyproject = `[tool.poe.tasks]
test = "pytest"
wipe = "${WIPE}"
remove = "rm -rf"
fresh = ["test", "wipe"]
inline.sequence = [{ shell = "${WIPE}" }]
inside = { cmd = "${WIPE}", cwd = "docs" }
needs = { cmd = "pytest", deps = ["wipe"] }
drop = { cmd = "rm -rf $dir", args = [{ name = "dir", default = "dist" }] }

[tool.pdm.scripts]
test = "pytest {args:tests}"
wipe = { shell = "${WIPE}" }
remove = { cmd = ["rm", "-rf", "{args:dist}"] }
fresh = { composite = ["test", "wipe"] }
ship = "echo shipped"
pre_ship = "${WIPE}"
`;
  testProject(
    { "pyproject.toml": pyproject },
    {
      allow: "poe test \n poe inside \n poe drop \n poe -d wipe \n pdm run test \n pdm run remove \n pdm install",
      ask: `
        poe wipe
        poe remove notes
        poe fresh
        poe inline
        poe needs
        poe drop --dir notes
        uv run poe wipe
        poetry run poe wipe
        pdm wipe
        pdm run remove notes
        pdm run fresh
        pdm run ship
        pdm run ${WIPE}`,
    },
  );
});
