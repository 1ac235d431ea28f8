// Kills this process just before its KILL_AT-th change to the disk. Locks and the log do not count.
const fs = require("node:fs");

let left = Number(process.env.KILL_AT);
for (const name of ["renameSync", "writeFileSync", "copyFileSync", "rmSync"]) {
  const real = fs[name];
  fs[name] = (path, ...rest) => {
    const counts = typeof path === "string" && !/\.lock|[/\\]audit/.test(path);
    if (counts && --left === 0) process.kill(process.pid, "SIGKILL");
    return real(path, ...rest);
  };
}
