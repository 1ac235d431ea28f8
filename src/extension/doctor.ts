import { clearWarnings } from "../guard/health.ts";
import { HOST_NAMES } from "../hosts/protocol.ts";
import * as setup from "../setup/index.ts";
import type { Section } from "../webview/protocol.ts";
import { openFolders, tell, withProgress, type Context } from "./context.ts";
import { confirmInPanel } from "./panel/confirm.ts";
import { when } from "./wording.ts";

export async function runDoctor({ caller, panel, monitor }: Context): Promise<void> {
  const [cwd = caller.cwd] = openFolders();
  const { ok, hosts, warnings } = await withProgress("Trying each hook", () => setup.runDoctor({ ...caller, cwd }));
  monitor.readHooks();
  if (hosts.every(({ state }) => state === "absent") && warnings.length === 0) {
    return tell("Warning", "No hook is set up, so no agent is protected.", { "Set Up Hooks": ["belay.setUpHooks"] });
  }
  const sections: Section[] = [
    ...hosts.map(({ host, checks }) => ({
      heading: HOST_NAMES[host],
      items: checks.map(({ ok, message }) => ({ name: message, note: "", status: ok ? "passed" : "failed" }) as const),
    })),
    {
      heading: "Warnings of the last day",
      items: warnings.map(({ message, at }) => ({ name: message, note: when(at), status: "failed" }) as const),
    },
  ];
  const agreed = await confirmInPanel(panel, {
    title: ok ? "The hooks work" : "Something needs your attention",
    subtitle: "Each hook was called as its agent would call it. No command was run.",
    sections: sections.filter(({ items }) => items.length > 0),
    action: warnings.length > 0 ? "Clear Warnings" : undefined,
  });
  if (agreed) clearWarnings(caller);
}
