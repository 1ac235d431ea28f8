import type { output, ZodObject } from "zod";
import type { Peer } from "../peers/registry.ts";
import type { Caller } from "../store/caller.ts";

/** What is served. It is also a `MemoryScope`. */
export interface Site {
  readonly caller: Caller;
  /** The workspace's real path. */
  readonly root: string;
  /** Belay's `hook.js`, which runs jobs. */
  readonly hookProgram: string;
}

/** One call's circumstances. */
export interface Session extends Site {
  /** Set when a token proves who calls. */
  readonly peer?: Peer;
  /** The peer's name, else the name that the client claims. */
  readonly name: string;
}

export interface Tool<Input extends ZodObject = ZodObject> {
  readonly name: string;
  readonly description: string;
  readonly input: Input;
  /** It stores or starts something, so `safe` and `read-only` rule it out. */
  readonly changes?: boolean;
  /** What a manifest and the policy must let it read and write, from the root. */
  readonly reads?: readonly string[];
  readonly writes?: readonly string[];
  /** Throws, with a reason for the client, to refuse. */
  run(session: Session, args: output<Input>): object | Promise<object>;
}

export const tool = <Input extends ZodObject>(definition: Tool<Input>): Tool => definition;

export const sourceOf = ({ name }: Session): string => `mcp:${name}`;
