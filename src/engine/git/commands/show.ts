import { absolute } from "../../paths.ts";
import { type Options, parseOptions } from "../../programs/options.ts";
import { isKnown, OPAQUE, type Stream, UNKNOWN } from "../../text.ts";
import type { GitCall, GitCommand, GitCommands } from "../call.ts";
import { isSecret } from "../secrets.ts";
import { noteDiff } from "./apply.ts";
import { listChanged } from "./list-files.ts";

const SUMMARIES = ["stat", "numstat", "shortstat", "name-only", "name-status", "summary", "quiet", "s", "no-patch"];
const SPEC = { valued: ["S", "G", "n", "L", "e", "grep", "author", "since", "until", "output"] };

/** `HEAD:config/.env` and `:0:.env` name a file from the top of the tree, unless it starts with a dot and a slash. */
function storedPath(operand: string, { step, repository }: GitCall): string | undefined {
  const name = /^(?::\d|[^:]*):(.+)$/s.exec(operand)?.[1];
  if (name === undefined) return undefined;
  return absolute(/^\.\.?\//.test(name) ? step.cwd : (repository()?.root ?? step.cwd), name);
}

/** Output that holds the text of any secret files among these. */
function holding(paths: readonly string[], { step }: GitCall): Stream | undefined {
  const sources = paths.filter((path) => isKnown(path) && isSecret(path, step));
  // History also holds files that are no longer on the disk.
  for (const path of step.captured ? [] : sources.filter((source) => !step.files.type(source))) {
    step.emit({ kind: "hazard", rule: "secret.printed", detail: `prints ${step.show(path)} from git`, target: path });
  }
  return sources.length > 0 ? { text: UNKNOWN, sources } : undefined;
}

const namedFiles = ({ operands }: Options, call: GitCall): string[] =>
  operands.map((operand) => storedPath(operand, call) ?? call.step.resolve(operand));

/** Commands that read only tracked files print nothing of the others. */
async function trackedSecrets(paths: readonly string[], call: GitCall): Promise<string[]> {
  const secrets = paths.filter((path) => isKnown(path) && isSecret(path, call.step));
  const repository = secrets.length > 0 ? call.repository() : undefined;
  const index = await repository?.index([repository.root]);
  return secrets.filter((path) => index?.has(path) ?? true);
}

const showsText = (options: Options): boolean => options.has("p", "u", "patch") || !options.has(...SUMMARIES);

/** Runs the model, and sends what it prints to the file that `--output` names, if any. */
function printer(
  model: (options: Options, call: GitCall) => Stream | undefined | Promise<Stream | undefined>,
): GitCommand {
  return async (args, call) => {
    const options = parseOptions(args, SPEC);
    const output = await model(options, call);
    const file = options.value("output");
    if (file === undefined) return output;
    call.step.emit({ kind: "write", path: call.step.resolve(file), mode: "replace", content: output ?? OPAQUE });
    return { text: "" };
  };
}

const history = printer((options, call) =>
  options.has("p", "u", "patch") ? holding(namedFiles(options, call), call) : undefined,
);

const blame = printer(async (options, call) => holding(await trackedSecrets(namedFiles(options, call), call), call));

export const showCommands: GitCommands = {
  show: printer((options, call) => (showsText(options) ? holding(namedFiles(options, call), call) : undefined)),
  "cat-file": (args, call) => {
    const options = parseOptions(args);
    return options.has("e", "s", "t") ? undefined : holding(namedFiles(options, call), call);
  },
  log: history,
  whatchanged: history,
  blame,
  annotate: blame,
  diff: printer(async (options, call) => {
    if (options.has("name-only")) return listChanged(options, call);
    if (!showsText(options)) return undefined;
    noteDiff(
      options.operands.filter((operand) => operand !== "HEAD"),
      call,
    );
    const files = namedFiles(options, call);
    return holding(options.has("no-index") ? files : await trackedSecrets(files, call), call);
  }),
  async grep(args, call) {
    const options = parseOptions(args, { valued: ["e", "f", "A", "B", "C", "m"] });
    if (options.has("l", "L", "c", "q", "name-only", "files-with-matches", "count", "quiet")) return undefined;
    const files = namedFiles(options, call).slice(options.has("e", "f") ? 0 : 1);
    return holding(options.has("no-index", "no-exclude-standard") ? files : await trackedSecrets(files, call), call);
  },
};
