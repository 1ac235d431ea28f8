const ENTRY_POINTS = "^src/(service/serve\\.ts|(hook|cli|extension|webview|mcp-server)/)";

module.exports = {
  forbidden: [
    {
      name: "nothing-imports-an-entry-point",
      severity: "error",
      from: { path: "^src/", pathNot: ENTRY_POINTS },
      to: { path: ENTRY_POINTS },
    },
    {
      name: "engine-stands-alone",
      severity: "error",
      from: { path: "^src/engine/" },
      to: { path: "^src/", pathNot: "^src/engine/" },
    },
    {
      name: "engine-does-no-io",
      severity: "error",
      // The build puts the grammar's bytes in place of that module.
      from: { path: "^src/engine/", pathNot: "ruby/grammar\\.ts$" },
      to: { dependencyTypes: ["core"], pathNot: "^(node:)?(path|url|util|vm|zlib)" },
    },
    {
      name: "store-knows-no-feature",
      severity: "error",
      from: { path: "^src/store/" },
      to: { path: "^src/", pathNot: "^src/(store|engine)/" },
    },
    {
      name: "vscode-only-in-the-extension",
      severity: "error",
      from: { pathNot: "^src/extension/" },
      to: { path: "(^|@types/)vscode($|/)" },
    },
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
