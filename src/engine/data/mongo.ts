import { parseOptions } from "../programs/options.ts";
import type { Program, Step } from "../step.ts";
import { derive, EMPTY, type Stream } from "../text.ts";

const VALUED = "eval f file host port u p username password authenticationDatabase".split(" ");
const DROPS = new Set(["drop", "dropDatabase", "dropCollection", "dropUser", "dropAllUsers"]);
const TAKES_FILTER: Readonly<Record<string, string>> = {
  deleteMany: "deletes every document of",
  remove: "deletes every document of",
  updateMany: "changes every document of",
};
const DROPPING_COMMAND = /^\{\s*["']?drop(?:Database)?["']?\s*:/;

function harmOf(method: string, receiver: string, firstArgument: string): string | undefined {
  if (DROPS.has(method)) return `calls ${method}() on ${receiver}`;
  if (method === "runCommand" || method === "adminCommand") {
    return DROPPING_COMMAND.test(firstArgument) ? `runs a drop command on ${receiver}` : undefined;
  }
  const picksAll = /^(?:\{\s*\}|\))$/.test(firstArgument);
  return picksAll && Object.hasOwn(TAKES_FILTER, method) ? `${TAKES_FILTER[method]} ${receiver}` : undefined;
}

async function analyse(code: Stream, step: Step): Promise<void> {
  if (!/drop|deleteMany|remove|updateMany/.test(code.text) || !step.admit(code)) return;
  // This parser goes on past the shell's own lines, such as `use shop`.
  const { parser } = await import("@lezer/javascript");
  const textOf = (node: { from: number; to: number } | null | undefined): string =>
    node ? code.text.slice(node.from, Math.min(node.to, node.from + 200)) : "";
  parser.parse(code.text).iterate({
    enter({ name, node }) {
      const callee = name === "CallExpression" ? node.getChild("MemberExpression") : null;
      if (!callee) return;
      const receiver = textOf(callee.firstChild);
      const firstArgument = textOf(node.getChild("ArgList")?.firstChild?.nextSibling);
      const detail = harmOf(textOf(callee.getChild("PropertyName")), receiver, firstArgument);
      if (detail) step.emit({ kind: "hazard", rule: "mongo.drop", detail, target: receiver });
    },
  });
}

export const mongoShell: Program = async (args, step) => {
  const options = parseOptions(args, { valued: VALUED });
  if (options.has("help", "version", "nodb")) return;
  const inline = options.values("eval");
  const files = [...options.values("f", "file"), ...options.operands.filter((operand) => /\.[cm]?js$/.test(operand))];
  for (const text of inline) await analyse(derive(text, [step.traits(text)]), step);
  for (const path of files.map((file) => step.resolve(file))) {
    await analyse(step.files.read(path) ?? EMPTY, step.with({ via: step.show(path) }));
  }
  if (inline.length + files.length === 0) await analyse(step.stdin, step);
};
