// Writes what is generated from policies/: docs/rules.md and the JSON schema of a policy file.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import * as z from "zod/mini";
import { packSchema, policyFileSchema, type Pack } from "../src/engine/policy/schema.ts";

type Rule = Pack["rules"][number];
type Example = Rule["examples"]["match"][number];

const ROOT = new URL("../", import.meta.url);
const SCHEMA_FILE = "policy.schema.json";

const INTRODUCTION = `# Rules

Every built-in rule. This page is generated from \`policies/\` by \`npm run rules\`. [Policy](policy.md) explains the
patterns, and how to add a rule or change a decision.

The tests judge each example in a workspace with a modified \`src/cart.ts\`, untracked \`src/draft.ts\` and \`notes/\`, and
ignored \`.env\`, \`data/dev.sqlite\`, \`dist/\` and \`node_modules/\`. An example that passes one rule may still raise another.`;

const UNDO = { snapshot: " A snapshot can undo it.", none: " There is no undo.", review: "" };

export const readPacks = (): Pack[] =>
  readdirSync(new URL("policies", ROOT))
    .filter((name) => name !== SCHEMA_FILE)
    .map((name) => packSchema.parse(JSON.parse(readFileSync(new URL(`policies/${name}`, ROOT), "utf8"))))
    .sort((a, b) => a.title.localeCompare(b.title, "en"));

const block = (lines: readonly string[]): string => ["```text", ...lines, "```"].join("\n");

const folded = (summary: string, lines: readonly string[] | undefined): string[] =>
  lines?.length ? [`<details><summary>${summary}</summary>\n\n${block(lines)}\n\n</details>`] : [];

function showExample(example: Example): string {
  if (typeof example === "string") return example.replaceAll("\n", "⏎");
  if (!("kind" in example)) return `(${example.shell}) ${example.command}`;
  const { kind, path, server, tool, args, content, ...rest } = example;
  const text = (content as { text?: string } | undefined)?.text?.trim();
  const parts = kind === "mcp" ? [server, tool, JSON.stringify(args)] : [path, text, ...Object.values(rest)];
  return `(${kind} tool) ${parts.filter((part) => typeof part === "string").join(" ")}`.replaceAll("\n", "⏎");
}

function describeRule({ id, decision, atStrict, undo, reason, instead, examples, ...patterns }: Rule): string[] {
  const atLevel = atStrict ? `, **${atStrict}** at the strict level` : "";
  return [
    `### \`${id}\``,
    `**${decision}**${atLevel}. ${reason}${decision === "deny" ? "" : UNDO[undo]}`,
    ...(instead ? [`The agent is told: ${instead}`] : []),
    ...(examples.under ? [`Under the manifest "${examples.under}":`] : []),
    block([
      ...examples.match.map((example) => `raises  ${showExample(example)}`),
      ...examples.pass.map((example) => `passes  ${showExample(example)}`),
    ]),
    ...folded("Commands", patterns.when),
    ...folded("Unless the arguments fit", patterns.unless),
    ...folded("Files", patterns.files),
    ...folded("Only these settings", patterns.keys),
  ];
}

const describePack = ({ title, rules, secrets, possibleSecrets, remade }: Pack): string[] => [
  `## ${title}`,
  ...folded("Secret files", secrets),
  ...folded("Files that are secret when their content looks it", possibleSecrets),
  ...folded("Folders that a build remakes", remade?.folders),
  ...folded("Files that a build remakes", remade?.files),
  ...rules.flatMap(describeRule),
];

function reference(packs: readonly Pack[]): string {
  const anchor = (title: string): string =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const contents = packs.map(({ title }) => `- [${title}](#${anchor(title)})`).join("\n");
  return `${[INTRODUCTION, contents, ...packs.flatMap(describePack)].join("\n\n")}\n`;
}

/** The built-in ids are listed as properties, so that an editor completes them and explains each. */
function jsonSchema(packs: readonly Pack[]): string {
  const rules = packs.flatMap((pack) => pack.rules).filter(({ decision }) => decision !== "deny");
  const schema = z.toJSONSchema(policyFileSchema, { target: "draft-7" });
  for (const [key, named] of Object.entries({ decisions: rules, exceptions: rules.filter(({ when }) => when) })) {
    const record = schema.properties?.[key];
    if (typeof record !== "object" || typeof record.additionalProperties !== "object") throw new Error(`No ${key}.`);
    const value = record.additionalProperties;
    record.properties = Object.fromEntries(named.map(({ id, reason }) => [id, { ...value, description: reason }]));
  }
  return `${JSON.stringify({ title: "Belay policy", allowComments: true, allowTrailingCommas: true, ...schema }, undefined, 2)}\n`;
}

/** The text of each generated file, by its path in the project. */
export function generatedFiles(): Record<string, string> {
  const packs = readPacks();
  return { "docs/rules.md": reference(packs), [`policies/${SCHEMA_FILE}`]: jsonSchema(packs) };
}

if (import.meta.main) {
  for (const [path, text] of Object.entries(generatedFiles())) writeFileSync(new URL(path, ROOT), text);
}
