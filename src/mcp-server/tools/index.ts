import { disclose, IDENTITY_FILES } from "../../peers/disclosure.ts";
import { isAllowedBy, manifestsOf } from "../gate.ts";
import { z } from "../sdk.ts";
import { sourceOf, tool, type Tool } from "../tool.ts";
import { guardTools } from "./guard.ts";
import { jobTools } from "./jobs.ts";
import { memoryTools } from "./memory.ts";
import { rulesTools } from "./rules.ts";

export const TOOLS: readonly Tool[] = [
  ...guardTools,
  ...memoryTools,
  ...rulesTools,
  ...jobTools,
  tool({
    name: "identity_read",
    description: "For a paired peer: who this workspace's agent is, as far as the person shares that with you.",
    input: z.strictObject({ file: z.enum(IDENTITY_FILES).optional().describe("By default, those of your tier.") }),
    async run({ caller, peer }, { file }) {
      if (!peer) throw new Error("Only a paired peer is told that.");
      return { tier: peer.tier, files: await disclose(caller, peer, file) };
    },
  }),
  tool({
    name: "belay_capabilities",
    description: "Who Belay takes you for, and which of its tools you may call now.",
    input: z.strictObject({}),
    run(session) {
      const manifests = manifestsOf(session);
      const tools = TOOLS.filter((each) => manifests.every((manifest) => isAllowedBy(manifest, each)));
      return {
        client: sourceOf(session),
        paired: session.peer !== undefined,
        tier: session.peer?.tier,
        manifests: manifests.map(({ name }) => name),
        tools: tools.map(({ name }) => name),
      };
    },
  }),
];
