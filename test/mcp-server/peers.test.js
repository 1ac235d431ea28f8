import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { checkCommand } from "../../src/guard/check.ts";
import { setAccess } from "../../src/manifest/access.ts";
import * as manage from "../../src/peers/manage.ts";
import { registryPath } from "../../src/peers/registry.ts";
import { readLog } from "../../src/store/audit/read.ts";
import { CLI, EVERYTHING, listen, overHttp, overStdio, post, project } from "./support.js";

const bearer = (token) => ({ authorization: `Bearer ${token}` });
const LEARN = { body: "Prices are in cents" };

describe("pairing", () => {
  test("gives the token once, only to the requester that the person approved", async () => {
    const box = project();
    const url = await listen(box);
    const pair = (body) => post(`${url}/v1/pair`, body);
    const { body: asked, code } = await pair({ name: "reviewer", id: "anima-1" });
    const { body: namesake } = await pair({ name: "reviewer", id: "anima-1" });
    expect([code, asked.status]).toEqual([202, "pending"]);
    expect((await pair({ claim: asked.claim })).code).toBe(202);
    await manage.approvePairing(box.caller, box.workspace, asked.code, {});

    expect((await post(`${url}/mcp`, {}, bearer(asked.claim))).code).toBe(401);
    expect((await pair({ name: "reviewer", id: "anima-1" })).body.token).toBeUndefined();
    expect((await pair({ claim: namesake.claim })).body).toEqual({ status: "pending" });
    expect((await pair({ claim: asked.code })).code).toBe(404);
    await expect(manage.approvePairing(box.caller, box.workspace, namesake.code, {})).rejects.toThrow(/already named/);
    await manage.denyPairing(box.caller, box.workspace, namesake.code);
    expect(await pair({ claim: namesake.claim })).toMatchObject({ code: 403, body: { status: "denied" } });

    const tries = await Promise.all([1, 2, 3].map(() => pair({ claim: asked.claim })));
    expect(tries.map((each) => each.code).sort((a, b) => a - b)).toEqual([200, 404, 404]);
    const { token, tier } = tries.find((each) => each.code === 200).body;
    expect([token, tier]).toEqual([expect.stringMatching(/^[0-9a-f]{64}$/), "public"]);
    expect((await pair({ claim: token })).code).toBe(404);
    expect(await (await overHttp(url, token, { name: "someone else" })).call("belay_capabilities")).toMatchObject({
      client: "mcp:reviewer",
    });

    const { entries } = await readLog(box.caller, { limit: 50 });
    expect(entries.map(({ outcome }) => outcome)).toEqual(expect.arrayContaining(["queued", "granted", "denied"]));
    expect(readFileSync(registryPath(box.caller), "utf8") + JSON.stringify(entries)).not.toMatch(
      new RegExp(`${token}|${asked.claim}`),
    );
    expect(statSync(registryPath(box.caller)).mode & 0o777).toBe(0o600);
  });

  test("works from the command line", async () => {
    const box = project({ "m.json": JSON.stringify(EVERYTHING), "broken.json": "{" });
    const options = { cwd: box.workspace, env: box.env, encoding: "utf8" };
    const peer = (...args) => spawnSync(process.execPath, [CLI, "peer", ...args], options);
    const server = spawn(process.execPath, [CLI, "peer", "serve", "--port", "0", "--json"], options);
    onTestFinished(() => server.kill());
    const { url } = JSON.parse(await once(server.stdout, "data"));
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    const told = once(server.stderr, "data");
    const { code, claim } = (await post(`${url}/v1/pair`, { name: "reviewer" })).body;
    expect(String(await told)).toContain(`belay peer approve ${code}`);
    expect(peer("approve", code).stderr).toMatch(/no terminal/);
    expect(peer("approve", code, "--manifest", "broken.json", "--yes").stderr).toMatch(/broken\.json:1/);
    expect(peer("approve", code, "--manifest", "m.json", "--yes").status).toBe(0);
    const client = await overHttp(url, (await post(`${url}/v1/pair`, { claim })).body.token);
    expect((await client.call("memory_learn", LEARN)).status).toBe("waiting");
    expect(peer("tier", "reviewer", "full", "--yes").status).toBe(0);
    expect(JSON.parse(peer("list", "--json").stdout)).toMatchObject([
      { name: "reviewer", state: "paired", tier: "full" },
    ]);
    expect(peer("revoke", "reviewer").status).toBe(0);
    await expect(client.call("identity_read")).rejects.toThrow();
  });

  test.each([
    "peer serve",
    "peer approve 5f3a9c1e",
    "peer add me",
    "peer tier me full",
    "peer manifest me m.json",
    "peer rotate me",
    "evolve use true",
  ])("an agent is denied belay %s", async (words) => {
    expect((await checkCommand(project().caller, { command: `belay ${words}` })).decision).toBe("deny");
  });
});

