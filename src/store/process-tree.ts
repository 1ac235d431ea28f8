import { execFile, spawn } from "node:child_process";
import { promisify } from "node:util";

const WINDOWS = process.platform === "win32";
const HELPER_LIMITS = { timeout: 10_000, maxBuffer: 64 * 1024 * 1024, windowsHide: true };

/** The processes that a program started as the leader of its own group (`detached`). */
export interface ProcessTree {
  /** Windows has no gentle way to end a console program: there both signals force it. */
  end(signal: "SIGTERM" | "SIGKILL"): Promise<void>;
  /** After the program's exit: ends what it left running. */
  release(): void;
}

export function processTree(pid: number): ProcessTree {
  return WINDOWS ? windowsTree(pid) : posixTree(pid);
}

function windowsTree(pid: number): ProcessTree {
  return {
    async end() {
      // Fails when the program has ended by itself meanwhile.
      await promisify(execFile)("taskkill", ["/pid", String(pid), "/t", "/f"], HELPER_LIMITS).catch(() => {});
    },
    // Windows gives a dead process's id to others, so nothing may be ended by it any more.
    release() {},
  };
}

function posixTree(pid: number): ProcessTree {
  const groups = new Set([pid]);
  // A group of its own hears no Ctrl-C. This shell's input closes however we die, and it then ends the group.
  const watchdog = spawn("/bin/sh", ["-c", 'read _; kill -s KILL -- "-$0"', String(pid)], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    cwd: "/",
  }).on("error", () => {});

  const signalGroups = (signal: NodeJS.Signals): void => {
    for (const group of groups) {
      try {
        process.kill(-group, signal);
      } catch {
        groups.delete(group);
      }
    }
  };

  return {
    async end(signal) {
      for (const group of await groupsBelow(pid)) groups.add(group);
      signalGroups(signal);
    },
    release() {
      signalGroups("SIGKILL");
      groups.clear();
      watchdog.kill("SIGKILL");
    },
  };
}

/** Test runners and agents start their children in new groups, which a signal to the first group misses. */
async function groupsBelow(root: number): Promise<number[]> {
  const listing = promisify(execFile)("ps", ["-A", "-o", "pid=,ppid=,pgid="], HELPER_LIMITS);
  const { stdout } = await listing.catch(() => ({ stdout: "" }));
  const rows = stdout.split("\n").map((line) => {
    const [pid = 0, parent = 0, group = 0] = line.trim().split(/\s+/).map(Number);
    return { pid, parent, group };
  });
  const children = Map.groupBy(rows, (row) => row.parent);
  const family = new Set(rows.filter((row) => row.group === root));
  for (const member of family) for (const child of children.get(member.pid) ?? []) family.add(child);
  return [...family].map((member) => member.group);
}
