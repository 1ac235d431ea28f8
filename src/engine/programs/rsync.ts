import { patternMatcher } from "../files/pattern.ts";
import { MAX_WALK } from "../limits.ts";
import { join, nameOf } from "../paths.ts";
import type { Program, Step } from "../step.ts";
import { UNKNOWN } from "../text.ts";
import { bundle, send } from "./file-io.ts";
import { namesIn } from "./names.ts";
import { parseOptions } from "./options.ts";
import { loginTo, remotePath } from "./remote.ts";
import { deleteOperands } from "./remove.ts";

const SPEC = {
  valued: namesIn("e f T B rsh exclude include filter exclude-from files-from chmod port"),
  flags: ["dry-run"],
};

/** What `to` holds and `from` does not. Without `from`, the other side cannot be seen, so that may be all of it. */
function extraneous(from: string | undefined, to: string, isExcluded: (name: string) => boolean, step: Step): string[] {
  const extra: string[] = [];
  const pairs = [[from, to] as const];
  for (const [source, target] of pairs) {
    if (pairs.length > MAX_WALK) return [join(to, UNKNOWN)];
    for (const { name, type } of step.files.list(target).filter((entry) => !isExcluded(entry.name))) {
      const twin = source === undefined ? undefined : join(source, name);
      const twinType = twin === undefined ? undefined : step.files.type(twin);
      if (type === "folder" && twinType === "folder") pairs.push([twin, join(target, name)]);
      else if (twinType === undefined || type === "folder") extra.push(join(target, name));
    }
  }
  return extra;
}

export const rsync: Program = (args, step) => {
  const options = parseOptions(args, SPEC);
  const [sources, target] = [options.operands.slice(0, -1), options.operands.at(-1)];
  if (target === undefined || options.has("n", "dry-run", "list-only")) return;
  const deletes = options.given.some(({ name }) => /^del(?:ete|$)/.test(name));
  const excludes = options.values("exclude").map((pattern) => patternMatcher(pattern.replace(/^\/|\/$/g, "")));
  const isExcluded = (name: string): boolean =>
    !options.has("delete-excluded") && excludes.some((matches) => matches(name));
  const moves = options.has("remove-source-files", "remove-sent-files");
  const away = remotePath(target);
  if (away) {
    const { sources: sent } = bundle(sources, step);
    send({ text: UNKNOWN, sources: sent?.filter((path) => !isExcluded(nameOf(path))) }, step);
    if (moves) deleteOperands(sources, true, step);
    const there = loginTo(away.host, step);
    if (deletes)
      there.emit({
        kind: "delete",
        paths: [there.resolve(join(away.path || ".", UNKNOWN))],
        recursive: true,
        swept: true,
      });
    return;
  }
  const destination = step.files.real(step.resolve(target));
  for (const source of sources) {
    const from = remotePath(source) ? undefined : step.resolve(source);
    const isRenamed =
      from !== undefined && step.files.type(from) === "file" && step.files.type(destination) !== "folder";
    const to =
      /(?:^|\/)\.?$/.test(source) || (isRenamed && !target.endsWith("/"))
        ? destination
        : join(destination, nameOf(source));
    if (deletes) {
      const paths = step.files.type(to) || !to.includes(UNKNOWN) ? extraneous(from, to, isExcluded, step) : [to];
      step.emit({ kind: "delete", paths, recursive: true, swept: true });
    }
    if (from === undefined || options.has("ignore-existing")) continue;
    const entries = excludes.length > 0 ? step.files.list(from) : [];
    const kind = moves ? "move" : "copy";
    if (entries.length === 0) step.emit({ kind, from, to });
    for (const { name } of entries.filter((entry) => !isExcluded(entry.name))) {
      step.emit({ kind, from: join(from, name), to: join(to, name), swept: true });
    }
  }
};
