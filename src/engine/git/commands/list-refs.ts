import { patternMatcher } from "../../files/pattern.ts";
import { shortRef } from "../../loss/describe.ts";
import { isWithin } from "../../paths.ts";
import { type Options, parseOptions } from "../../programs/options.ts";
import { isKnown, type Stream, UNKNOWN } from "../../text.ts";
import type { GitCall, GitCommands } from "../call.ts";
import { listing } from "../listing.ts";
import { Refs } from "../refs.ts";

export const LIST_OPTIONS = { valued: ["format", "sort", "points-at"], flags: ["list", "merged", "no-merged"] };

const UNDERSTOOD = new Set(["l", "format", "no-color", "no-column", ...LIST_OPTIONS.flags]);
const PREFIXES = { branch: "refs/heads/", tag: "refs/tags/", "for-each-ref": "refs/" };

/** The short name of the present branch; `HEAD` when detached. Reading it starts no process. */
async function presentBranch(call: GitCall): Promise<string | undefined> {
  const repository = call.step.captured ? call.repository() : undefined;
  return repository && shortRef((await Refs.at(repository, call.step)).head);
}

const line = (text: string | undefined): Stream | undefined => (text === undefined ? undefined : { text: `${text}\n` });

function fill(format: string, ref: string): string {
  return format.replace(/%\(([^)]*)\)/g, (_, field: string) => {
    if (field === "refname") return ref;
    return /^refname:(?:short|l?strip=2)$/.test(field) ? shortRef(ref) : UNKNOWN;
  });
}

export async function listRefs(
  kind: keyof typeof PREFIXES,
  options: Options,
  call: GitCall,
): Promise<Stream | undefined> {
  if (options.has("show-current")) return line((await presentBranch(call))?.replace(/^HEAD$/, ""));
  const filter = options.given.find(({ name }) => name === "merged" || name === "no-merged");
  const patterns = [...options.operands];
  const base = filter && (filter.value ?? patterns.shift() ?? "HEAD");
  const format = options.value("format");
  const isUnderstood =
    options.given.every(({ name }) => UNDERSTOOD.has(name)) &&
    [...patterns, base ?? ""].every(isKnown) &&
    (kind !== "for-each-ref" || format !== undefined);
  return listing(call, isUnderstood, async (repository) => {
    const refs = await Refs.at(repository, call.step);
    const baseIds = base === undefined ? [] : ((await refs.tip(base))?.ids ?? []);
    const tests = patterns.map((pattern) => patternMatcher(pattern));
    const isListed = (ref: string): boolean =>
      kind === "for-each-ref"
        ? patterns.some((pattern, at) => isWithin(ref, pattern) || tests[at]?.(ref))
        : tests.some((test) => test(shortRef(ref)));
    const lines: string[] = [];
    for (const [ref, { ids }] of await refs.all()) {
      if (!ref.startsWith(PREFIXES[kind]) || (patterns.length > 0 && !isListed(ref))) continue;
      const isMerged = filter && (await repository.commitsOnlyIn(ids, baseIds)).length === 0;
      if (filter && isMerged !== (filter.name === "merged")) continue;
      const margin = kind === "branch" ? (ref === refs.head ? "* " : "  ") : "";
      lines.push(format === undefined ? margin + shortRef(ref) : fill(format, ref));
    }
    return lines;
  });
}

async function revParse(args: readonly string[], call: GitCall): Promise<Stream | undefined> {
  if (!call.step.captured) return undefined;
  const question = args.filter((arg) => arg !== "--path-format=absolute").join(" ");
  if (question === "--abbrev-ref HEAD") return line(await presentBranch(call));
  if (question === "--show-toplevel") return line(call.repository()?.root);
  if (question === "--git-dir" || question === "--absolute-git-dir") return line(call.repository()?.gitDir);
  if (question === "--git-common-dir") return line(call.repository()?.commonDir);
  const gitDir = args[0] === "--git-path" && args.length === 2 ? call.repository()?.commonDir : undefined;
  return line(gitDir && `${gitDir}/${args[1]}`);
}

export const refListCommands: GitCommands = {
  "rev-parse": revParse,
  "for-each-ref": (args, call) => listRefs("for-each-ref", parseOptions(args, LIST_OPTIONS), call),
  async "symbolic-ref"(args, call) {
    const options = parseOptions(args);
    const isAsked = options.has("short") && options.operands.join(" ") === "HEAD";
    return isAsked ? line(await presentBranch(call)) : undefined;
  },
};
