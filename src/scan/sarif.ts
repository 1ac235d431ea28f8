import { pathToFileURL } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import { SCAN_RULES, type ScanReport } from "./model.ts";

/** SARIF reads `[text](target)` in a message as a link, and braces as placeholders. */
const asText = (message: string): string => message.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&");

/** SARIF 2.1.0, as code scanning services take it. */
export function toSarif({ root, files }: ScanReport): object {
  const rules = Object.entries(SCAN_RULES).map(([id, text]) => ({ id, shortDescription: { text } }));
  const results = files.flatMap(({ name, findings }) =>
    findings.map(({ rule, severity, message, start, end, fingerprint }) => ({
      ruleId: rule,
      level: severity,
      message: { text: asText(message) },
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: name.split("/").map(encodeURIComponent).join("/"), uriBaseId: "SRCROOT" },
            region: { startLine: start.line, startColumn: start.column, endLine: end.line, endColumn: end.column },
          },
        },
      ],
      partialFingerprints: { "belay/v1": fingerprint },
    })),
  );
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: manifest.displayName, version: manifest.version, rules } },
        originalUriBaseIds: { SRCROOT: { uri: pathToFileURL(`${root}/`).href } },
        columnKind: "utf16CodeUnits",
        results,
      },
    ],
  };
}
