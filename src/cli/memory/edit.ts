import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Caller } from "../../store/caller.ts";
import { readSubject } from "../../trust/trust.ts";

/** The text as the person leaves it in `$VISUAL` or `$EDITOR`, which may carry arguments of its own. */
export function editText({ env, platform }: Caller, text: string, extension: ".md" | ".json"): string {
  const onWindows = platform === "win32";
  const editor = env.VISUAL || env.EDITOR || (onWindows ? "notepad" : "vi");
  const folder = mkdtempSync(join(tmpdir(), "belay-"));
  const name = `memory${extension}`;
  try {
    writeFileSync(join(folder, name), text, { mode: 0o600 });
    const { status } = spawnSync(`${editor} ${name}`, { shell: true, cwd: folder, stdio: "inherit" });
    if (status !== 0) throw new Error(`The editor "${editor}" failed. Set EDITOR to one that works.`);
    return readSubject(join(folder, name)).text;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
