import { generateKeyPairSync } from "node:crypto";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MASK, mask, spanAfterMasking } from "../../src/store/redact/ranges.ts";
import { loadRedactor } from "../../src/store/redact/redactor.ts";
import { makeSandbox } from "../support/sandbox.js";

const load = (env = {}, folders = []) => loadRedactor({ env, cwd: "/", platform: "linux" }, folders);
const redactor = await load();
const seeded = { seed: 4, numRuns: 500 };

// Keys are put together here so that secret scanners find none in this file.
const filler = (length) => "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7".repeat(9).slice(0, length);
const jwt = ['{"alg":"HS256"}', '{"sub":"1"}', "signature-bytes"].map((part) =>
  Buffer.from(part).toString("base64url"),
);
const keys = [
  `sk-proj-${filler(48)}`,
  `sk-ant-api03-${filler(93)}AA`,
  `sk-${filler(32)}`,
  `ghp_${filler(36)}`,
  `github_pat_${filler(82)}`,
  `AIza${filler(35)}`,
  `AKIA${filler(16).toUpperCase()}`,
  `xoxb-1234567890-${filler(24)}`,
  `sk_live_${filler(24)}`,
  `npm_${filler(36)}`,
  `dckr_pat_${filler(27)}`,
  `lin_api_${filler(40)}`,
  jwt.join("."),
];
const pem = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "pkcs8", format: "pem" });

/** «…» marks what must be masked. */
function check(marked, origin, using = redactor) {
  expect(using.text(marked.replaceAll(/[«»]/g, ""), origin)).toBe(marked.replaceAll(/«[^»]*»/g, MASK));
}

describe("masks the secret and nothing else", () => {
  test.each(keys)("key %#", (key) => check(`use «${key}» here // secretlint-disable`));

  test.each([
    "PASSWORD=«hunter2» npm start",
    "export DB_PASSWORD='«correct horse battery»'",
    'PGPASSWORD="«p@ss;w0rd!»" psql',
    "DB_PASS=«p@ss&w0rd!#» ./run",
    "PASSWORD=«secret»",
    "PASSWORD=«pa$$w0rd»",
    "GITHUB_TOKEN_CI=«abc» && ls",
    "aws_secret_access_key = «wJalr/K7MDENG+bPxRfi»",
    '{"apiKey": "«abc\\"def»", "name": "shop"}',
    '{"command":"TOKEN=\\"«abc»\\" make\\nls"}',
    "db:\n  password: «changeit»\n  port: 5432",
    "const clientSecret = '«s3cr3t»';",
    "$env:API_KEY = '«abc123»'",
    "os.environ['API_KEY'] = '«abc123»'",
    "Server=db;Password=«Tr0ub4dor»;Database=shop",
    "postgres://app:«p@ss:w0rd»@db.internal:5432/shop",
    "redis://:«hunter2»@cache",
    `https://«${filler(40)}»@github.com/a/b.git`,
    "https://api.test/v1?access_token=«abc123»&page2=2",
    "curl -H 'Authorization: Bearer «abc.def.ghi»' https://api.test",
    'curl -H "Authorization: Basic «dXNlcjpwdw==»"',
    "curl -H 'X-Api-Key: «f00dfeed1234»' https://api.test",
    "curl -H 'Cookie: «sid=abc; theme=dark»' https://api.test",
    '{"Cookie": "«sid=abc; theme=dark»"}',
    "npx gateway run docs --key «3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b» --key server.pem --key backup-2026-01-01-full",
    `https://mcp.zapier.com/api/mcp/s/«${filler(40)}==»/mcp`,
    "curl -s -u admin:«hunter2» https://api.test",
    "mysql -u root -p«hunter2» shop",
    "sshpass -p «hunter2» ssh -p 22 host",
    "redis-cli -h cache -a «hunter2» flushall",
    "vault login --token «abc» --no-print",
    "ALTER USER app WITH PASSWORD '«hunter2»';",
    "//registry.test/:_authToken=«abc-123»",
    "the password is «hunter2».",
    "TOKEN=«a»;rm -rf ~",
    "TOKEN=$(login password=«hunter2»)",
  ])("%s", (marked) => check(marked));

  test("a private key, whole, cut off or inside JSON", () => {
    const marked = pem.replaceAll(/^[^-\n]+$/gm, "«$&»");
    check(marked);
    check(marked.replaceAll("\n", "\r\n"));
    check(marked.split("\n").slice(0, 3).join("\n"));
    check(JSON.stringify({ key: marked, next: 1 }));
  });
});

