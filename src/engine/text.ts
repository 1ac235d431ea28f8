/** Stands for a stretch of text that analysis cannot know. No real argument or path can hold it. */
export const UNKNOWN = "\0";

export const isKnown = (text: string): boolean => !text.includes(UNKNOWN);

export const showUnknown = (text: string): string => text.replaceAll(UNKNOWN, "…");

/** Where a piece of text came from. */
export interface Traits {
  /** It names files that a wildcard or a search picked, not ones that the agent named. */
  readonly swept?: boolean;
  readonly origin?: "network" | "decoder";
  /** Files whose content it may hold. */
  readonly sources?: readonly string[];
  /** It lists the environment. */
  readonly environment?: boolean;
}

/** Text in a pipe, a variable or a file. */
export interface Stream extends Traits {
  readonly text: string;
}

export const EMPTY: Stream = { text: "" };
export const OPAQUE: Stream = { text: UNKNOWN };

export const hasTraits = (traits: Traits): boolean =>
  Boolean(traits.swept ?? traits.origin ?? traits.sources ?? traits.environment);

/** The given text, coming from wherever any of the inputs came from. */
export function derive(text: string, inputs: readonly Traits[]): Stream {
  const marked = inputs.filter(hasTraits);
  if (marked.length === 0) return { text };
  const sources = [...new Set(marked.flatMap((input) => input.sources ?? []))];
  return {
    text,
    swept: marked.find((input) => input.swept)?.swept,
    origin: marked.find((input) => input.origin)?.origin,
    sources: sources.length > 0 ? sources : undefined,
    environment: marked.find((input) => input.environment)?.environment,
  };
}

export const concat = (streams: readonly Stream[]): Stream =>
  derive(streams.map((stream) => stream.text).join(""), streams);
