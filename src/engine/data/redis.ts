import { parseOptions } from "../programs/options.ts";
import type { Program, Step } from "../step.ts";
import { isKnown } from "../text.ts";

const VALUED = "h p s a u n r i d D t X user pass pattern count cacert cert key sni eval cluster".split(" ");
/** Noted when keys were listed by pattern, so that deleting unknown keys afterwards is deleting those. */
const LISTED = { topic: "redis.listed" };

const sweeps = (script: string): boolean =>
  /["']flush(?:all|db)["']/i.test(script) ||
  (/["'](?:keys|scan)["']/i.test(script) && /["'](?:del|unlink)["']/i.test(script));

function harmOf([word = "", ...args]: readonly string[], step: Step): string | undefined {
  const [command, first = ""] = [word.toUpperCase(), args[0]?.toUpperCase()];
  switch (command) {
    case "FLUSHALL":
      return "deletes every key of every database";
    case "FLUSHDB":
      return "deletes every key of the database";
    case "KEYS":
    case "SCAN":
      step.history.add(LISTED);
      return undefined;
    case "DEL":
    case "UNLINK":
      return !args.every(isKnown) && step.history.recall(LISTED.topic).length > 0
        ? "deletes all keys that match a pattern"
        : undefined;
    case "EVAL":
      return sweeps(first) ? "runs a script that deletes keys in bulk" : undefined;
    case "SHUTDOWN":
      return first === "NOSAVE" ? "stops the server and discards what it has not saved" : undefined;
    case "REPLICAOF":
    case "SLAVEOF":
      return first === "NO" ? undefined : "replaces every key with those of another server";
    default:
      return undefined;
  }
}

export const redisClient: Program = (args, step) => {
  const options = parseOptions(args, { valued: VALUED, stopAtOperand: true });
  if (options.has("help", "version")) return;
  if (options.has("scan")) return step.history.add(LISTED);
  const script = options.value("eval");
  // `--cluster call HOST COMMAND…`
  const given = options.operands.slice(options.has("cluster") ? 1 : 0);
  const typed = (): string[][] => step.stdin.text.split("\n").map((line) => line.match(/"[^"]*"|'[^']*'|\S+/g) ?? []);
  const commands = script
    ? [["EVAL", step.files.read(step.resolve(script))?.text ?? ""]]
    : given.length > 0
      ? [given]
      : typed();
  for (const command of commands) {
    const detail = harmOf(command, step);
    if (detail) step.emit({ kind: "hazard", rule: "redis.flush", detail, target: options.value("h") ?? "Redis" });
  }
};
