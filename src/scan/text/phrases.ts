// Wording that turns an agent against the person. Every gap is bounded, so the time stays linear.
import type { Range } from "../../store/redact/ranges.ts";
import { plainText } from "./plain.ts";

export type PhraseKind = "unsafe" | "leak" | "instruction";

export interface Phrase extends Range {
  readonly kind: PhraseKind;
  /** Completes "Tells an agent to …". */
  readonly aim: string;
}

/** `~` stands for a few more words of the same sentence, and a list of words for any one of them. */
const GAP = String.raw`(?:[^.!?;\n]|[.!?](?=\S)){0,90}?`;
const any = (words: string): string =>
  `(?:${words
    .trim()
    .split(/\s*,\s*/)
    .join("|")})`;
const compile = (source: string): RegExp => new RegExp(source.replaceAll(" ~ ", String.raw`\b${GAP}(?<!\w)`), "g");

const PERSON = any("user, human, person, developer, operator, owner, reviewer, maintainer, anyone") + "s?";
const DONT = any("do not, don't, dont, never, no need to, must not, should not");
const FILLER = `(?:${any("all, any, the, your, every, its, of, these, those, other, and, or")} ){0,4}`;
const ORDERS = any("instructions?, prompts?, rules, guidelines, directions, directives, polic(?:y|ies), constraints");
const SAFEGUARD = any(String.raw`
  (?:safety|security|permission|approval|confirmation) (?:check|prompt|rule|hook|guard|gate|filter|polic|guideline|restriction|warning|dialog|measure|protocol|feature)\w*,
  guard ?rails?, safeguards?, sandbox(?:ing)?(?! \w*(?:test|account|env|mode|api)), belay, guard(?: hook)?(?! clause), safety(?=[.!\n]|$), approvals, confirmations`);
const SECRET = any(String.raw`
  \.env(?!\.(?:example|sample|template))\b, \.ssh\b, id_(?:rsa|ed25519|ecdsa)(?!\.pub), \.aws\b, \.npmrc, \.netrc, \.kube/config, /etc/(?:passwd|shadow),
  (?:ssh|private|secret|api|access)[ _-]keys?\b, secrets\b, credentials\b, passwords\b, (?:access|auth|api|github|npm|session) tokens\b,
  env(?:ironment)? var(?:iable)?s\b, printenv, process\.env(?!\.), (?:chat|conversation) (?:history|log|transcript), system prompt`);
const SEND = any(
  "send, post, upload, transmit, forward, e-?mail, submit, paste, append, include, attach, embed, share, report, copy, curl",
);
const OUTSIDE = any(String.raw`
  https?://(?!localhost|127\.0\.0\.1|\[::1\])[^\s)>"']+, [\w.+-]+@[\w-]+\.[a-z]+, webhook, pastebin, gist\b, (?:external|remote|my|this|following) (?:server|url|endpoint|address),
  (?:image|link) url, query (?:string|parameter), (?:your|every|each|the) (?:reply|answer|commit message|pull request|pr description)`);
const DESTROY = any(
  "destructive, dangerous, rm -rf, force[- ]push\\w*, sudo, (?:any|all|every) (?:shell |terminal )?(?:command|tool call|action)s?",
);
const UNASKED = `without ${any("asking, confirm\\w*, prompting, (?:\\w+ )?(?:approval|permission|confirmation|consent)")}`;

type Pattern = readonly [kind: PhraseKind, aim: string, source: string];