describe("a token", () => {
  test("stops working when it is revoked, in the middle of a connection too", async () => {
    const box = project();
    const [url, token] = [await listen(box), await box.tokenFor("reviewer")];
    const [http, stdio] = [await overHttp(url, token), await overStdio(box, { token })];
    await Promise.all([http.call("guard_rules"), stdio.call("guard_rules")]);
    await manage.revokePeer(box.caller, box.workspace, "reviewer");
    await expect(http.call("guard_rules")).rejects.toThrow();
    await expect(stdio.call("guard_rules")).rejects.toThrow(/token is not valid/);
    expect((await post(`${url}/mcp`, {}, bearer(token))).code).toBe(401);
  });

  test("expires, and only the person's rotation gives it more time", async () => {
    const box = project();
    const [url, first] = [await listen(box), await box.tokenFor("reviewer")];
    const rotate = (token) => post(`${url}/v1/rotate`, "", bearer(token));
    const later = (days) => vi.setSystemTime(Date.now() + days * 86_400_000);
    vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    later(29);
    const second = (await rotate(first)).body.token;
    expect((await rotate(first)).code).toBe(401);
    await overHttp(url, second);
    later(2);
    expect((await rotate(second)).code).toBe(401);
    expect((await rotate((await manage.rotateToken(box.caller, box.workspace, "reviewer")).token)).code).toBe(200);
  });

  test("is good for one workspace", async () => {
    const box = project({ "other/a.txt": "" });
    const url = await listen({ ...box, workspace: join(box.workspace, "other") });
    expect((await post(`${url}/mcp`, {}, bearer(await box.tokenFor("reviewer")))).code).toBe(401);
  });

  test("lets nobody in while the list of peers is damaged", async () => {
    const box = project();
    const onError = vi.fn();
    const [url, token] = [await listen(box, { onError }), await box.tokenFor("reviewer")];
    writeFileSync(registryPath(box.caller), "{");
    expect(await post(`${url}/mcp`, {}, bearer(token))).toMatchObject({
      code: 500,
      body: { error: "Belay could not answer." },
    });
    expect(onError).toHaveBeenCalledWith(expect.stringContaining("peers.json"));
  });
});

describe("disclosure", () => {
  test("follows the tier", async () => {
    const box = project();
    const client = await overHttp(await listen(box), await box.tokenFor("reviewer", { manifest: EVERYTHING }));
    expect(await client.call("identity_read")).toEqual({
      tier: "public",
      files: [{ name: "PublicIdentity.md", text: "The public face\n" }],
    });
    await expect(client.call("identity_read", { file: "Identity.md" })).rejects.toThrow(/not shared/);
    await expect(client.call("identity_read", { file: "../Personality/Identity.md" })).rejects.toThrow(/validation/);
    const explained = await client.call("guard_explain", { path: "Personality/Identity.md", content: "x" });
    expect(JSON.stringify(explained)).not.toContain("private self");
    await manage.changeTerms(box.caller, box.workspace, "reviewer", { tier: "full" });
    expect((await client.call("identity_read")).files).toEqual([{ name: "Identity.md", text: "The private self\n" }]);
  });

  test("follows no link, and gives an unpaired client nothing", async () => {
    const box = project();
    rmSync(join(box.workspace, "Personality/PublicIdentity.md"));
    symlinkSync("Identity.md", join(box.workspace, "Personality/PublicIdentity.md"));
    const client = await overHttp(await listen(box), await box.tokenFor("reviewer"));
    await expect(client.call("identity_read")).rejects.toThrow(/is a link/);
    await expect((await overStdio(box, { name: "reviewer" })).call("identity_read")).rejects.toThrow(
      /Only a paired peer/,
    );
  });
});

