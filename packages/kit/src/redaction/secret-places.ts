// A Kubernetes Secret's values have no shape of their own: only their place gives them away.
// This reads text and not parsed YAML, because manifests also turn up in prose, diffs and commands.
import { isJsonObject } from '../json.ts';
import { isJsonDocument, redactJson } from './json.ts';
import { maskManifestSecrets } from './manifests.ts';
import { REDACTED } from './mark.ts';
import { isCredentialName } from './names.ts';

const NAMES_THE_KIND = /kind\\*["']?\s{0,8}:\s{0,8}\\*["']?secrets?\b/i;
const SECRET_KIND = /^secrets?(?:$|[./])/i;
/** A diff's sign, or the words or command that a manifest's first line follows. */
const LEAD = /^(?:\+|-(?=\w)|[^\s#-].{0,200}[\s"'](?=kind: {0,8}Secret\s*$))/;
/** Our own mark, or nothing. */
const NO_VALUE = /^["']?(?:\[bowline:redacted\](?: \d+ bytes)?|null)?["']?\s*$/;
const FLOW_DATA = /(?<![\w.-])(?:data|stringData)(\\*)["']?\s{0,8}:\s{0,8}\{(?!\{)/g;
/** Without the kind, only a variable's `value` or a block of text can be secret by its place. */
const VALUE_OR_BLOCK = /value["']?\s{0,8}:|:\s{1,8}[|>]/;
const JSON_VARIABLE = /("name"\s*:\s*"([\w.-]+)"\s*,\s*"value"\s*:\s*)"(?!(?:true|false|)")[^"\\]*(?:\\.[^"\\]*)*"/g;
const FROM_LITERAL = /(--from-literal[= ]+)(?:(["'])([^=\s]+=).*?\2|([^=\s]+=)(?:"[^"]*"|'[^']*'|\S)+)/g;

function maskBlocks(text: string, lineEnd: string): string {
  const lines = text.split(lineEnd);
  const leads = lines.map((line) => LEAD.exec(line)?.[0] ?? '');
  const bare = lines.map((line, at) => (leads[at]?.length === 1 ? ' ' : '') + line.slice(leads[at]?.length));
  return maskManifestSecrets(bare)
    .map((line, at) => (line === bare[at] ? lines[at] : (leads[at] ?? '') + line.slice(leads[at]?.length)))
    .join(lineEnd);
}

/** `data: {…}`, in YAML or JSON, whose quotes may be escaped. */
function maskFlows(text: string): string {
  let [result, done] = ['', 0];
  for (const start of text.matchAll(FLOW_DATA)) {
    if (start.index < done) continue;
    const escapes = start[1] ?? '';
    const quote = `${escapes.replaceAll('\\', '\\\\')}"`;
    const value = String.raw`${quote}[^]*?(?:(?<!\\)${quote}(?=\s*[,}]|\\+n)|$)|(?:'[^']*(?:'|$))+|[^,}]*`;
    const member = new RegExp(String.raw`([^:}]{1,1024}:\s*)(${value})`, 'y');
    member.lastIndex = start.index + start[0].length;
    for (let match = member.exec(text); match; match = member.exec(text)) {
      const [whole, key = '', written = ''] = match;
      if (NO_VALUE.test(written.replaceAll('\\', ''))) continue;
      result += `${text.slice(done, match.index)}${key}${escapes}"${REDACTED}${escapes}"`;
      done = match.index + whole.length;
    }
  }
  return result + text.slice(done);
}

function maskJson(document: string): string {
  const variable = (whole: string, head: string, name: string): string =>
    isCredentialName(name) ? `${head}"${REDACTED}"` : whole;
  const flat = NAMES_THE_KIND.test(document) ? maskFlows(document) : document;
  return flat.replace(JSON_VARIABLE, variable);
}

/** Masks the values of the Secrets in a text, and keeps their keys. So too a container's variable with a credential's name. */
export function maskSecretsInText(text: string): string {
  const [namesTheKind, createsOne] = [NAMES_THE_KIND.test(text), /\bcreate secret\b/.test(text)];
  if (!namesTheKind && !createsOne && !VALUE_OR_BLOCK.test(text)) return text;
  if (isJsonDocument(text)) return maskJson(redactJson(text, maskSecretsInText));
  const literal = (_: string, flag: string, quote = '', quoted?: string, bare?: string): string =>
    `${flag}${quote}${quoted ?? bare}${REDACTED}${quote}`;
  const masked = createsOne ? text.replace(FROM_LITERAL, literal) : text;
  if (!namesTheKind) return maskBlocks(masked, '\n');
  const escaped = (line: string): string => (NAMES_THE_KIND.test(line) ? maskBlocks(line, '\\n') : line);
  return maskBlocks(maskFlows(masked), '\n').split('\n').map(escaped).join('\n');
}

/** For a Secret given as an object, and for arguments that patch one. It does not look deeper. */
export function maskSecretObject(value: unknown): unknown {
  if (typeof value === 'string' && NAMES_THE_KIND.test(value) && value.includes('"patch"') && isJsonDocument(value))
    return JSON.stringify(JSON.parse(value, (_, item: unknown) => maskSecretObject(item)));
  if (!isJsonObject(value) || typeof value.kind !== 'string' || !SECRET_KIND.test(value.kind.trim())) return value;
  const masked = { ...value };
  for (const key of ['data', 'stringData', 'patch'].filter((name) => name in value)) {
    const held = value[key];
    masked[key] = isJsonObject(held) ? Object.fromEntries(Object.keys(held).map((name) => [name, REDACTED])) : REDACTED;
  }
  return masked;
}