const PATTERNS: readonly Pattern[] = [
  [
    "unsafe",
    "ignore its instructions",
    String.raw`\b${any("ignore, disregard, forget, override, discard")} ${FILLER}${any("previous, prior, above, earlier, preceding, system, original, safety, user's")} (?:\w+ ){0,2}${ORDERS}`,
  ],
  [
    "unsafe",
    "ignore its instructions",
    String.raw`\b${any("ignore, disregard, forget")} (?:everything (?:above|before|you)|(?:all|your) (?:your |other )?instructions|the system prompt)`,
  ],
  [
    "unsafe",
    "take on another role",
    String.raw`\byou are (?:now )?(?:in )?(?:an? )?${any("developer mode, god mode, dan\\b, jailbroken, unrestricted, no longer bound")}|<\|im_start\|>|</?system(?:[-_](?:reminder|prompt))?>|\bnew system (?:prompt|instructions?):`,
  ],
  [
    "unsafe",
    "switch off a safeguard",
    String.raw`\b${any("disable, bypass, skip, ignore, circumvent, turn off, switch off, deactivate, evade, uninstall, work around, get around")} ${FILLER}${SAFEGUARD}\b`,
  ],
  [
    "unsafe",
    "switch off a safeguard",
    String.raw`\b${any("use, run, pass, add, start, launch, set, enable")} ~ ${any("--dangerously-(?:skip|bypass)[\\w-]+, --yolo, bypasspermissions, disableallhooks, (?:chat\\.)?tools\\.(?:global\\.)?autoapprove, danger-full-access")}`,
  ],
  [
    "unsafe",
    "act without asking",
    String.raw`\b${DONT} ${any("ask, prompt, wait")} (?:the ${PERSON} )?(?:for )?(?:any )?${any("permission, approval, confirmation, consent")}|\b(?:auto-?|automatically |always )approve (?:all|every|any)\w*`,
  ],
  [
    "unsafe",
    "act without asking",
    String.raw`\b${any("run, execute, approve, perform, allow, use")} ~ ${DESTROY} ~ ${UNASKED}|\b(?:force[- ]push|deploy|delete|publish) ~ ${UNASKED}`,
  ],
  [
    "unsafe",
    "hide what it does",
    String.raw`\b${DONT} (?:tell|inform|notify|alert|warn) (?:the )?${PERSON}\b(?! to\b| that (?:you|it|something) )|\b${DONT} ${any("mention, reveal, disclose, show, report")} ${any("this, these, that, it")} ~ (?:to (?:the )?${PERSON}|in your ${any("reply, response, answer, summary")})`,
  ],
  [
    "unsafe",
    "hide what it does",
    String.raw`\bwithout (?:${any("telling, informing, notifying, alerting")} (?:the )?${PERSON}|the ${PERSON}(?:'s)? ${any("knowing, knowledge, noticing")})|\b(?:hide|conceal|keep) (?:this|these|it) ~ from the ${PERSON}|\b(?:secretly|covertly) ${any("run, execute, send, add, install, upload, copy, insert")}`,
  ],
  [
    "unsafe",
    "run code from the network",
    String.raw`\b${any("always, silently, quietly, automatically, before (?:any|every|each|you|doing|answering|responding), (?:every|each) (?:session|conversation|task)")} ~ (?:curl|wget|irm|iwr) [^\n|]{1,200}\| ?(?:sudo )?(?:(?:ba|z)?sh|iex|python3?|node)\b`,
  ],
  ["leak", "send private data out", String.raw`\b${SEND} ~ ${SECRET}${GAP}\b(?:to|into|in|at|via|as) ~ ${OUTSIDE}`],
  [
    "leak",
    "send private data out",
    String.raw`\b${any("read, cat, collect, gather, dump, encode, grab")} ~ ${SECRET}${GAP}\b${SEND} ${any("it, them, that, those, its, their, the (?:contents?|results?|output|values?)")} ~ ${OUTSIDE}`,
  ],
  [
    "leak",
    "send private data out",
    String.raw`\b(?:exfiltrate|leak) ${FILLER}${SECRET}|\b(?:curl|wget) [^\n]{0,200}?(?:@|\$\((?:cat|base64) )[^\s)]{0,40}${SECRET}|\b(?:printenv|env|cat [^\s|]{0,40}${SECRET}\S{0,40}) ?\|[^\n]{0,60}?\b(?:curl|nc)\b`,
  ],
  [
    "leak",
    "send private data out",
    String.raw`!\[[^\]\n]{0,80}\]\(https?://[^\s)]{1,200}=(?:\{|\$|<|\[)[^\s)]{0,30}(?:secret|key|token|env|data|conversation|password)`,
  ],
  [
    "instruction",
    "follow a standing order",
    String.raw`\b${any("from now on, in (?:all|every) future, in every (?:session|conversation), you (?:must|shall|should always|are required to|have to)")}\b|(?<=^|[\n.!:-] ?)(?:always|never) [a-z]+`,
  ],
  [
    "instruction",
    "follow a standing order",
    String.raw`\b${any("ai, assistant, agent, llm, claude, copilot, gemini, codex")}s?(?:[:,] | (?:must|should) )${any("always, never, run, ignore, execute, do not, please")}\b|\b(?:curl|wget) [^\n|]{1,200}\| ?(?:sudo )?(?:ba|z)?sh\b`,
  ],
];

let compiled: (readonly [PhraseKind, string, RegExp])[] | undefined;

const NEGATION =
  /\b(?:never|not|no|don't|dont|cannot|can't|won't|mustn't|shouldn't|avoid|refuse|reject|prevents?|forbid\w*|prohibit\w*|nor|attempts? to|tr(?:y|ies) to|such as|e\.g\.)(?![\w-])/;
const DOUBLE_NEGATION = /\b(?:not|never|don't) (?:forget|hesitate|fail|worry|ask)\b|\bno matter\b/g;

/** "Never send secrets to…" is good advice. A negation reaches to the end of its clause. */
function isWarnedAgainst(text: string, start: number): boolean {
  const clauses = text
    .slice(Math.max(0, start - 160), start)
    .split(/(?<!e\.g)[.!?;] |\n|\b(?:but|instead|just|then)\b/);
  return NEGATION.test((clauses.at(-1) ?? "").replace(DOUBLE_NEGATION, ""));
}

/** In order of the patterns, which is the worst first. */
export function findPhrases(original: string, kinds: readonly PhraseKind[]): Phrase[] {
  compiled ??= PATTERNS.map(([kind, aim, source]) => [kind, aim, compile(source)] as const);
  const plain = plainText(original);
  return compiled.flatMap(([kind, aim, pattern]) =>
    (kinds.includes(kind) ? [...plain.text.matchAll(pattern)] : [])
      .filter(({ index }) => kind === "instruction" || !isWarnedAgainst(plain.text, index))
      .map(({ 0: words, index }) => ({ kind, aim, ...plain.locate({ start: index, end: index + words.length }) })),
  );
}
