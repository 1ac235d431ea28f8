import { basename, resolve } from "node:path";
import { parseManifest } from "../../manifest/parse.ts";
import { describeAccess, describeTier, stateOf } from "../../peers/describe.ts";
import * as peers from "../../peers/manage.ts";
import type { Issued } from "../../peers/pairing.ts";
import { listPeers, type Peer } from "../../peers/registry.ts";
import type { Tier } from "../../peers/tiers.ts";
import { thisProcess } from "../../store/caller.ts";
import { realPath } from "../../store/real-path.ts";
import { approve, readSubject } from "../../trust/trust.ts";
import { confirm } from "../confirm.ts";
import { oneLine, print, printError, printJson, styled } from "../output.ts";
import { localTime } from "../wording.ts";
import { requireWorkspace } from "../workspace.ts";

export interface PeerOptions extends peers.Terms {
  readonly yes?: boolean;
  readonly json?: boolean;
}

const caller = thisProcess();
const here = (): string => realPath(requireWorkspace(caller));

function dataOf(peer: Peer): object {
  const { id, name, address, tier, manifest, expiresAt } = peer;
  return {
    code: id,
    name,
    state: stateOf(peer),
    address,
    tier,
    manifest,
    expiresAt: new Date(expiresAt).toISOString(),
  };
}

const report = (peer: Peer, sentence: string, { json }: PeerOptions): void =>
  json ? printJson(dataOf(peer)) : print(sentence);

function reportToken({ peer, token }: Issued, { json }: PeerOptions): void {
  if (json) return printJson({ ...dataOf(peer), token });
  print(`The token of ${peer.name}, valid until ${localTime(peer.expiresAt)}. It is not shown again.\n${token}`);
}

/** Shows all that the peer would get. A yes also approves the manifest as it was shown. */
async function agreeOn(question: string, name: string, options: PeerOptions): Promise<peers.Terms> {
  const { tier = "public", days, json, yes } = options;
  const subject = options.manifest === undefined ? undefined : readSubject(resolve(caller.cwd, options.manifest));
  const loaded = subject && parseManifest(subject.text, basename(subject.path));
  if (loaded?.problem)
    throw new Error(`Nothing was changed. ${loaded.problem.replace(/ Read-only applies instead\.$/, "")}`);
  const access = describeAccess(caller, { name, root: here() }, loaded?.manifest);
  for (const { name: label, note } of [{ name: "Identity", note: describeTier(tier) }, ...access]) {
    if (!json) print(styled("dim", `  ${label}:`.padEnd(15)), oneLine(note));
    else if (!yes) printError(`${label}: ${oneLine(note)}`);
  }
  await confirm(question, options);
  if (subject) await approve(caller, subject);
  return { tier, days, manifest: subject?.path };
}

export function list({ json }: PeerOptions): void {
  const all = listPeers(caller, here());
  if (json) return printJson(all.map(dataOf));
  if (all.length === 0) print('No peer is paired here, and none has asked. "belay peer serve" lets them ask.');
  for (const peer of all) {
    const { id, name, state, address, tier, manifest, expiresAt } = peer;
    const terms =
      state === "pending" || state === "denied"
        ? `from ${address}`
        : `${tier}, ${manifest ? basename(manifest) : "read-only"}`;
    print(
      `${id}  ${stateOf(peer).padEnd(9)}`,
      styled("bold", name),
      styled("dim", `  ${oneLine(terms)}, until ${localTime(expiresAt)}`),
    );
  }
}

export async function approveRequest(code: string, options: PeerOptions): Promise<void> {
  const { name, address } = peers.findRequest(caller, here(), code);
  const terms = await agreeOn(`Pair "${name}" at ${address}?`, name, options);
  report(
    await peers.approvePairing(caller, here(), code, terms),
    `Approved. Only that requester can collect the token.`,
    options,
  );
}

export async function deny(code: string, options: PeerOptions): Promise<void> {
  const peer = await peers.denyPairing(caller, here(), code);
  report(peer, `Denied ${peer.name}.`, options);
}

export async function add(name: string, options: PeerOptions): Promise<void> {
  const terms = await agreeOn(`Make a token for "${oneLine(name)}"?`, name, options);
  reportToken(await peers.addPeer(caller, here(), name, terms), options);
}

export async function setTier(key: string, tier: Tier, options: PeerOptions): Promise<void> {
  const { id, name } = peers.findPeer(caller, here(), key);
  if (tier === "full") await confirm(`Share ${describeTier(tier)} with "${name}"?`, options);
  report(await peers.changeTerms(caller, here(), id, { tier }), `${name} now gets ${describeTier(tier)}.`, options);
}

export async function setManifest(key: string, options: PeerOptions): Promise<void> {
  const { id, name, tier } = peers.findPeer(caller, here(), key);
  const { manifest } =
    options.manifest === undefined ? options : await agreeOn(`Let "${name}" do this?`, name, { ...options, tier });
  const peer = await peers.changeTerms(caller, here(), id, { manifest });
  report(peer, `${name} is now ${manifest ? `under ${oneLine(manifest)}` : "read-only"}.`, options);
}

export async function rotate(key: string, options: PeerOptions): Promise<void> {
  const { id, name } = peers.findPeer(caller, here(), key);
  await confirm(`Void the token of "${name}", and make a new one?`, options);
  reportToken(await peers.rotateToken(caller, here(), id, options.days), options);
}

export async function revoke(key: string, options: PeerOptions): Promise<void> {
  const peer = await peers.revokePeer(caller, here(), key);
  if (options.json) printJson({ ...dataOf(peer), state: "revoked" });
  else print(`Revoked ${peer.name}.`);
}
