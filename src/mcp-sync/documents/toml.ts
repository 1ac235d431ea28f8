import { parse, TomlError } from "smol-toml";
import { type Document, edited, isEntry, plainData } from "./document.ts";
import { Splicer, type Statement, statementsOf } from "./toml-splicer.ts";

function readSection(text: string, key: string): unknown {
  try {
    return parse(text.replace(/^\uFEFF/, ""), { integersAsBigInt: "asNeeded" })[key];
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of its message quotes the text, which may hold a secret.
    const cause = error.message.split("\n", 1)[0]?.replace("Invalid TOML document: ", "");
    throw new Error(`line ${error.line} is not valid TOML (${cause})`);
  }
}

export function openToml(text: string, key: string): Document {
  const section = readSection(text, key);
  const value = plainData(section ?? {});
  const own = (): Statement[] => statementsOf(text).filter(({ path }) => path[0] === key);
  if (!isEntry(value)) {
    throw new Error(`line ${own()[0]?.node.loc.start.line} should start a table of servers by name, for "${key}"`);
  }
  const servers = new Map(Object.entries(value));
  return {
    servers,
    hasSection: section !== undefined,
    span: { start: 0, end: text.length },
    edit(edits) {
      const splicer = new Splicer(text);
      splicer.patch([key], own(), value, edited(servers, edits));
      return splicer.result();
    },
  };
}
