// Built into a file of its own, dist/mcp-sdk.cjs, which the CLI and the extension load only when they serve.
import { array, boolean, enum as oneOf, int, strictObject, string } from "zod";

export { toNodeHandler } from "@modelcontextprotocol/node";
export { createMcpHandler, McpServer, validateHostHeader } from "@modelcontextprotocol/server";
export { serveStdio } from "@modelcontextprotocol/server/stdio";

/** The SDK needs full zod, which it brings along anyway. Naming the parts keeps the rest out of the bundle. */
export const z = { array, boolean, enum: oneOf, int, strictObject, string };
