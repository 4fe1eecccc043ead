import { REDACTED } from './mark.ts';
import { isCredentialName } from './names.ts';

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/.source;
/** A string, and the scalar after it if it is a key. */
const MEMBER = new RegExp(`(${STRING})(?:(\\s*:\\s*)(${STRING}|-?\\d[\\d.eE+-]*))?`, 'g');

export function isJsonDocument(text: string): boolean {
  if (!/^\s*[[{]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Redacts a JSON document string by string, so that it stays valid and keeps its layout. */
export function redactJson(document: string, redact: (text: string) => string): string {
  const decode = (literal: string): string => JSON.parse(literal) as string;
  const clean = (literal: string): string => {
    if (!literal.startsWith('"')) return literal;
    const text = decode(literal);
    const redacted = redact(text);
    return redacted === text ? literal : JSON.stringify(redacted);
  };
  return document.replace(MEMBER, (_, key: string, colon: string | undefined, value: string) => {
    if (colon === undefined) return clean(key);
    return clean(key) + colon + (value !== '""' && isCredentialName(decode(key)) ? `"${REDACTED}"` : clean(value));
  });
}
