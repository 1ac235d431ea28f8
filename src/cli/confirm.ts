import { printable } from "./output.ts";

export const hasTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Asks on stderr, so that stdout holds only the result. Undefined when the person ends the input or aborts. */
export async function prompt(question: string, signal?: AbortSignal): Promise<string | undefined> {
  const { createInterface } = await import("node:readline");
  const terminal = createInterface({ input: process.stdin, output: process.stderr, signal });
  const answer = await new Promise<string | undefined>((resolve) => {
    terminal.once("close", () => resolve(undefined));
    terminal.question(printable(question), resolve);
  });
  terminal.close();
  if (answer === undefined) process.stderr.write("\n");
  return answer?.trim();
}

/** Returns when the person agrees, by `--yes` or at the terminal, and throws otherwise. */
export async function confirm(question: string, { yes }: { readonly yes?: boolean }): Promise<void> {
  if (yes) return;
  if (!hasTerminal()) throw new Error("Nothing was changed: there is no terminal to confirm in. Add --yes to agree.");
  const answer = await prompt(`${question} [y/N] `);
  if (!/^y(es)?$/i.test(answer ?? "")) throw new Error("Nothing was changed.");
}
