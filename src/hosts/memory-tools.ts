// Tools with which a host keeps memory in a store of its own, where no file write shows what is kept.
import type { ToolArguments } from "./tool-arguments.ts";

const TEXT_KEYS: Readonly<Record<string, readonly string[]>> = {
  save_memory: ["fact"], // Gemini CLI
  store_memory: ["fact"], // Copilot CLI
  update_memory: ["knowledge_to_store"], // Cursor
  create_memory: ["Content"], // Antigravity
  memory: ["file_text", "new_str", "insert_text"], // VS Code
};

/** The text that the call would have its host remember beyond this conversation. */
export function rememberedBy(tool: string, args: ToolArguments): string | undefined {
  const keys = Object.hasOwn(TEXT_KEYS, tool) ? TEXT_KEYS[tool] : undefined;
  if (!keys || /^\/memories\/session\/(?!.*\.\.)/s.test(args.text("path") ?? "")) return undefined;
  return args.text(keys)?.trim() || undefined;
}
