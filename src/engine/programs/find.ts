import { append } from "../branches.ts";
import { isVital } from "../judge/vital.ts";
import { MAX_WALK } from "../limits.ts";
import { join, parentOf } from "../paths.ts";
import type { Program, Step } from "../step.ts";
import { concat, EMPTY, isKnown, OPAQUE, UNKNOWN, type Stream } from "../text.ts";
import { asLines } from "./file-io.ts";
import { FindExpression, type FindAction } from "./find-expression.ts";
import { runOnEach, withSwept } from "./lists.ts";
import { deleteOperands } from "./remove.ts";

type Matches = Map<FindAction, string[]>;

/** What lies in these is remade and never a secret, and there is a lot of it. */
const NOT_ENTERED = /^(?:node_modules|\.venv)$/;

/** False when there is more than can be looked at. */
function walk(start: string, expression: FindExpression, followsLinks: boolean, matches: Matches, step: Step): boolean {
  const { files } = step;
  const queue = [{ shown: start, path: step.resolve(start), depth: 0, isEntered: true }];
  const entered = new Set<string>();
  for (const { shown, depth, isEntered, ...entry } of queue) {
    const path = followsLinks ? files.real(entry.path) : entry.path;
    const type = files.type(path);
    if (!type) continue;
    let isPruned = false;
    const isEmpty = (): boolean => (type === "folder" ? files.list(path).length === 0 : files.read(path)?.text === "");
    const act = (action: FindAction, sure: boolean): void => {
      if (action.name === "-prune") isPruned ||= sure;
      else append(matches, action, shown);
    };
    if (depth >= expression.minDepth) expression.evaluate({ shown, type, isEmpty }, act, true);
    if (type !== "folder" || isPruned || !isEntered || depth >= expression.maxDepth || entered.has(path)) continue;
    entered.add(path);
    if (queue.length > MAX_WALK) return false;
    for (const { name } of files.list(path)) {
      queue.push({
        shown: join(shown, name),
        path: join(path, name),
        depth: depth + 1,
        isEntered: !NOT_ENTERED.test(name),
      });
    }
  }
  return true;
}

/** Stands for whatever the search may find below a folder. */
function placeholders(start: string, { names, isNarrowed, maxDepth }: FindExpression, step: Step): string[] {
  if (!isNarrowed && maxDepth > 0 && isVital(step.resolve(start), step.situation)) return [join(start, "*")];
  const patterns = names.length === 1 ? names : ["*"];
  return patterns.map((name) => join(start, `${UNKNOWN}/${name.replace(/\[.*\]|[*?]+/g, UNKNOWN)}`));
}

function search(starts: readonly string[], expression: FindExpression, followsLinks: boolean, step: Step): Matches {
  const matches: Matches = new Map();
  const deletes = expression.actions.some(({ name }) => name === "-delete");
  const isUsed = step.captured || expression.actions.some(({ name }) => /^-(?:exec|ok)/.test(name));
  const looks = step.remote === undefined && (deletes || (isUsed && step.wantsDetail()));
  for (const start of starts) {
    const unknown = placeholders(start, expression, step);
    const isWalked = looks && isKnown(step.resolve(start)) && !unknown.every(isKnown);
    if (isWalked && walk(start, expression, followsLinks, matches, step)) continue;
    for (const action of expression.actions) for (const path of unknown) append(matches, action, path);
  }
  return matches;
}

async function perform({ name, argv }: FindAction, found: readonly string[], step: Step): Promise<Stream> {
  if (name === "-print" || name === "-print0") return { text: asLines(found), swept: true };
  const swept = withSwept(found, step);
  if (name === "-delete") {
    deleteOperands(found, false, swept);
    return EMPTY;
  }
  if (!/^-(?:exec|ok)/.test(name)) return name === "-prune" ? EMPTY : { ...OPAQUE, swept: true };
  if (!name.includes("dir")) return runOnEach(argv, "{}", found, step);
  const outputs: Stream[] = [];
  for (const [cwd, paths] of Map.groupBy(
    found.map((path) => step.resolve(path)),
    parentOf,
  )) {
    outputs.push(await runOnEach(argv, "{}", paths, step.with({ cwd })));
  }
  return concat(outputs);
}

export const find: Program = async (args, step) => {
  const first = args.findIndex((arg) => !/^-(?:[HLPEsx]|O\d)$/.test(arg));
  const rest = args.slice(Math.max(first, 0));
  const end = rest.findIndex((arg) => /^[-(!]/.test(arg));
  const starts = end === 0 || rest.length === 0 ? ["."] : rest.slice(0, end < 0 ? undefined : end);
  const expression = new FindExpression(end < 0 ? [] : rest.slice(end));
  const followsLinks = args.some((arg) => /^-(?:[HL]|follow)$/.test(arg));
  const outputs: Stream[] = [];
  for (const [action, found] of search(starts, expression, followsLinks, step)) {
    outputs.push(await perform(action, found, step));
  }
  return concat(outputs);
};
