// What plugins need at activation. The rest loads when a command runs.
import { hasJournal } from "../../plugins/journal.ts";
import { tell, type Context } from "../context.ts";

const actions = () => import("./actions.ts");
const updates = () => import("./updates.ts");

export const pluginCommands = (context: Context): Record<string, () => unknown> => ({
  buildPlugin: async () => (await actions()).build(context),
  verifyPlugin: async () => (await actions()).verify(context),
  installPlugin: async () => (await actions()).install(context),
  listPlugins: async () => (await actions()).list(context),
  runProvider: async () => (await actions()).run(context),
  updatePlugin: async () => (await updates()).update(context),
  settleConflict: async () => (await updates()).settle(context),
  rollBackPlugin: async () => (await updates()).rollBack(context),
});

/** Puts right an update that was cut off. */
export async function recoverPlugins({ caller }: Context): Promise<void> {
  const outcome = hasJournal(caller) && (await (await import("../../plugins/swap.ts")).recover(caller));
  if (outcome) tell("Warning", outcome);
}
