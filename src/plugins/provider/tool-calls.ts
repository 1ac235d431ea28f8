// A provider's tool calls, by Anima's names, judged like any agent's. Belay carries none of them out.
import type { Action } from "../../engine/action.ts";
import type { Manifest } from "../../engine/manifest/manifest.ts";
import type { Decision } from "../../engine/verdict.ts";
import { underManifests } from "../../guard/confine.ts";
import { log } from "../../guard/log.ts";
import type { ShownFinding } from "../../guard/request.ts";
import { judgeIn, openScene, verdictOf } from "../../guard/scene.ts";
import { showFindings } from "../../guard/show.ts";
import { ToolArguments } from "../../hosts/tool-arguments.ts";
import { deletes, reads, unknownTool, writes, type ToolTable } from "../../hosts/tools.ts";
import { sourcesFor } from "../../manifest/access.ts";
import { quoteForSh } from "../../setup/commands.ts";
import { errorMessage } from "../../store/errors.ts";
import type { Redactor } from "../../store/redact/redactor.ts";
import type { Site } from "../places.ts";

export interface ToolCall {
  readonly id?: string | undefined;
  readonly function: { readonly name: string; readonly arguments?: unknown };
}

export interface JudgedCall {
  readonly call: ToolCall;
  readonly decision: Decision;
  readonly findings: readonly ShownFinding[];
}

const INTERPRETERS = new Map(
  Object.entries({ js: "node -e", javascript: "node -e", python: "python3 -c", bash: "bash -c" }),
);

const word = (text: string): string =>
  /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(text) && !/^\w+=/.test(text) ? text : quoteForSh(text);
const run = (command: string): Action[] => [{ kind: "run", command, shell: "bash" }];
const looks = (args: ToolArguments): Action[] => [{ kind: "read", path: args.text("path") || "." }];

const TOOLS: ToolTable = {
  read_file: reads("path"),
  file_info: reads("path"),
  list_files: looks,
  search_files: looks,
  write_file: writes("path", "content"),
  apply_patch: writes("path", "content"),
  // Its search is a regular expression, so the final text is not worked out.
  replace_in_file: writes("path", "replace", "sketch"),
  delete_file: deletes("path"),
  run_command(args) {
    const [file, line] = [args.text("file"), args.text(["command", "CommandLine"])];
    if (file === undefined && line === undefined) throw new Error("the argument file is missing");
    const words = [args.get("args") ?? []].flat().map(String);
    return [
      ...(file === undefined ? [] : run([file, ...words].map(word).join(" "))),
      ...(line === undefined ? [] : run(line)),
    ];
  },
  execute_code(args) {
    const interpreter = INTERPRETERS.get(args.required("language").toLowerCase());
    if (!interpreter) throw new Error("its language is not known");
    return run(`${interpreter} ${quoteForSh(args.required("code"))}`);
  },
  add_plugin: (args) => [
    {
      kind: "write",
      path: `Plugins/${args.required("name")}.js`,
      content: { kind: "whole", text: args.required("code") },
    },
  ],
};

function actionsOf({ function: { name, arguments: given } }: ToolCall): Action[] {
  const args = new ToolArguments(given);
  const reader = Object.hasOwn(TOOLS, name) ? TOOLS[name] : undefined;
  return reader ? reader(args, "bash") : [unknownTool(name, args.value)];
}

export async function judgeCalls(
  { caller, root }: Site,
  provider: string,
  manifest: Manifest,
  calls: readonly ToolCall[],
  redactor: Redactor,
): Promise<JudgedCall[]> {
  const scene = underManifests(
    { ...(await openScene(caller, root, [root])), manifests: [manifest] },
    sourcesFor(caller),
  );
  const judged: JudgedCall[] = [];
  for (const call of calls) {
    const { decision, findings } = await Promise.resolve()
      .then(() => judgeIn(scene, actionsOf(call)))
      .catch((error: unknown) =>
        verdictOf(scene.policy, "check.incomplete", `could not be checked: ${errorMessage(error)}`),
      );
    if (decision !== "allow") {
      const summary = `${call.function.name} ${JSON.stringify(new ToolArguments(call.function.arguments).value ?? {})}`;
      await log(caller, {
        kind: "deny",
        outcome: "denied",
        summary,
        findings,
        workspace: root,
        note: `The provider ${provider}.`,
      });
    }
    judged.push({ call, decision, findings: await showFindings(findings, redactor, undefined) });
  }
  return judged;
}