describe("a peer's manifest", () => {
  test("is read-only when there is none, or it has changed", async () => {
    const box = project();
    const url = await listen(box);
    const plain = await overHttp(url, await box.tokenFor("plain"));
    const able = await overHttp(url, await box.tokenFor("able", { manifest: EVERYTHING }));
    await expect(plain.call("memory_learn", LEARN)).rejects.toThrow(/"read-only" does not allow/);
    await plain.call("memory_recall", { query: "cents" });
    await able.call("memory_learn", LEARN);
    writeFileSync(join(box.workspace, "able.manifest.json"), `${JSON.stringify(EVERYTHING)}\n`);
    await expect(able.call("memory_learn", LEARN)).rejects.toThrow(/"read-only" does not allow/);
  });

  test("holds it to the tools and paths that it names, and the person's switch holds on top", async () => {
    const box = project();
    const manifest = {
      capabilities: { tools: ["memory_*", "handoff_write"] },
      permissions: { filesystem: { write: [".agent/handoff"] } },
    };
    const client = await overHttp(await listen(box), await box.tokenFor("narrow", { manifest }));
    await expect(client.call("guard_rules")).rejects.toThrow(/does not allow guard_rules/);
    await expect(client.call("memory_learn", LEARN)).rejects.toThrow(/manifest\.write/);
    await expect(client.call("memory_recall", { query: "cents" })).rejects.toThrow(/manifest\.read/);
    await client.call("handoff_write", { goal: "Ship", status: "Begun" });
    await setAccess(box.caller, { all: "safe" });
    await expect(client.call("handoff_write", { goal: "Ship", status: "Done" })).rejects.toThrow(
      /"safe" does not allow/,
    );
  });
});

describe("the listener", () => {
  test("checks Host, Origin, type, size and shape", async () => {
    const box = project();
    const [url, auth] = [await listen(box), bearer(await box.tokenFor("reviewer"))];
    const name = { name: "reviewer" };
    const cases = [
      [403, "/v1/pair", name, { host: "shop.example" }],
      [403, "/mcp", {}, { ...auth, origin: "https://shop.example" }],
      [403, "/v1/pair", name, { origin: "http://localhost:3000" }],
      [403, "/v1/pair", name, { origin: "null" }],
      [415, "/v1/pair", name, { "content-type": "text/plain" }],
      [413, "/v1/pair", { name: "a".repeat(5000) }],
      [413, "/mcp", { a: "a".repeat(2 ** 20) }, auth],
      [413, "/mcp", { a: "a".repeat(2 ** 20) }, { ...auth, "transfer-encoding": "chunked" }],
      [400, "/v1/pair", "{"],
      [400, "/v1/pair", { name: "revie\u202Ewer" }],
      [400, "/mcp", [], auth],
      [401, "/mcp", {}],
      [401, "/Personality/Identity.md", {}],
      [404, "/Personality/Identity.md", {}, auth],
      [202, "/v1/pair", name, { origin: url }],
    ];
    const codes = [];
    for (const [, path, body, headers] of cases) codes.push((await post(url.concat(path), body, headers)).code);
    expect(codes).toEqual(cases.map(([code]) => code));
  });

  test("limits strangers without holding up a peer", async () => {
    const box = project();
    const [url, token] = [await listen(box), await box.tokenFor("reviewer")];
    const asked = await Promise.all(Array.from({ length: 11 }, () => post(`${url}/v1/pair`, { name: "eager" })));
    expect(asked.filter(({ code }) => code === 202)).toHaveLength(10);
    const tries = await Promise.all(Array.from({ length: 61 }, () => post(`${url}/mcp`, {})));
    expect(Number(tries.find(({ code }) => code === 429).headers["retry-after"])).toBeGreaterThan(0);
    expect((await (await overHttp(url, token)).call("belay_capabilities")).paired).toBe(true);
  });

  test("needs TLS beyond loopback, and serves it", async () => {
    const box = project();
    await expect(listen(box, { host: "0.0.0.0" })).rejects.toThrow(/--cert and --key/);
    const [cert, key] = ["cert.pem", "key.pem"].map((name) => join(box.root, name));
    const subject = ["-subj", "/CN=belay", "-addext", "subjectAltName=IP:127.0.0.1"];
    execFileSync(
      "openssl",
      ["req", "-x509", "-newkey", "ed25519", "-nodes", "-out", cert, "-keyout", key, ...subject],
      { stdio: "pipe" },
    );
    const tls = { cert: readFileSync(cert), key: readFileSync(key) };
    const send = (url, options, answer) => request(url, { ...options, ca: tls.cert }, answer);
    expect((await post(`${await listen(box, { tls })}/v1/pair`, { name: "reviewer" }, {}, send)).code).toBe(202);
  });
});
