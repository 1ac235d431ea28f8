import { basename } from "node:path";
import * as vscode from "vscode";
import { concerns, viewOf } from "../../guard/view.ts";
import { describeAccess, describeTier } from "../../peers/describe.ts";
import { approvePairing, DEFAULT_DAYS, denyPairing } from "../../peers/manage.ts";
import { listPeers, type Peer } from "../../peers/registry.ts";
import { TIERS } from "../../peers/tiers.ts";
import { tell, watchedFolders, type Context } from "../context.ts";
import type { Review } from "../panel/review.ts";
import { when } from "../wording.ts";

const reviewId = ({ id }: Peer): string => `peer-${id}`;

function pairingReview({ caller }: Context, peer: Peer): Review {
  const { id, name, root, address, createdAt } = peer;
  const access = describeAccess(caller, peer);
  return {
    id: reviewId(peer),
    label: `Pair ${name}`,
    files: [],
    content: () => ({
      title: `"${name}" asks to pair`,
      subtitle: `With ${basename(root)} · from ${address} at ${when(createdAt)}`,
      quote: { heading: "Pair only if your agent shows this code", text: id },
      sections: [{ heading: "Besides its tier's files, it gets", items: access }],
      assurance: {
        tone: "neutral",
        text: `Its token lasts ${DEFAULT_DAYS} days. "Belay: Manage Peers" revokes it at once.`,
      },
      accept: TIERS.map((tier) => ({ label: `Tier ${tier}: ${describeTier(tier)}`, button: "Pair" })),
      reject: { button: "Deny" },
    }),
    async accept(option) {
      if (!vscode.workspace.isTrusted) throw new Error("A peer cannot be paired in Restricted Mode.");
      await approvePairing(caller, root, id, { tier: TIERS[option] });
    },
    async reject() {
      await denyPairing(caller, root, id);
    },
  };
}

/** Keeps the panel's queue in step with the pairing requests. A stranger can ask, so none opens the panel by itself. */
export function presentPairings(context: Context, shown: Set<string>): void {
  const { caller, panel } = context;
  const view = viewOf(caller, watchedFolders());
  const waiting = listPeers(caller).filter(
    ({ state, root }) => state === "pending" && concerns(view, { roots: [root], project: root, cwd: root }),
  );
  const ids = new Set(waiting.map(reviewId));
  for (const id of shown.difference(ids)) {
    panel.withdraw(id);
    shown.delete(id);
  }
  const [first] = waiting;
  if (first && shown.size === 0) {
    tell("Information", `"${first.name}" asks to pair with Belay.`, {
      Review: ["belay.reviewPending", reviewId(first)],
    });
  }
  for (const peer of waiting.filter((each) => !shown.has(reviewId(each)))) {
    shown.add(reviewId(peer));
    panel.offer(pairingReview(context, peer));
  }
}
