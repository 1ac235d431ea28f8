// Runs one piece of undo's work and prints the result. KILL_AT=N kills it at its Nth change to the disk, halfway
// through a write. AS_NOBODY gives up root, for which no file is unreadable.
import fs from "node:fs";

let changes = 0;
for (const name of "writeFile copyFile rename mkdir rm rmdir unlink chmod symlink utimes write".split(" ")) {
  const real = fs[`${name}Sync`];
  fs[`${name}Sync`] = (...args) => {
    const isNoChange = name === "mkdir" && fs.existsSync(args[0]);
    if (isNoChange || ++changes !== Number(process.env.KILL_AT)) return real(...args);
    if (name === "writeFile") real(args[0], args[1].slice(0, args[1].length / 2), args[2]);
    if (name === "copyFile") fs.writeFileSync(args[1], "torn");
    return process.kill(process.pid, "SIGKILL");
  };
}
if (process.env.AS_NOBODY && process.getuid() === 0) process.setuid(65534);

async function main([task, json]) {
  const undo = await import("../../src/undo/index.ts");
  const { sweep } = await import("../../src/undo/retention.ts");
  const { builtInPolicy } = await import("../../src/engine/policy/layers.ts");
  const caller = { env: process.env, cwd: process.cwd(), platform: process.platform };
  const scope = { caller, workspace: [caller.cwd], policy: builtInPolicy() };
  const tasks = {
    "undo-work": () => undo.runUndoWork(caller, json),
    snapshot: () => undo.takeSnapshot(scope, JSON.parse(json), { title: "a step", deadline: 50_000 }),
    foresee: () => undo.whyNoUndo(scope, JSON.parse(json), 50_000),
    restore: async () => (await undo.restore(scope, await undo.planRestore(scope, JSON.parse(json)))).failures,
    sweep: () => sweep(caller),
  };
  console.log(JSON.stringify((await tasks[task]()) ?? null));
}

void main(process.argv.slice(2));
