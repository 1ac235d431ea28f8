import * as vscode from "vscode";
import { readJobLog, waitForJob, type Job } from "../../bridge/index.ts";
import { inBackground, type Context } from "../context.ts";
import { visible } from "../visible-text.ts";

const channels = new WeakMap<Context, { readonly output: vscode.OutputChannel; viewing: number }>();

/** One output channel shows the job that was last asked for, as it runs. */
export function showLog(context: Context, { id }: Job): void {
  const channel = channels.get(context) ?? { output: vscode.window.createOutputChannel("Belay Job"), viewing: 0 };
  if (!channels.has(context)) context.extension.subscriptions.push(channel.output);
  channels.set(context, channel);
  const viewing = ++channel.viewing;
  channel.output.replace(`[belay] ${id}\n`);
  channel.output.show(true);
  let from = 0;
  const following = waitForJob(context.caller, id, () => {
    if (channel.viewing !== viewing) return;
    const { text, end } = readJobLog(context.caller, id, from);
    if (text) channel.output.append(visible(text));
    from = end;
  });
  inBackground(context.log, following);
}
