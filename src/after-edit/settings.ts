// Which checks follow an edit, and whether the person has approved them.
import * as z from "zod/mini";
import { isRestricted } from "../guard/windows.ts";
import type { Caller } from "../store/caller.ts";
import { errorMessage } from "../store/errors.ts";
import { parseSettings } from "../trust/settings.ts";
import { readSubject } from "../trust/trust.ts";
import { standingIn } from "../trust/workspace-file.ts";
import { hasSettings, SETTINGS_FILE, settingsPath } from "./place.ts";

export const TOOL_IDS = ["prettier", "eslint", "ruff", "dotnet-format", "psscriptanalyzer"] as const;

export type ToolId = (typeof TOOL_IDS)[number];

const text = z.string().check(z.regex(/\S/, "must not be empty"));

const command = z.strictObject({
  files: z.union([text, z.array(text)], "must be a glob or a list of globs"),
  run: text,
});

const tool = z.pipe(
  z.string().check(z.trim(), z.toLowerCase()),
  z.enum(TOOL_IDS, `must be one of ${TOOL_IDS.join(", ")}`),
);

const schema = z.strictObject({
  tools: z._default(z.array(tool), [...TOOL_IDS]),
  commands: z._default(z.array(command), []),
  fix: z._default(z.boolean(), true),
  timeoutSeconds: z._default(z.number().check(z.positive("must be more than 0")), 90),
});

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

export const parseAfterEdit = (source: string): Settings =>
  parseSettings({ path: SETTINGS_FILE, text: source }, schema);

export type AfterEdit =
  | { readonly state: "on"; readonly settings: Settings }
  /** `lapsed`: the person approved checks here and expects them, but they cannot run. */
  | { readonly state: "off" | "lapsed"; readonly why: string };

export function readAfterEdit(caller: Caller, root: string): AfterEdit {
  const off = (why: string): AfterEdit => ({ state: "off", why });
  if (!hasSettings(root)) return off("Nobody has turned checks on in this workspace.");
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
