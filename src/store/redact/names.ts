const SECRET_WORD = /^(?:.*(?:passw(?:or)?d|passphrase|secret|token|apikey)|pass|credentials?|auth|authorization)$/;
/** Secret only after another word: `MYSQL_PWD`, but not `PWD`. */
const SECRET_SUFFIX = /^(?:pwd|pw|pat)$/;
const SECRET_KEY_KIND =
  /^(?:api|secret|private|access|auth|signing|encryption|licen[cs]e|master|app|client|role|account|shared|subscription)$/;
const PUBLIC_KEY_KIND = /^(?:public|publishable|primary|foreign|sort|partition|cache|storage)$/;
/** Ends a name that is about a secret without being one: `TOKEN_FILE`, `SSH_AUTH_SOCK`. */
const ABOUT =
  /^(?:file|path|dir|url|uri|host|domain|endpoint|sock|name|user(?:name)?|id|arn|type|mode|method|provider|header|helper|length|limit|count|ttl|expiry|timeout|enabled)$/;

/** Whether a variable, field or option of this name holds a secret. It goes by whole words: `monkey` is not a key. */
export function isSecretName(name: string): boolean {
  const words = name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g)?.map((word) => word.toLowerCase()) ?? [];
  const isVariable = name === name.toUpperCase();
  const isSecretAt = (word: string, at: number): boolean => {
    const previous = words[at - 1];
    if (previous === undefined) return SECRET_WORD.test(word);
    if (word === "key") return isVariable ? !PUBLIC_KEY_KIND.test(previous) : SECRET_KEY_KIND.test(previous);
    return SECRET_WORD.test(word) || SECRET_SUFFIX.test(word);
  };
  const last = words.at(-1) ?? "";
  // In code the last word says what a name is (`tokenStart`). Variables also end in a qualifier (`TOKEN_STAGING`).
  return isVariable ? !ABOUT.test(last) && words.some(isSecretAt) : isSecretAt(last, words.length - 1);
}
