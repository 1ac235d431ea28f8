import { basename } from "node:path";
import * as vscode from "vscode";
import { parseManifest } from "../../manifest/parse.ts";
import { describeAccess, describeTier, stateOf } from "../../peers/describe.ts";
import { changeTerms, revokePeer, rotateToken } from "../../peers/manage.ts";
import { isAdmitted, listPeers, type Peer } from "../../peers/registry.ts";
import { TIERS } from "../../peers/tiers.ts";
import { approve, readSubject } from "../../trust/trust.ts";
import { tell, type Context } from "../context.ts";
import { confirmInPanel } from "../panel/confirm.ts";
import { pickRoot } from "../pick-root.ts";
import { inert } from "../visible-text.ts";
import { when } from "../wording.ts";
import { listeners, startListening } from "./listening.ts";

interface Choice extends vscode.QuickPickItem {
  run(): unknown;
}

const choose = async (title: string, choices: readonly Choice[]): Promise<unknown> =>
  (await vscode.window.showQuickPick(choices, { title }))?.run();

async function giveManifest({ caller, panel }: Context, peer: Peer): Promise<void> {
  const dialog = {
    title: `Manifest for ${peer.name}`,
    defaultUri: vscode.Uri.file(peer.root),
    filters: { Manifests: ["json"] },
  };
  const [file] = (await vscode.window.showOpenDialog(dialog)) ?? [];
  if (!file) return;
  const subject = readSubject(file.fsPath);
  const { manifest, problem } = parseManifest(subject.text, basename(subject.path));
  if (problem) throw new Error(problem);
  const agreed = await confirmInPanel(panel, {
    title: `Let "${peer.name}" do this?`,
    subtitle: subject.path,
    sections: [{ heading: "It gets", items: describeAccess(caller, peer, manifest) }],
    assurance: { tone: "neutral", text: "Any change to the file makes the peer read-only again." },
    action: "Approve Manifest",
  });
  if (!agreed) return;
  await approve(caller, subject);
  await changeTerms(caller, peer.root, peer.id, { manifest: subject.path });
}

function managePeer(context: Context, peer: Peer): Promise<unknown> {
  const { caller } = context;
  const { id, name, root } = peer;
  async function rotate(): Promise<void> {
    await vscode.env.clipboard.writeText((await rotateToken(caller, root, id)).token);
    tell("Information", `The new token of ${name} is on the clipboard. It is not shown again.`);
  }
  return choose(name, [
    { label: "Revoke", description: "ends its access at once", run: () => revokePeer(caller, root, id) },
    ...TIERS.filter((tier) => tier !== peer.tier).map((tier) => ({
      label: `Change to Tier ${tier}`,
      description: describeTier(tier),
      run: () => changeTerms(caller, root, id, { tier }),
    })),
    { label: "Choose a Manifest…", description: "what it may do", run: () => giveManifest(context, peer) },
    ...(peer.manifest
      ? [{ label: "Make Read-Only", run: () => changeTerms(caller, root, id, { manifest: undefined }) }]
      : []),
    { label: "Rotate Token", description: "voids the old one, and copies the new one", run: rotate },
  ]);
}

export async function managePeers(context: Context): Promise<void> {
  const root = await pickRoot();
  if (!root) return;
  const listener = listeners.get(root);
  const peers = listPeers(context.caller, root).filter(({ state }) => state !== "denied");
  await choose("Manage Peers", [
    listener
      ? { label: "$(debug-stop) Stop Listening", description: listener.url, run: () => listener.dispose() }
      : {
          label: "$(broadcast) Listen for Peers",
          description: "on this machine only, until the window closes",
          run: () => startListening(context, root),
        },
    ...peers.map((peer) => ({
      label: peer.name,
      description: `${stateOf(peer)} · ${peer.id}`,
      detail: isAdmitted(peer)
        ? inert(
            `Tier ${peer.tier} · ${peer.manifest ? basename(peer.manifest) : "read-only"} · until ${when(peer.expiresAt)}`,
          )
        : undefined,
      run: () => (isAdmitted(peer) ? managePeer(context, peer) : context.panel.open(`peer-${peer.id}`)),
    })),
  ]);
}
