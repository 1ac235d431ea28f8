// The program of a provider's own process. The code arrives on stdin, so what runs is what was hashed.
// It answers with one line of JSON: `{ result }`, or `{ error }`.
export const HOST_PROGRAM = String.raw`
const { createRequire } = require("node:module");
const { dirname } = require("node:path");
const vm = require("node:vm");
const write = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);
const answer = (value) => write("\n" + JSON.stringify(value) + "\n", () => process.exit(0));
function fail(thrown) {
  const chain = [thrown, thrown?.cause, thrown?.errors?.[0], thrown?.cause?.errors?.[0]];
  const denial = chain.find((error) => error?.code === "ERR_ACCESS_DENIED");
  const { permission = "", resource = "", address = "", hostname = "" } = denial ?? {};
  const message = String(denial?.message ?? thrown?.message ?? thrown);
  answer({ error: { message, denied: denial && { permission, resource: String(resource || address || hostname) } } });
}
process.on("uncaughtException", fail);
async function load(code, filename) {
  const names = ["exports", "require", "module", "__filename", "__dirname"];
  const importModuleDynamically = vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
  let body;
  try {
    body = vm.compileFunction(code, names, { filename, importModuleDynamically });
  } catch {
    return import("data:text/javascript;base64," + Buffer.from(code).toString("base64"));
  }
  const module = { exports: {} };
  body.call(module.exports, module.exports, createRequire(filename), module, filename, dirname(filename));
  return module.exports;
}
require("node:stream/consumers").json(process.stdin).then(async ({ code, filename, messages, tools }) => {
  const exported = await load(code, filename);
  const provider = exported?.completion ? exported : exported?.default;
  if (typeof provider?.completion !== "function") throw new Error("it exports no function named completion");
  answer({ result: (await provider.completion(messages, tools)) ?? null });
}).catch(fail);
`;
