export interface OptionSpec {
  /** Options that take a value, without dashes: `"C"`, `"git-dir"`. */
  readonly valued?: readonly string[];
  /** Long options without a value. With `valued`, these are the names that an abbreviation can stand for. */
  readonly flags?: readonly string[];
  /** Short options whose value, if any, is attached: `sed -i.bak`. */
  readonly attached?: readonly string[];
  /** The first operand ends the options, as in a wrapper or before a subcommand. */
  readonly stopAtOperand?: boolean;
}

export interface Options {
  readonly operands: readonly string[];
  /** How many operands stand before `--`; undefined without one. */
  readonly separator: number | undefined;
  /** Every option in order, with abbreviations written out. */
  readonly given: readonly { readonly name: string; readonly value?: string }[];
  has(...names: string[]): boolean;
  /** The last value given under any of the names. */
  value(...names: string[]): string | undefined;
  values(...names: string[]): string[];
}

function expand(name: string, { valued = [], flags = [] }: OptionSpec): string {
  if (valued.includes(name) || flags.includes(name)) return name;
  const candidates = [...flags, ...valued].filter((long) => long.startsWith(name));
  return candidates.length === 1 && candidates[0] ? candidates[0] : name;
}

/**
 * Reads another program's arguments as getopt_long would. Unlike `util.parseArgs` it needs no full list of options,
 * and knows abbreviations and attached values.
 */
export function parseOptions(args: readonly string[], spec: OptionSpec = {}): Options {
  const given: { name: string; value?: string }[] = [];
  let operands: string[] = [];
  let separator: number | undefined;
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    const isOperand = arg.length < 2 || arg[0] !== "-";
    if (arg === "--" || (isOperand && spec.stopAtOperand)) {
      if (!isOperand) separator = operands.length;
      operands = operands.concat(args.slice(isOperand ? at : at + 1));
      break;
    }
    if (isOperand) {
      operands.push(arg);
    } else if (arg[1] === "-") {
      const equals = arg.indexOf("=");
      const name = expand(arg.slice(2, equals < 0 ? undefined : equals), spec);
      if (equals >= 0) given.push({ name, value: arg.slice(equals + 1) });
      else given.push({ name, value: spec.valued?.includes(name) ? args[++at] : undefined });
    } else {
      for (let letter = 1; letter < arg.length; letter++) {
        const name = arg.charAt(letter);
        const takesValue = spec.valued?.includes(name);
        if (takesValue || spec.attached?.includes(name)) {
          const rest = arg.slice(letter + 1);
          given.push({ name, value: rest === "" && takesValue ? args[++at] : rest });
          break;
        }
        given.push({ name });
      }
    }
  }
  const values = (...names: string[]): string[] =>
    given.flatMap(({ name, value }) => (value !== undefined && names.includes(name) ? [value] : []));
  return {
    operands,
    separator,
    given,
    has: (...names) => given.some(({ name }) => names.includes(name)),
    value: (...names) => values(...names).at(-1),
    values,
  };
}

export const asksForHelp = (options: Options): boolean => options.has("help", "version");
