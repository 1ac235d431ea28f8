import { Argument, InvalidArgumentError, Option, type Command } from "commander";
import { TIERS, type Tier } from "../../peers/tiers.ts";
import type { PeerOptions } from "../peer/manage.ts";
import type { ServeOptions } from "../peer/serve.ts";
import { examples, jsonOption, yesOption } from "../usage.ts";

const manage = () => import("../peer/manage.ts");

const wholeNumber =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };

const daysOption = (): Option =>
  new Option("--days <days>", "how long the token lasts (default: 30)").argParser(wholeNumber(1, 365));

export function addPeerCommand(program: Command): void {
  const peer = program
    .command("peer")
    .description("let other agents use this workspace's tools over HTTP, once you have paired them")
    .addHelpText("after", examples("belay peer serve", "belay peer approve 5f3a9c1e --tier public"));
  const add = (usage: string, description: string, example: string): Command =>
    peer
      .command(usage)
      .description(description)
      .addOption(jsonOption())
      .addHelpText("after", examples(`belay peer ${example}`));
  const withTerms = (command: Command): Command =>
    command
      .addOption(new Option("--tier <tier>", "which identity files it gets (default: public)").choices(TIERS))
      .option("--manifest <file>", "what it may do (default: read-only)")
      .addOption(daysOption())
      .addOption(yesOption());

  add("serve", "listen for peers until stopped", "serve --port 0")
    .option("--host <address>", "the address to listen on (default: 127.0.0.1)")
    .option("--port <port>", "0 takes any free one (default: 18770)", wholeNumber(0, 65_535))
    .option("--allow-host <name...>", "further names by which peers reach this machine")
    .option("--cert <file>", "a TLS certificate; needed beyond loopback")
    .option("--key <file>", "its private key")
    .action(async (options: ServeOptions, command: Command) => {
      if (!options.cert !== !options.key) command.error("error: --cert and --key go together");
      await (await import("../peer/serve.ts")).serve(options);
    });
  add("list", "list this workspace's peers and pairing requests", "list --json").action(async (options: PeerOptions) =>
    (await manage()).list(options),
  );
  withTerms(add("approve <code>", "pair the requester that was told this code", "approve 5f3a9c1e")).action(
    async (code: string, options: PeerOptions) => (await manage()).approveRequest(code, options),
  );
  add("deny <code>", "refuse a pairing request", "deny 5f3a9c1e").action(async (code: string, options: PeerOptions) =>
    (await manage()).deny(code, options),
  );
  withTerms(
    add(
      "add <name>",
      "pair a client yourself, and print its token once",
      "add reviewer --manifest reviewer.manifest.json",
    ),
  ).action(async (name: string, options: PeerOptions) => (await manage()).add(name, options));
  add("tier <peer>", "set which identity files a peer gets", "tier reviewer full")
    .addArgument(new Argument("<tier>").choices(TIERS))
    .addOption(yesOption())
    .action(async (key: string, tier: Tier, options: PeerOptions) => (await manage()).setTier(key, tier, options));
  add(
    "manifest <peer> [file]",
    "set what a peer may do; without a file it is read-only",
    "manifest reviewer reviewer.manifest.json",
  )
    .addOption(yesOption())
    .action(async (key: string, manifest: string | undefined, options: PeerOptions) =>
      (await manage()).setManifest(key, { ...options, manifest }),
    );
  add("rotate <peer>", "void a peer's token, and print a new one once", "rotate reviewer --days 7")
    .addOption(daysOption())
    .addOption(yesOption())
    .action(async (key: string, options: PeerOptions) => (await manage()).rotate(key, options));
  add("revoke <peer>", "end a peer's access at once", "revoke reviewer")
    .addOption(yesOption().hideHelp())
    .action(async (key: string, options: PeerOptions) => (await manage()).revoke(key, options));
}
