import * as vscode from "vscode";
import { HOST_IDS, HOST_NAMES } from "../../hosts/protocol.ts";
import type { Context } from "../context.ts";
import type { State } from "../status.ts";
import { counted, sentence } from "../wording.ts";

/** Beside Belay's own item. It has a label only while it restricts something. */
export function accessItem({ monitor }: Context): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("access", vscode.StatusBarAlignment.Left, 0.9);
  item.name = "Belay: Agent Access";
  item.command = "belay.setAccess";

  function draw({ access }: State): void {
    const hosts = HOST_IDS.filter((host) => access?.hosts[host]).map((host) => HOST_NAMES[host]);
    const label = access?.all ? sentence(access.all) : hosts.length > 0 ? counted(hosts.length, "manifest") : "";
    const limits = [
      access?.all && `All agents are ${access.all}.`,
      hosts.length > 0 && `Under a manifest: ${hosts.join(", ")}.`,
    ];
    item.text = label ? `$(lock) ${label}` : "$(unlock)";
    item.tooltip = `${limits.filter(Boolean).join(" ") || "Agents have full access, under Belay's policy."} Click to change.`;
    item.accessibilityInformation = { label: item.tooltip, role: "button" };
  }

  draw(monitor.state);
  item.show();
  return vscode.Disposable.from(item, monitor.onChange(draw));
}
