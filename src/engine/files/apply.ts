import type { Branch } from "../branches.ts";
import type { Effect } from "../effect.ts";
import { concat, EMPTY } from "../text.ts";
import type { Overlay } from "./overlay.ts";

/** Lets later steps see what an effect does to the disk. */
export function applyEffect(effect: Effect, files: Overlay, branch: Branch): void {
  switch (effect.kind) {
    case "delete":
      for (const path of effect.paths) {
        if (effect.recursive || files.type(path) !== "folder") files.record(path, { kind: "gone", branch });
      }
      return;
    case "write": {
      const path = files.real(effect.path);
      if (path.startsWith("/dev/") && !path.startsWith("/dev/fd/") && !path.startsWith("/dev/shm/")) return;
      const content = effect.mode === "append" ? concat([files.read(path) ?? EMPTY, effect.content]) : effect.content;
      return files.record(path, { kind: "file", content });
    }
    case "copy":
      return files.record(files.real(effect.to), { kind: "copy", from: effect.from });
    case "move":
      if (effect.from === effect.to) return;
      files.record(effect.to, { kind: "move", from: effect.from });
      return files.record(effect.from, { kind: "gone", branch });
    case "make-folder":
      if (files.type(effect.path) === undefined) files.record(effect.path, { kind: "folder" });
      return;
    case "link":
      return files.record(effect.path, { kind: "link", target: effect.target });
    default:
  }
}
