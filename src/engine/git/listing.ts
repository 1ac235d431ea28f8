import type { Stream } from "../text.ts";
import type { GitCall } from "./call.ts";
import type { Repository } from "./repository.ts";

/** Lines that git would print, worked out only when a later step does something risky with them. */
export async function listing(
  call: GitCall,
  isUnderstood: boolean,
  lines: (repository: Repository) => Promise<readonly string[]>,
): Promise<Stream | undefined> {
  const repository = call.step.captured && isUnderstood && call.step.wantsDetail() ? call.repository() : undefined;
  return repository && { text: (await lines(repository)).map((line) => `${line}\n`).join(""), swept: true };
}
