/** Credentials that give themselves away by their form, each from its issuer's documented prefix. */
const TOKEN_SHAPES = [
  /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*(?:\.[\w-]+){0,2}/, // JWT and JWE, service account tokens among them
  /sha256~[\w-]{16,}/, // OpenShift
  /k8s-aws-v1\.[\w-]{16,}/,
  /kubeconfig-u[\w.-]{4,64}:[a-z\d]{20,}/, // Rancher
  /(?:AKIA|ASIA)[A-Z\d]{16}(?![A-Za-z\d])/,
  /gh[pousr]_[A-Za-z\d]{20,}/,
  /github_pat_\w{20,}/,
  /gl(?:pat|dt|rt|ptt|cbt)-[\w-]{16,}/,
  /x(?:ox[abeprs]|app)-[A-Za-z\d-]{10,}/,
  /hooks\.slack\.com\/services\/[\w/]{20,}/,
  /sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{16,}|[A-Za-z\d]{20,})/,
  /[sr]k_(?:live|test)_[A-Za-z\d]{16,}/,
  /AIza[\w-]{35}/,
  /ya29\.[\w.-]{20,}/,
  /npm_[A-Za-z\d]{36}/,
  /hv[sbr]\.[\w-]{20,}/, // Vault
  /tvly-[\w-]{16,}/,
  /do[por]_v1_[a-f\d]{64}/,
  /SG\.[\w-]{22}\.[\w-]{43}/,
  /AGE-SECRET-KEY-1[A-Z\d]{50,}/,
];

/** Too plain to hold a shape or an assignment: a short word, a time or a UID. Most keys and values of JSON data are. */
export const PLAIN_TEXT = /^(?:[\w./-]{0,14}|[\da-f:TZ.-]+)$/;

const ANY_SHAPE = TOKEN_SHAPES.map((shape) => shape.source).join('|');

/** Global, so for `replace` and `matchAll` only. A token may follow an escape such as `\n` or `%3D` directly. */
export const TOKEN_PATTERN = new RegExp(
  // The lookahead changes nothing but the speed: it lets the engine skip to a prefix before it looks behind.
  `(?=${ANY_SHAPE})(?:(?<![\\w-])|(?<=\\\\[nrt]|%[\\dA-F]{2}))(?:${ANY_SHAPE})`,
  'g',
);
const TOKEN_HINT = new RegExp(ANY_SHAPE);

/** Most texts hold no token, which the shapes alone tell in half the time. */
export const replaceTokens = (text: string, replacement: string): string =>
  TOKEN_HINT.test(text) ? text.replace(TOKEN_PATTERN, replacement) : text;

const KEY_EDGE = /-----(BEGIN|END) [A-Z\d ]{0,32}PRIVATE KEY(?: BLOCK)?-----/g;
/** The largest RSA keys in use take 13 KB. */
const LONGEST_KEY = 32 * 1024;
const BASE64_RUN = /[A-Za-z\d+/]{40,}={0,2}/g;

/** Replaces private keys, also one whose start or end a log's tail has cut off, or whose lines each have a prefix. */
export function replacePrivateKeys(text: string, replacement: (key: string) => string): string {
  if (!text.includes('PRIVATE KEY')) return text;
  const edges = [...text.matchAll(KEY_EDGE)];
  const bodyLines = (part: string): string => part.replace(BASE64_RUN, replacement);
  let [result, done] = ['', 0];
  for (const [index, edge] of edges.entries()) {
    if (edge.index < done) continue;
    const next = edges[index + 1];
    const afterEdge = edge.index + edge[0].length;
    if (edge[1] === 'END') {
      const from = Math.max(done, edge.index - LONGEST_KEY);
      result += text.slice(done, from) + bodyLines(text.slice(from, edge.index)) + edge[0];
      done = afterEdge;
    } else if (next?.[1] === 'END' && next.index - edge.index < LONGEST_KEY) {
      const end = next.index + next[0].length;
      result += text.slice(done, edge.index) + replacement(text.slice(edge.index, end));
      done = end;
    } else {
      const end = Math.min(next?.index ?? text.length, afterEdge + LONGEST_KEY);
      result += text.slice(done, afterEdge) + bodyLines(text.slice(afterEdge, end));
      done = end;
    }
  }
  return result + text.slice(done);
}
