// Which checks follow an edit, and whether the person has approved them.
import * as z from "zod/mini";
import { isRestricted } from "../guard/windows.ts";
import type { Caller } from "../store/caller.ts";
import { errorMessage } from "../store/errors.ts";
import { parseSettings } from "../store/settings-file.ts";
import { readSubject } from "../trust/trust.ts";
import { standingIn } from "../trust/workspace-file.ts";
import { hasSettings, SETTINGS_FILE, settingsPath } from "./place.ts";

export const TOOL_IDS = ["prettier", "eslint", "ruff", "dotnet-format", "psscriptanalyzer"] as const;

export type ToolId = (typeof TOOL_IDS)[number];

const text = (what: string) => z.string(`must be ${what}`).check(z.regex(/\S/, `must be ${what}`));

const command = z.strictObject(
  {
    files: z.union([text("a glob"), z.array(text("a glob"))], "must be a glob or a list of globs"),
    run: text("a command"),
  },
  'must have only "files" and "run"',
);

const tool = z.pipe(
  z.string("must be text").check(z.trim(), z.toLowerCase()),
  z.enum(TOOL_IDS, `must be one of ${TOOL_IDS.join(", ")}`),
);

const schema = z.strictObject(
  {
    tools: z._default(z.array(tool, "must be a list"), [...TOOL_IDS]),
    commands: z._default(z.array(command, "must be a list"), []),
    fix: z._default(z.boolean("must be true or false"), true),
    timeoutSeconds: z._default(z.number("must be a number").check(z.positive("must be more than 0")), 90),
  },
  'must be an object with only "tools", "commands", "fix" and "timeoutSeconds"',
);

export type Settings = z.infer<typeof schema>;

export const STARTER = `{
  // Each runs only on its own kind of file, and Prettier and ESLint only where the project configures them.
  "tools": [${TOOL_IDS.map((id) => `"${id}"`).join(", ")}],
  // Your own, such as { "files": "*.go", "run": "gofmt -w {file}" }
  "commands": [],
  // With false, the tools report and change nothing.
  "fix": true
}
`;

export function parseAfterEdit(source: string): Settings {
  try {
    return parseSettings(source, schema);
  } catch (cause) {
    throw new Error(`${SETTINGS_FILE} cannot be used: ${errorMessage(cause)}.`, { cause });
  }
}

export type AfterEdit =
  | { readonly state: "on"; readonly settings: Settings }
  /** `lapsed`: the person approved checks here and expects them, but they cannot run. */
  | { readonly state: "off" | "lapsed"; readonly why: string };

export function readAfterEdit(caller: Caller, root: string): AfterEdit {
  const off = (why: string): AfterEdit => ({ state: "off", why });
  if (!hasSettings(root)) return off("They have not been turned on in this workspace.");
  if (isRestricted(caller, root)) return off("The folder is open in Restricted Mode.");
  let isApproved = false;
  try {
    const subject = readSubject(settingsPath(root));
    const standing = standingIn(caller, root, subject);
    if (standing === "unknown") return off(`${SETTINGS_FILE} is not approved.`);
    if (standing === "elsewhere") return off(`${SETTINGS_FILE} is reached through a link that leaves the workspace.`);
    if (standing === "changed") return { state: "lapsed", why: `${SETTINGS_FILE} has changed since it was approved.` };
    isApproved = true;
    return { state: "on", settings: parseAfterEdit(subject.text) };
  } catch (error) {
    return { state: isApproved ? "lapsed" : "off", why: errorMessage(error) };
  }
}
