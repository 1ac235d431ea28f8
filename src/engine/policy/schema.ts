import * as z from "zod/mini";
import { partsOf } from "./command-pattern.ts";
import { MAX_PARTS } from "./wildcards.ts";

const MAX_PATTERN_LENGTH = 1000;
const MAX_WILDCARDS = 128;

const described = <T extends z.ZodMiniType>(schema: T, description: string): T => schema.check(z.describe(description));

const optional = <T extends z.ZodMiniType>(schema: T, description: string): z.ZodMiniOptional<T> =>
  z.optional(described(schema, description));

const text = z.string().check(
  z.regex(/\S/, "must not be empty"),
  z.maxLength(MAX_PATTERN_LENGTH, `is longer than the limit of ${MAX_PATTERN_LENGTH} characters`),
  z.refine(
    (value) => value.split("*").length - 1 <= MAX_WILDCARDS,
    `has more than the limit of ${MAX_WILDCARDS} wildcards`,
  ),
);

const decision = z.enum(["allow", "ask", "deny"], 'must be "allow", "ask" or "deny"');

const ruleId = z
  .string()
  .check(z.regex(/^[a-z0-9][a-z0-9.-]{0,79}$/, "must be lower-case letters, digits, dots and dashes"));

const argumentsPattern = text.check(
  z.refine((pattern) => partsOf(pattern).length <= MAX_PARTS, `must have at most ${MAX_PARTS} words`),
);

const commandPattern = argumentsPattern.check(
  z.refine(
    (pattern) => !/^[-!]|^\.\.\.$|[/\\]/.test(partsOf(pattern)[0] ?? ""),
    "must start with a program's name, without its folder",
  ),
);

const pathPattern = text.check(
  z.refine((pattern) => pattern.split("/").length <= MAX_PARTS, `must have at most ${MAX_PARTS} parts`),
  z.refine((pattern) => !pattern.includes("\\"), "must use forward slashes"),
  z.refine((pattern) => !/^!?\.\.?\//.test(pattern), 'must not start with "./" or "../": it matches at any depth'),
  z.refine((pattern) => !pattern.endsWith("/"), 'must end in "/**" to cover a folder'),
);

const namePattern = text.check(z.regex(/^[^/\\]*$/, "must be a name, not a path"));

const example = z.union([
  z.string(),
  z.strictObject({ shell: z.enum(["bash", "powershell", "cmd"]), command: z.string() }),
  z.looseObject({ kind: z.enum(["write", "delete", "move", "read", "fetch", "mcp"]) }),
]);

const ruleFields = {
  id: described(ruleId, 'Names the rule in findings and in the log: "acme.wipe".'),
  reason: described(text, "Why the rule exists, in plain words."),
  instead: optional(text, "A safer way, addressed to the agent."),
  when: optional(z.array(commandPattern), 'Commands that raise the rule: "acmectl db wipe|reset --force".'),
  unless: optional(z.array(argumentsPattern), 'Arguments that make such a command harmless: "--dry-run".'),
  files: optional(z.array(pathPattern), 'Files whose change or removal raises the rule: "db/migrations/**".'),
  keys: optional(z.array(text), 'In JSON or TOML `files`, the only settings that raise the rule: "scripts.*install".'),
};

const lists = {
  secrets: optional(z.array(pathPattern), 'Files that hold secrets: "*.vault", "~/.acme/token".'),
  remade: optional(
    z.strictObject({ folders: z.optional(z.array(namePattern)), files: z.optional(z.array(namePattern)) }),
    "Names of ignored folders and files that a build remakes, so that deleting them loses nothing.",
  ),
};

/** A file in `policies/`. Tests check it; the hook takes it as it is. */
export const packSchema = z.strictObject({
  title: text,
  rules: z.array(
    z.strictObject({
      ...ruleFields,
      decision,
      /** The decision at the `strict` level, where it differs. */
      atStrict: z.optional(decision),
      /** Raised only when what the command prints reaches the agent. */
      onOutput: z.optional(z.boolean()),
      undo: z.enum(["snapshot", "none", "review"]),
      examples: z.strictObject({
        /** The manifest under which they are judged. */
        under: z.optional(z.enum(["read-only", "write job"])),
        match: z.array(example),
        pass: z.array(example),
      }),
    }),
  ),
  ...lists,
  /** Files that count as secret when their content looks it. */
  possibleSecrets: z.optional(z.array(pathPattern)),
});

const ownRule = z
  .strictObject({
    ...ruleFields,
    decision: described(z.enum(["ask", "deny"], 'must be "ask" or "deny"'), "What follows."),
  })
  .check(z.refine((rule) => Boolean(rule.when?.length || rule.files?.length), 'needs "when" or "files"'));

/** The `policy.json` of a user or a workspace. */
export const policyFileSchema = z.strictObject({
  $schema: z.optional(z.string()),
  version: optional(z.literal(1, "must be 1, the only version that this Belay reads"), "The version of this format."),
  level: optional(
    z.enum(["relaxed", "standard", "strict"], 'must be "relaxed", "standard" or "strict"'),
    "relaxed allows losses that a snapshot can undo; strict also asks about code that cannot be read.",
  ),
  rules: optional(z.array(ownRule), "Rules of your own."),
  decisions: optional(z.record(ruleId, decision), "Another decision for a rule, by its id. A deny never changes."),
  protectedFolders: optional(
    z.array(
      text.check(z.regex(/^(?!.*(?:^|\/)\.\.?(?:\/|$))[^/\\*][^\\*]*$/, "must be a folder below the project root")),
    ),
    "Folders in which a change needs a justification and two confirmations, in place of Plugins, Memory, Personality and Skills.",
  ),
  exceptions: optional(
    z.record(ruleId, z.array(argumentsPattern)),
    'Arguments with which a command rule does not apply, by its id: { "kubernetes.delete": ["--context=kind-*"] }.',
  ),
  ...lists,
});

export type Pack = z.infer<typeof packSchema>;
export type PolicyFile = z.infer<typeof policyFileSchema>;
