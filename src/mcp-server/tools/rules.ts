import { log } from "../../guard/log.ts";
import { MEMORY_FOLDER } from "../../memory/places.ts";
import { blockBody, RULES_FILE } from "../../rules/content.ts";
import { planRules } from "../../rules/sync.ts";
import { z } from "../sdk.ts";
import { sourceOf, tool, type Session } from "../tool.ts";

const reads = [RULES_FILE, MEMORY_FOLDER];
const input = z.strictObject({});

async function drift(session: Session) {
  const targets = (await planRules(session)).map(({ name, state, remark }) => ({ name, state, remark }));
  return { inSync: targets.every(({ state }) => state === "in-sync"), targets };
}

export const rulesTools = [
  tool({
    name: "rules_read",
    description: "The project's approved rules.",
    input,
    reads,
    async run(session) {
      const { body, isEmpty } = await blockBody(session);
      return { text: isEmpty ? "" : body };
    },
  }),
  tool({
    name: "rules_validate",
    description: "Whether each agent's instruction file holds the approved rules as they are now.",
    input,
    reads,
    run: drift,
  }),
  tool({
    name: "rules_sync",
    description: "Ask the person to bring the instruction files up to date. They see the diff, and apply it.",
    input,
    changes: true,
    reads,
    async run(session) {
      const state = await drift(session);
      if (state.inSync) return { ...state, status: "in-sync" };
      const labels = { agent: sourceOf(session), workspace: session.root };
      await log(session.caller, { kind: "sync", outcome: "queued", summary: "Asked for a rules sync", ...labels });
      return { ...state, status: "waiting", note: 'Nothing was written. Ask the person to run "belay rules sync".' };
    },
  }),
];