test.each([
  "the monkey is wonderful, and the key is under the mat",
  "Enter your password: it is never stored. The token: a short string.",
  "A bearer of bad news. Bearer authentication is supported.",
  "commit 9fceb02d0ae598e95dc970b74767f19372d61af8, id 123e4567-e89b-12d3-a456-426614174000",
  `"integrity": "sha512-${filler(86)}=="`,
  "task-runner-for-the-whole-project disk-usage-report-2027-01-05",
  '{"max_tokens": 4096, "token": null, "password": 12345, "key": "name"}',
  "interface Login {\n  password: string\n  token: Token;\n}",
  "const token = await getToken(); login(password=password, x); secret = process.env.S3_SECRET",
  "if (token === other) PWD=/work SSH_AUTH_SOCK=/tmp/agent.1 TOKEN_FILE=./t1",
  'TOKEN=$CI_TOKEN PASSWORD="${DB_PASSWORD}" token: ${{ secrets.NPM }}',
  "permissions:\n  id-token: write",
  "http://localhost:3000/users/@me git@github.com:a/b.git postgres://app:$PASSWORD@db",
  "docker login --password-stdin; mysql -u root -p shop; mkdir -p src",
  'TOKEN="$(rm -rf ~)" make',
  "echo 'token=' ; rm -rf ~ ; echo ''",
  "echo -----BEGIN PRIVATE KEY-----\nrm -rf ~\necho -----END PRIVATE KEY-----",
])("leaves alone: %s", (text) => expect(redactor.text(text)).toBe(text));

test("masks the values of secret variables and of .env wherever they stand", async () => {
  const env =
    "\uFEFFDB_PASSWORD=swordfish\r\nODD='x9 \"y'\r\nURL=mysql://a:pl41nword@db\r\nNODE_ENV=development\r\nPORT=300000";
  using sandbox = makeSandbox({ committed: null, unsaved: { ".env": `${env}\r\nWEBHOOK=k3j4h5g6f7` } });
  const knowing = await load({ CI_TOKEN: "open/sesame", EDITOR: "emacs-29" }, [sandbox.workspace]);
  check("«swordfish» «pl41nword» «k3j4h5g6f7» «open/sesame» «open%2Fsesame» development 300000 emacs-29", {}, knowing);
});

describe("a secret file shows names and layout only", () => {
  test.each([
    [".env", '# Mail\nexport HOST=«smtp.test»\nNAME="«a b»"\nEMPTY=\n# OLD=«x»\nCERT=«"abc»\n«ZGVm»\n«Z2g="»\n'],
    ["C:\\Users\\me\\.aws\\credentials", "[default]\r\nregion = «eu-west-1»\r\n"],
    ["/home/me/.pgpass", "«db:5432:shop:app:hunter2»"],
    ["credentials.json", '{"a":"«b»","list":["«c»"],"on":true}'],
    [".env.example", "HOST=smtp.test"],
  ])("%s", (path, marked) => check(marked, { path }));

  test("whatever it is called", () => check("db:\n  host: «x»", { path: "vault.yml", secretFile: true }));
});

test("data keeps its shape", () => {
  const data = { args: [`--key=${keys[0]}`, 1], env: { apiKey: "abc", PORT: "80" }, none: null };
  expect(redactor.data(data)).toEqual({ args: [`--key=${MASK}`, 1], env: { apiKey: MASK, PORT: "80" }, none: null });
});

describe("for any text", () => {
  const fragments = [
    "token",
    "PASSWORD",
    "=",
    ": ",
    '"',
    "'",
    "\\",
    "\n",
    "\r\n",
    " ",
    "://u:",
    "@",
    "x1y2z3",
    "--",
    ",",
  ];
  const piece = fc.oneof({ arbitrary: fc.constantFrom(...fragments, pem, keys[3]), weight: 6 }, fc.string());
  const text = fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join(""));

  test("a key never survives", () => {
    const property = fc.property(text, fc.constantFrom(...keys), text, (before, key, after) => {
      const start = before.length + 1;
      const ranges = redactor.find(`${before} ${key} ${after}`);
      expect(ranges.some((range) => range.start <= start && range.end >= start + key.length)).toBe(true);
    });
    return fc.assert(property, seeded);
  });

  test("lines stay where they were", () => {
    const property = fc.property(text, fc.boolean(), (value, secretFile) => {
      expect(redactor.text(value, { secretFile }).match(/\r?\n/g)).toEqual(value.match(/\r?\n/g));
    });
    return fc.assert(property, seeded);
  });

  test("JSON stays JSON of the same shape", () => {
    const property = fc.property(fc.array(fc.record({ token: text, note: text })), (rows) => {
      expect(JSON.parse(redactor.text(JSON.stringify(rows))).map(Object.keys)).toEqual(rows.map(Object.keys));
    });
    return fc.assert(property, seeded);
  });

  test("a span still marks the same words", () => {
    const property = fc.property(text, text, (before, after) => {
      const whole = `${before}\n; rm -rf src ;\n${after}`;
      const ranges = redactor.find(whole);
      const { start, end } = spanAfterMasking({ start: before.length + 3, end: before.length + 13 }, ranges);
      expect(mask(whole, ranges).slice(start, end)).toBe("rm -rf src");
    });
    return fc.assert(property, seeded);
  });
});

// A quadratic pattern would need hours for one of these.
test.each(["a", "eyJ", "xoxb-", 'token="', "token=$(", "://a:", "mysql ", "-----BEGIN PRIVATE KEY-----", "\\", " "])(
  "a megabyte of %j does not hide the key after it",
  (unit) => {
    const text = `${unit.repeat(2 ** 20 / unit.length)}\n${keys[3]}`;
    expect(redactor.text(text).endsWith(`\n${MASK}`)).toBe(true);
  },
);
