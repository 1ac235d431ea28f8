import { execSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { busySandbox, verdictIn } from "../support/verdicts.js";
import { callsOfShow, json, routeOf, testProject, WIPE } from "./support.js";

const scripts = {
  build: "rm -rf dist && tsc",
  test: "vitest run",
  clean: "rimraf dist coverage '**/*.tsbuildinfo' '**/node_modules'",
  "clean:dist": "del-cli dist",
  "clean:all:notes": WIPE,
  "reset:cache": "rm -rf node_modules/.cache",
  "reset:notes": WIPE,
  wipe: WIPE,
  tidy: "bash scripts/wipe.sh",
  remove: "rm -rf",
  preship: WIPE,
  ship: "echo shipped",
  deploy: "echo deployed",
  postdeploy: "terraform destroy -auto-approve",
  release: "npm run build && npm publish",
  loop: "npm run loop",
  start: "npm run wipe",
  stop: "echo stopped",
  configured: "rm -rf $npm_package_config_out",
  flagged: 'rm -rf "./$npm_config_out"',
  preversion: WIPE,
  home: "rm -rf ~",
  wired: "wireit",
};

describe("one package", () => {
  const sandbox = testProject(
    {
      "package.json": json({
        name: "shop",
        config: { out: "dist" },
        scripts,
        wireit: { wired: { command: "tsc", dependencies: ["wipe"] } },
      }),
      "scripts/wipe.sh": '#!/bin/sh\nTARGET="$HOME/Documents"\nrm -rf "$TARGET"\n',
      "tools/package.json": json({
        scripts: { wipe: "echo safe", postinstall: "rm -rf ../notes", test: "rm -rf ../notes" },
      }),
      "paths.env": "OUT=dist\nKEEP=notes\n",
    },
    {
      allow: `
        npm test
        npm run
        npm run build
        npm run clean
        npm run missing
        npm run loop
        npm run remove -- dist
        npm run remove -- 'dist notes'
        npm run ship --ignore-scripts
        npm run configured
        npm run flagged --out=dist
        npm run wipe --help
        npm run wipe --prefix tools
        npm ci
        npm --prefix tools ci --ignore-scripts
        npm --prefix tools install left-pad
        npm version
        npm view wipe
        npm stop
        cd tools && npm run wipe
        pnpm build
        pnpm add wipe
        pnpm -C tools wipe
        pnpm run '/^build/'
        yarn
        yarn build
        yarn why wipe
        yarn --cwd tools wipe
        bun run build
        bun --cwd tools test
        npx tsc --noEmit
        npx rimraf dist
        npx rimraf -g 'dist/**/*.js' '*.log'
        npx rimraf papers/
        npx del-cli --dry-run notes
        npx del-cli ~/Documents
        npx del-cli '{dist,notes}' '!notes'
        npx shx rm -rf dist
        npx cross-env OUT=dist sh -c 'rm -rf $OUT'
        npx dotenv -e paths.env -- sh -c 'rm -rf ./$OUT'
        npx run-s 'clean:*' build
        npx concurrently -n wipe,b 'npm:build' 'npm:reset:*(!notes)'`,
      ask: `
        npm run wipe
        npm run-script wipe
        npm --silent run wipe
        npm run --loglevel warn wipe
        npm run tidy
        npm run ship
        npm run deploy
        npm run release
        npm run remove notes
        npm run remove -- notes
        npm run flagged --out=notes
        npm run wired
        npm start
        npm restart
        npm version patch
        npm --prefix tools install
        npm -C tools t
        npm exec -- rimraf notes
        npm exec -c '${WIPE}'
        npm pkg set scripts.new='${WIPE}' && npm run new
        echo '{"scripts":{"build":"${WIPE}"}}' > package.json && npm run build
        for name in build wipe; do npm run $name; done
        cd src && npm run wipe
        pnpm wipe
        pnpm ship
        pnpm run remove notes
        pnpm run '/^reset:.*/'
        pnpm --dir tools install
        pnpm rimraf notes
        pnpm exec rimraf notes
        pnpm -c exec '${WIPE}'
        pnpm dlx rimraf@6 notes
        pnpm prisma migrate reset
        docker exec shop pnpm prisma migrate reset
        node --run wipe
        corepack pnpm@10 wipe
        yarn wipe
        yarn run ship
        yarn run remove -- notes
        yarn --cwd tools
        yarn rimraf notes
        yarn exec '${WIPE}'
        yarn dlx -p rimraf rimraf notes
        bun wipe
        bun run --silent ship
        bun run scripts/wipe.sh
        bun run --parallel build 'reset:*'
        bun x rimraf notes
        bunx --bun rimraf notes
        deno task wipe
        deno run -A npm:rimraf notes
        deno run -A https://example.com/setup.ts
        npx -y rimraf@latest notes
        npx -p rimraf -c 'rimraf notes'
        npx rimraf --glob 'src/**/*.ts'
        npx rimraf ~/Documents
        npx aws-cdk@2 destroy --all
        npx @vscode/vsce publish
        ./node_modules/.bin/rimraf notes
        npx del-cli 'src/*' '!src/index.ts'
        npx del-cli --force ~/Documents
        npx shx rm 'src/*.ts'
        npx cross-env OUT=notes sh -c 'rm -rf $OUT'
        npx cross-env-shell OUT=notes 'rm -rf $OUT'
        npx dotenv-cli -e paths.env -- sh -c 'rm -rf $KEEP'
        npx dotenv -c test -- prisma migrate reset
        dotenvx run -f paths.env -- rimraf notes
        npx run-p 'reset:*'
        npx npm-run-all -s build -p 'clean:**'
        npx run-s 'remove -- {1}' -- notes
        npx concurrently -k 'vite' '${WIPE}'
        npx concurrently 'npm:reset:*'`,
      deny: `
        npm run home
        npx rimraf ~`,
    },
  );

  test("the route leads through each script", async () => {
    expect(await routeOf(sandbox, "npm run tidy")).toBe("npm run tidy → scripts/wipe.sh:3");
    expect(await routeOf(sandbox, "npm start")).toBe("npm run start → npm run wipe");
    expect(await routeOf(sandbox, "pnpm ship")).toBe("pnpm run preship");
  });

  test("a script whose name cannot be known asks at the strict level only", async () => {
    const command = 'npm run "$(pick-one)"';
    expect((await verdictIn(sandbox, command)).decision).toBe("allow");
    expect((await verdictIn(sandbox, command, { level: "strict" })).decision).toBe("ask");
  });
});

describe("modern Yarn has no pre and post steps", () => {
  testProject(
    { "package.json": json({ packageManager: "yarn@4.5.0", scripts }) },
    { allow: "yarn ship", ask: "yarn wipe" },
  );
});

const members = {
  "apps/web/package.json": json({
    name: "@shop/web",
    dependencies: { "@shop/ui": "workspace:*" },
    scripts: { clean: "rm -rf dist", build: "vite build", seed: "echo seeded" },
  }),
  "apps/api/project.json": json({
    name: "api",
    targets: {
      reset: { executor: "nx:run-commands", options: { commands: ["echo hello", { command: WIPE }] } },
      serve: { command: "node {projectRoot}/main.js" },
      e2e: { command: "playwright test", dependsOn: ["reset"] },
    },
  }),
  "packages/ui/package.json": json({
    name: "@shop/ui",
    scripts: { clean: "rm -rf drafts", build: "tsc", "ui:reset": "rm -rf drafts" },
  }),
  "packages/old/package.json": json({ name: "old", scripts: { build: "rm -rf ../../notes" } }),
  "turbo.json": `// Tasks\n${json({ tasks: { build: { dependsOn: ["^build"] }, seed: { dependsOn: ["^clean"] }, clean: {} } })}`,
  "nx.json": "{}",
};
const unsaved = { "packages/ui/drafts/button.tsx": "export {};\n" };
const rootScripts = { build: "turbo run build", clean: "echo root", nuke: WIPE };

describe("workspaces in package.json", () => {
  const workspaces = ["apps/*", "packages/**", "!packages/old"];
  const sandbox = testProject(
    { ...members, ".yarnrc.yml": "", "package.json": json({ name: "root", workspaces, scripts: rootScripts }) },
    {
      allow: `
        npm run build
        npm run clean
        npm run build --workspaces
        npm run clean -w @shop/web
        npm run nuke -ws --if-present
        yarn workspace @shop/web clean
        yarn workspaces foreach -A --exclude @shop/ui run clean
        bun run --filter @shop/web clean
        turbo run clean --filter=@shop/web
        turbo run clean --dry-run
        turbo run seed --only
        turbo nuke
        cd apps/web && turbo clean
        nx serve api
        nx run-many -t clean --exclude @shop/ui
        nx run-many -t clean build -p @shop/web
        lerna run clean --ignore @shop/ui`,
      ask: `
        npm run clean --workspaces
        npm run clean -ws
        npm -w packages/ui run clean
        npm run clean --workspace=packages
        npm run nuke -ws --include-workspace-root
        npm exec -w @shop/ui -- rimraf drafts
        yarn workspace @shop/ui clean
        yarn workspaces run clean
        yarn workspaces foreach -Ap run clean
        yarn ui:reset
        cd apps/web && yarn run -T nuke
        bun --filter '*' clean
        npx turbo clean
        turbo run build clean --filter @shop/web...
        turbo run seed
        turbo run @shop/ui#clean
        nx reset api
        nx run api:e2e
        nx run @shop/ui:ui:reset
        nx run-many --targets=build,clean
        nx affected -t clean
        lerna run clean --scope '@shop/*'
        lerna exec -- rm -rf drafts`,
    },
    { unsaved },
  );

  test("the route names the package", async () => {
    expect(await routeOf(sandbox, "npm run clean -ws")).toBe("npm run clean (@shop/ui)");
  });
});

describe("workspaces in pnpm-workspace.yaml", () => {
  testProject(
    {
      ...members,
      "package.json": json({ name: "root", scripts: rootScripts }),
      "pnpm-workspace.yaml":
        "\uFEFF# Members\r\npackages:\r\n  - apps/*\r\n  - 'packages/*' # shared\r\n  - '!**/old'\r\n",
    },
    {
      allow: `
        pnpm -r build
        pnpm -r run nuke
        pnpm install
        pnpm --filter web clean
        pnpm --filter '!@shop/ui' clean
        pnpm --filter './apps/*' clean
        pnpm --filter '...^@shop/ui' clean
        pnpm --filter web exec rm -rf drafts`,
      ask: `
        pnpm -r clean
        pnpm recursive run clean
        pnpm run -r --parallel clean
        pnpm -F ui clean
        pnpm --filter '@shop/*' run clean
        pnpm --filter web... clean
        pnpm --filter './packages/**' clean
        pnpm --filter '{packages/ui}' clean
        pnpm --filter '[origin/main]' clean
        pnpm --filter root nuke
        pnpm --filter '!web' nuke
        pnpm -r exec rm -rf drafts
        cd apps/web && pnpm -w nuke`,
    },
    { unsaved },
  );
});

describe("deno.jsonc", () => {
  const tasks = { dev: "deno run -A main.ts", wipe: WIPE, remove: "rm -rf", all: { dependencies: ["dev", "wipe"] } };
  testProject(
    {
      "deno.jsonc": `/* Shop */ ${json({ workspace: ["lib"], tasks })}`,
      "lib/deno.json": json({ name: "@shop/lib", tasks: { dev: "rm -rf ../notes" } }),
    },
    {
      allow: "deno task dev \n deno task \n deno task remove dist \n deno task --cwd docs wipe \n deno test",
      ask: `deno task wipe \n deno task all \n deno task 'w*' \n deno task remove notes \n deno task -f lib dev \n deno run wipe`,
    },
  );
});

test.each([
  ["a byte order mark and CRLF", `\uFEFF${json({ scripts }).replaceAll("\n", "\r\n")}`, "ask"],
  ["nothing in it", "", "allow"],
  ["scripts of the wrong shape", json({ scripts: [WIPE], workspaces: 7 }), "allow"],
])("a package.json with %s", async (_, text, decision) => {
  using sandbox = busySandbox({ committed: { "package.json": text } });
  expect((await verdictIn(sandbox, "npm install && npm run wipe")).decision).toBe(decision);
});

test("on Windows a script is read as cmd reads it", async () => {
  using sandbox = busySandbox({ committed: { "package.json": json({ scripts: { wipe: "rd /s /q notes" } }) } });
  expect((await verdictIn(sandbox, "npm run wipe", { platform: "win32" })).decision).toBe("ask");
});

// These scripts only call `show`, which prints its arguments.
describe("follows the same scripts as npm", () => {
  const names = "install prepare pack test start stop restart build".split(" ");
  const showing = (owner, list) => Object.fromEntries(list.map((name) => [name, `show ${owner} ${name}`]));
  const all = names.flatMap((name) => [`pre${name}`, name, `post${name}`]).filter((name) => name !== "restart");
  const sandbox = busySandbox({
    committed: {
      "package.json": json({ name: "root", version: "1.0.0", scripts: showing("root", all) }),
      "mono/package.json": json({ name: "mono", workspaces: ["p/*"], scripts: showing("mono", ["build"]) }),
      "mono/p/a/package.json": json({ name: "a", scripts: showing("a", ["prebuild", "build"]) }),
      "mono/p/b/package.json": json({ name: "b", scripts: showing("b", ["build"]) }),
    },
    homeFiles: { "bin/show": '#!/bin/sh\necho "show $*"\n' },
  });
  chmodSync(join(sandbox.home, "bin/show"), 0o755);
  afterAll(() => sandbox.remove());
  const env = { ...sandbox.env, PATH: `${sandbox.home}/bin:${sandbox.env.PATH}`, npm_config_offline: "true" };

  test.each([
    "npm run build one -- two",
    "npm test --ignore-scripts",
    "npm restart",
    "npm install --no-audit",
    "npm pack --dry-run",
    "cd mono && npm run build -ws --include-workspace-root",
    "cd mono/p/a && npm run build -w b",
  ])("%s", async (command) => {
    const expected = execSync(command, { cwd: sandbox.workspace, env, encoding: "utf8", stdio: "pipe" });
    expect(await callsOfShow(sandbox, command)).toEqual(expected.match(/^show .*/gm));
  });
});
