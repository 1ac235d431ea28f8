import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findSnapshot, isLarge, listSnapshots, takeSnapshot, whyNoUndo } from "../../src/undo/index.ts";
import { writeFiles } from "../support/sandbox.js";
import { buildDriver, makeWorkspace, soon, treeOf } from "./support.js";

const blobCount = (box) => readdirSync(join(box.store, "blobs")).length;
const manyFiles = (folder, count) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${folder}/${at}.txt`, `text ${at}\n`]));

describe("a snapshot", () => {
  test("gives back bytes, modes, links and empty folders", async () => {
    using box = makeWorkspace({ unsaved: { "d/run.sh": "echo\n", "d/empty": "", "d/big": randomBytes(700_000) } });
    box.sh(`cd d; mkdir -p hollow/deep shut; echo x > shut/f; ln -s run.sh near; ln -s /nowhere far; ln -s .. up
      chmod 600 big; chmod 400 shut/f; chmod 555 shut; chmod 2770 hollow`);
    const before = box.tree();
    await box.save(["d"]);
    box.sh("chmod -R u+w d; rm -rf d");
    await box.undo();
    expect(box.tree()).toEqual(before);
  });

  test("takes any file name", async () => {
    const names = [
      "-rf",
      "a\nb",
      "tab\t",
      " ",
      "ü😀",
      "*",
      ":(top)x",
      '"q"',
      "back\\slash",
      "__proto__",
      "n".repeat(255),
    ];
    using box = makeWorkspace({ unsaved: Object.fromEntries(names.map((name) => [`d/${name}`, name])) });
    if (process.platform === "linux")
      box.sh(String.raw`cd d; mkdir $'\xff'; echo x > $'\xff/caf\xe9'; ln -s $'\xfe' l`);
    const before = box.tree();
    await box.save(["d"]);
    box.sh("rm -rf d");
    await box.undo();
    expect(box.tree()).toEqual(before);
  });

  test("skips what a build remakes, but not source in a folder of such a name", async () => {
    const kept = { "app/.env": "A=1\n", "app/src/build/plan.ts": "export {};\n" };
    const unsaved = { ...kept, "app/node_modules/x/index.js": "x", "app/dist/main.js": "y" };
    using box = makeWorkspace({ committed: { ".gitignore": "dist\n.env\n" }, unsaved });
    const expected = box.tree("app/node_modules", "app/dist");
    expect(await box.trySaving(["app/node_modules", "app/dist/main.js", "missing"])).toEqual({ kind: "nothing" });
    await box.save(["app"]);
    box.sh("rm -rf app");
    await box.undo();
    expect(box.tree()).toEqual(expected);
  });

  test("is private, stored by content, and leaves the workspace and its repository untouched", async () => {
    using box = makeWorkspace({ unsaved: { a: "same", b: "same" } });
    box.sh("echo 1 >> README.md; git stash; echo 2 >> README.md; git add README.md");
    const before = treeOf(box.workspace, []);
    const repository = { index: true, refs: [{ ref: "stash@{0}", tip: box.tip("stash") }] };
    await box.save(["a", "b"], repository);
    // The text, the index, a pack and the list.
    expect(blobCount(box)).toBe(4);
    await box.save(["a", "b"], repository);
    expect(blobCount(box)).toBe(4);
    expect(treeOf(box.workspace, [])).toEqual(before);
    const modes = Object.values(treeOf(join(box.home, ".belay"))).map((line) => line.split(" ", 2).join(" "));
    expect(new Set(modes)).toEqual(new Set(["folder 700", "file 600"]));
  });

  test("leaves many committed files to git, unless their bytes differ from its", async () => {
    using box = makeWorkspace({ committed: { ...manyFiles("src", 2001), ".gitattributes": "*.txt text\n" } });
    box.sh(String.raw`printf 'text 1\r\n' > src/1.txt; git add src; echo TEXT 2 > src/2.txt`);
    box.git("update-index", "--assume-unchanged", "src/2.txt");
    const before = box.tree();
    await box.save(["src"]);
    expect(blobCount(box)).toBe(3);
    box.sh("rm -rf src");
    await box.undo();
    expect(box.tree()).toEqual(before);
  });

  test("keeps true bytes, and no secret in its title", async () => {
    using box = makeWorkspace({ unsaved: { ".env": "DB_PASSWORD=hunter2hunter2\n" } });
    const id = await box.save([".env"], undefined, "DB_PASSWORD=hunter2hunter2 rm .env");
    expect(findSnapshot(box.caller, id).title).toMatch(/^DB_PASSWORD=(?!hunter).* rm \.env$/);
    box.sh("rm .env");
    await box.undo();
    expect(box.read(".env")).toBe("DB_PASSWORD=hunter2hunter2\n");
  });

  test("does not wait at a pipe", async () => {
    using box = makeWorkspace({ unsaved: { "d/a": "a" } });
    box.sh("mkfifo d/pipe");
    expect(findSnapshot(box.caller, await box.save(["d"])).files).toBe(1);
  });

  test("is known to be large before it is taken", async () => {
    using box = makeWorkspace({ unsaved: { ...manyFiles("many", 300), big: Buffer.alloc(9 << 20), small: "x" } });
    await expect.poll(() => isLarge(box.scope, box.atRisk(["small"]))).toBe(false);
    expect(await isLarge(box.scope, box.atRisk(["many"]))).toBe(true);
    expect(await isLarge(box.scope, box.atRisk(["big"]))).toBe(true);
  });
});

describe("a snapshot that cannot be made names the cause", () => {
  test("size limit", async () => {
    using box = makeWorkspace({ unsaved: { big: randomBytes(1_100_000) } });
    writeFiles(box.home, { ".belay/undo.json": '\uFEFF{\r\n  // Small.\r\n  "snapshotMegabytes": 1,\r\n}\r\n' });
    const reason = "there is more than 1 MB to save, the limit of one snapshot";
    expect(await whyNoUndo(box.scope, box.atRisk(["big"]), soon())).toBe(reason);
    expect(await box.trySaving(["big"])).toEqual({ kind: "failed", reason });
    expect(await whyNoUndo(box.scope, box.atRisk(["README.md"]), soon())).toBeUndefined();
    expect([...listSnapshots(box.caller)]).toEqual([]);
  });

  test.each([
    ['{ "keepDays": -1 }', /undo\.json.*keepDays/],
    ['{ "keepdays": 3 }', /undo\.json.*keepdays/],
    ["{ nope", /undo\.json/],
  ])("limits given as %s", async (text, reason) => {
    using box = makeWorkspace({ homeFiles: { ".belay/undo.json": text } });
    expect((await box.trySaving(["README.md"])).reason).toMatch(reason);
  });

  test("time", async () => {
    using box = makeWorkspace();
    const result = await takeSnapshot(box.scope, box.atRisk(["README.md"]), { title: "", deadline: 0 });
    expect(result).toEqual({ kind: "failed", reason: "saving takes longer than the agent can be held" });
  });

  test.each(["d/secret", "d/shut"])("unreadable %s", (name) => {
    using box = makeWorkspace({ committed: null, unsaved: { "d/secret": "x", "d/shut/a": "y" } });
    const driver = buildDriver(box.temp);
    box.sh(`chmod -R a+rwX "${box.root}"; chmod 0 ${name}`);
    const options = { cwd: box.workspace, env: { ...box.env, AS_NOBODY: "1" } };
    const run = (task) =>
      JSON.parse(execFileSync(process.execPath, [driver, task, JSON.stringify(box.atRisk(["d"]))], options));
    const reason = `access to ${box.at(name)} is denied`;
    expect([run("foresee"), run("snapshot")]).toEqual([reason, { kind: "failed", reason }]);
    box.sh(`chmod 700 ${name}`);
  });

  test.runIf(spawnSync("unshare", ["-rm", "true"]).status === 0)("full disk", () => {
    using box = makeWorkspace({ committed: null, unsaved: { small: "x", empty: "" } });
    writeFileSync(box.at("big"), randomBytes(2 << 20));
    mkdirSync(join(box.home, ".belay"));
    const script = `mount -t tmpfs -o size=1m tmpfs ~/.belay
      "$0" "$1" foresee "$2"; "$0" "$1" snapshot "$2"; "$0" "$1" snapshot "$3"
      cat big > ~/.belay/filler 2> /dev/null || "$0" "$1" snapshot "$4"`;
    const risks = [["big"], ["small"], ["empty"]].map((names) => JSON.stringify(box.atRisk(names)));
    const args = ["-rm", "sh", "-ec", script, process.execPath, buildDriver(box.temp), ...risks];
    const lines = execFileSync("unshare", args, { cwd: box.workspace, env: box.env, encoding: "utf8" })
      .trim()
      .split("\n");
    expect(lines.map((line) => JSON.parse(line))).toEqual([
      "the disk that holds Belay's folder has too little room",
      { kind: "failed", reason: "the disk that holds Belay's folder has too little room" },
      { kind: "saved", id: expect.any(String) },
      { kind: "failed", reason: "the disk that holds Belay's folder is full" },
    ]);
  });
});
