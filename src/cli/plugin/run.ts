import { buffer } from "node:stream/consumers";
import { readJson, requestSchema, runProvider } from "../../plugins/index.ts";
import { EXIT } from "../exit-codes.ts";
import { findingData, printFindings } from "../findings.ts";
import { untilInterrupted } from "../interrupt.ts";
import { oneLine, print, printJson, styled } from "../output.ts";
import { loadRedactor } from "../../store/redact/redactor.ts";
import { openSite, type PluginOptions } from "./session.ts";

async function requestOf(prompt: string | undefined) {
  if (prompt !== undefined) return { messages: [{ role: "user", content: prompt }] };
  if (process.stdin.isTTY) throw new Error('Give a prompt, or {"messages": […], "tools": […]} on stdin.');
  const input = await buffer(process.stdin);
  return input.length === 0 ? { messages: [] } : readJson("stdin", input, requestSchema);
}

export async function run(name: string, prompt: string | undefined, { json, timeout }: PluginOptions): Promise<void> {
  const site = openSite();
  const request = await requestOf(prompt);
  const { choices, usage, withheld } = await untilInterrupted((signal) =>
    runProvider(site, name, request, { timeout, signal }),
  );
  if (withheld.length > 0)
    process.exitCode = withheld.some(({ decision }) => decision === "deny") ? EXIT.deny : EXIT.ask;
  if (json) {
    return printJson({
      choices,
      usage,
      withheld: withheld.map((one) => ({ ...one, findings: one.findings.map(findingData) })),
    });
  }
  const { content, tool_calls: calls } = choices[0].message;
  const redactor = await loadRedactor(site.caller, [site.root]);
  const describe = ({ function: { name: tool, arguments: given = "" } }: (typeof calls)[number]): string =>
    oneLine(redactor.text(`  ${tool} ${typeof given === "string" ? given : JSON.stringify(given)}`));
  if (content) print(content);
  for (const call of calls) print(styled("green", "allow"), describe(call));
  for (const { call, decision, findings } of withheld) {
    print(styled("red", `${decision}, withheld`), describe(call));
    printFindings(findings, [site.root]);
  }
}
