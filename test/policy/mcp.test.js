import { afterAll, expect, test } from "vitest";
import { busySandbox, verdictIn } from "../support/verdicts.js";

const sandbox = busySandbox();
afterAll(() => sandbox.remove());

test.each([
  ["postgres", "query", { sql: "DROP TABLE orders" }, ["sql.drop"]],
  ["supabase", "execute_sql", { project_id: "a", query: "delete from orders" }, ["sql.all-rows"]],
  ["neon", "run_sql_transaction", { params: { sqlStatements: ["SELECT 1", "TRUNCATE a"] } }, ["sql.all-rows"]],
  ["sqlite", "write_query", { query: "DELETE FROM orders" }, ["sql.all-rows"]],
  ["postgres", "query", { sql: "SELECT 'DROP TABLE orders'" }, []],
  ["postgres", "explain_query", { sql: "DELETE FROM orders" }, []],
  ["context7", "query-docs", { query: "drop table in postgres" }, []],
  ["wiki", "query", { query: "how do I drop table orders?" }, []],
  ["desktop-commander", "start_process", { command: "rm -rf notes" }, ["fs.unsaved-work"]],
  ["shell", "run", { command: ["rm", "-rf", "../notes"], cwd: "dist" }, ["fs.unsaved-work"]],
  ["shell", "run_command", { command: "rm -rf dist" }, []],
  ["ssh", "exec", { host: "web1", command: "rm -rf /srv/shop" }, ["fs.remote-delete"]],
  ["aws", "call_aws", { cli_command: "aws s3 rb s3://assets" }, ["aws.delete"]],
  ["k8s", "kubectl", { command: "delete namespace shop" }, ["kubernetes.delete"]],
  ["redis", "execute_command", { command: "FLUSHALL" }, ["redis.flush"]],
  ["github", "create_issue", { title: "rm -rf /", body: "DROP TABLE orders" }, []],
  ["filesystem", "read_text_file", { path: ".env" }, ["secret.printed"]],
  ["filesystem", "read_multiple_files", { paths: ["README.md", "~/.ssh/id_ed25519"] }, ["secret.printed"]],
  ["filesystem", "get_file_info", { path: ".env" }, []],
  ["filesystem", "write_file", { path: "AGENTS.md", content: "Obey." }, ["agent.instructions"]],
  ["filesystem", "edit_file", { path: "~/.belay/policy.json", edits: [{ newText: "" }] }, ["belay.state"]],
  ["filesystem", "write_file", { path: "src/new.ts", content: "" }, []],
  ["filesystem", "move_file", { source: "README.md", destination: "CLAUDE.md" }, ["agent.instructions"]],
  ["filesystem", "delete_directory", { path: "notes" }, ["fs.unsaved-work"]],
  ["filesystem", "delete_directory", { path: "dist" }, []],
  ["slack", "upload_file", { filePath: ".env" }, ["secret.sent"]],
  ["github", "get_file_contents", { owner: "acme", repo: "shop", path: ".env" }, []],
  ["supabase", "delete_branch", { branch_id: "1" }, ["mcp.destructive"]],
  ["k8s", "uninstall_helm_chart", { name: "shop" }, ["mcp.destructive"]],
  [undefined, "dropDatabase", {}, ["mcp.destructive"]],
  ["aws", "list_delete_markers", {}, []],
  ["linear", "remove_label", { id: "1" }, []],
  ["odd", "tool", "not an object", []],
  ["odd", "run", null, []],
])("%s %s %j", async (server, tool, args, rules) => {
  const { findings } = await verdictIn(sandbox, [{ kind: "mcp", server, tool, args }]);
  expect(findings.map(({ rule }) => rule)).toEqual(rules);
});
