import { parseOptions } from "../../programs/options.ts";
import { isKnown } from "../../text.ts";
import type { GitCall, GitCommands } from "../call.ts";
import { isThrowaway } from "../stakes.ts";
import { dropStashes } from "./stash.ts";

/** A date that leaves less than a day to notice a mistake. */
const isImmediate = (date: string | undefined): boolean =>
  date !== undefined && (!isKnown(date) || /^(?:now|all|0)$|^0\D|sec|min|hour/i.test(date));

function removeNet(detail: string, call: GitCall, rule = "git.safety-net"): void {
  const repository = call.repository();
  if (call.isBlind || (repository && !isThrowaway(call, repository))) {
    call.step.emit({ kind: "hazard", rule, detail, target: repository?.root });
  }
}

const expiresNow = (keys: readonly string[], { overrides }: GitCall): boolean =>
  keys.some((key) => isImmediate(overrides.get(key)));

const REFLOG_KEYS = ["gc.reflogexpire", "gc.reflogexpireunreachable"];

async function reflog([action, ...args]: readonly string[], call: GitCall): Promise<void> {
  const options = parseOptions(args, { valued: ["expire", "expire-unreachable"], flags: ["dry-run", "all"] });
  if (options.has("n", "dry-run")) return;
  const isStash = (name: string): boolean => /^(?:refs\/)?stash(?:@|$)/.test(name);
  if (action === "delete") {
    for (const name of options.operands.filter(isStash)) await dropStashes(name, call);
    if (!options.operands.every(isStash)) removeNet("deletes entries of the reflog", call);
    return;
  }
  const isNow = options.values("expire", "expire-unreachable").some(isImmediate) || expiresNow(REFLOG_KEYS, call);
  if (action !== "drop" && !(action === "expire" && isNow)) return;
  removeNet("empties the reflog", call);
  // The list of stashes is a reflog too.
  if (!call.isBlind && (options.has("all") || options.operands.some(isStash))) await dropStashes(undefined, call);
}

function gc(args: readonly string[], call: GitCall): void {
  const options = parseOptions(args, { flags: ["prune", "no-prune"] });
  const prunes =
    isImmediate(options.value("prune") ?? call.overrides.get("gc.pruneexpire")) && !options.has("no-prune");
  if (prunes) removeNet("deletes every unreachable commit at once", call);
  else if (expiresNow(REFLOG_KEYS, call)) removeNet("empties the reflog", call);
}

function prune(args: readonly string[], call: GitCall): void {
  const options = parseOptions(args, { valued: ["expire"], flags: ["dry-run"] });
  if (options.has("n", "dry-run") || !isImmediate(options.value("expire") ?? "now")) return;
  removeNet("deletes every unreachable commit at once", call);
}

export function filterHistory(args: readonly string[], call: GitCall): void {
  if (args.some((arg) => /^--(?:analyze|dry-run|version|help)$|^-h$/.test(arg))) return;
  removeNet("rewrites the whole history", call, "git.history-filter");
}

export const safetyNetCommands: GitCommands = {
  reflog,
  gc,
  prune,
  "filter-branch": filterHistory,
  "filter-repo": filterHistory,
  lfs([action, mode, ...args], call) {
    const rewrites = action === "migrate" && (mode === "import" || mode === "export") && !args.includes("--no-rewrite");
    if (rewrites) filterHistory(args, call);
  },
};
