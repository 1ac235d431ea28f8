// Codex skips a hook, silently, until the person approves it. Belay reads that approval and never writes it.
import { dirname, join } from "node:path";
import { parse } from "smol-toml";
import * as z from "zod/mini";
import { readExactText } from "../store/changes.ts";
import { sha256 } from "../store/hash.ts";
import { realPath } from "../store/real-path.ts";
import { findOurs } from "./hook-file.ts";
import { childOf, parseJsonc } from "./jsonc.ts";
import type { Registration } from "./registrations.ts";

const configSchema = z.object({
  features: z.optional(z.object({ hooks: z.optional(z.unknown()) })),
  hooks: z.optional(
    z.object({
      state: z.optional(
        z.record(z.string(), z.object({ trusted_hash: z.optional(z.string()), enabled: z.optional(z.boolean()) })),
      ),
    }),
  ),
});

/** Codex hashes these fields as JSON with sorted keys. */
export function codexTrustHash(event: string, handler: Readonly<Record<string, unknown>>, matcher?: unknown): string {
  const { command, statusMessage, timeout, type } = handler;
  const identity = { event_name: event, hooks: [{ async: false, command, statusMessage, timeout, type }], matcher };
  return `sha256:${sha256(JSON.stringify(identity))}`;
}

/** Why Codex would skip Belay's before-tool hook, if it would. */
export function codexObstacle(registration: Registration): string | undefined {
  const { path } = registration;
  const configPath = join(dirname(path), "config.toml");
  const text = readExactText(configPath) ?? "";
  let config: z.infer<typeof configSchema>;
  try {
    config = configSchema.parse(parse(text.replace(/^\uFEFF/, "")));
  } catch {
    // The parser's message quotes the file, which may hold a secret.
    return `${configPath} does not parse, so Codex's approval of the hook cannot be read.`;
  }
  if (config.features?.hooks === false) return `Hooks are switched off under [features] in ${configPath}.`;

  const ours = findOurs(parseJsonc(readExactText(path) ?? ""), registration).find(
    ({ event }) => event === "PreToolUse",
  );
  const state = [path, join(realPath(dirname(path)), "hooks.json")]
    .map((file) => config.hooks?.state?.[`${file}:pre_tool_use:${ours?.place.join(":")}`])
    .find(Boolean);
  if (state?.enabled === false) return "The hook is switched off in Codex. Switch it on there with /hooks.";
  const { command, timeout, type } = registration.handler("before-tool");
  const matcher: unknown = childOf(ours?.group, "matcher")?.value;
  const statusMessage: unknown = childOf(ours?.node, "statusMessage")?.value;
  if (state?.trusted_hash === codexTrustHash("pre_tool_use", { command, statusMessage, timeout, type }, matcher))
    return undefined;
  return "The hook is pending approval in Codex, which skips it until then. Start Codex and trust it, or use /hooks there.";
}
