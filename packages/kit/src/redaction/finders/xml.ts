// Elements and name-value pairs of XML. A plain attribute, `password="…"`, is an assignment.
import { CREDENTIAL_HINT } from '../judge/names.ts';
import { matchAt, trimEnd } from '../reading/scan.ts';
import { splitIntoLines, type Span } from '../spans.ts';
import type { Finder } from './finder.ts';

const OPENING_TAG = /<([A-Za-z][\w:.-]{0,80})((?:\s+[\w:.-]+=(?:"[^"\n]{0,1000}"|'[^'\n]{0,1000}')){0,20})\s*(\/?)>/g;
const NAME_ATTRIBUTE = /\s(?:name|key)=["']([^"']+)["']/i;
const VALUE_ATTRIBUTE = /\s(?:value|clear-text)=(?:"([^"]*)"|'([^']*)')/i;
/** The element after `<name>…</name>`, in Hadoop's files, web.xml and property lists. */
const VALUE_ELEMENT =
  /([^<]{1,200})<\/[\w-]+>\s*(?:<[\w-]*type>[^<]{0,100}<\/[\w-]+>\s*)?<((?:[\w-]+-)?value|string)>/y;
const LONGEST_CONTENT = 4096;

/** The text of an element that has no elements inside it. */
function contentOf(text: string, tag: string, from: number): Span | undefined {
  const following = text.slice(from, from + LONGEST_CONTENT);
  const closing = following.indexOf('</');
  const end = following.startsWith(`</${tag}>`, closing) ? closing : following.slice(0, 200).indexOf(`</${tag}>`);
  if (end <= 0) return undefined;
  const content = following.slice(0, end);
  const wrapper = /^\s*<(?:!\[CDATA\[|value>)/.exec(content);
  if (wrapper)
    return {
      start: from + wrapper[0].length,
      end: from + Math.max(content.lastIndexOf(']]>'), content.lastIndexOf('</value>')),
    };
  if (/<\/\w+>|<\w+(?: [^<>]*)?\/>/.test(content)) return undefined;
  return trimEnd(text, { start: from + content.length - content.trimStart().length, end: from + end });
}

/** Finds the values in XML that an element's tag, or a name beside them, may mark as secret. */
export const xml: Finder = {
  hint: /<\/|\/>|<\w+ \w+=/,
  *find(source) {
    const { text } = source;
    for (const match of source.matches(OPENING_TAG)) {
      const [, tag = '', attributes = '', isEmpty] = match;
      if (/^(?:[\w-]+-)?(?:name|key)$/.test(tag)) {
        const [pair, name = '', valueTag = ''] = matchAt(VALUE_ELEMENT, text, match.end) ?? [];
        const value = pair && contentOf(text, valueTag, match.end + pair.length);
        if (value) yield { ...value, name: name.trim(), context: 'literal' };
        if (pair) continue;
      }
      const name = NAME_ATTRIBUTE.exec(attributes)?.[1] ?? tag;
      if (!CREDENTIAL_HINT.test(name)) continue;
      const attribute = VALUE_ATTRIBUTE.exec(attributes);
      if (attribute) {
        const isClearText = attribute[0].includes('clear-text=');
        const end = match.index + 1 + tag.length + attribute.index + attribute[0].length - 1;
        yield {
          start: end - (attribute[1] ?? attribute[2] ?? '').length,
          end,
          name: isClearText ? 'password' : name,
          context: 'literal',
        };
      }
      const content = isEmpty ? undefined : contentOf(text, tag, match.end);
      if (content) yield { ...content, name, context: 'literal' };
    }
  },
};

/** The content so far of an element that may hold a secret, and has not been closed. */
export function findUnfinishedElement(text: string): Span[] {
  const start = Math.max(text.length - LONGEST_CONTENT, 0);
  for (const { 0: opening, 1: tag = '', 3: isEmpty, index } of text.slice(start).matchAll(OPENING_TAG)) {
    const contentStart = start + index + opening.length;
    const mayBeSecret = CREDENTIAL_HINT.test(opening) || /(?:value|^string)$/.test(tag);
    if (mayBeSecret && !isEmpty && !text.includes(`</${tag}>`, contentStart))
      return splitIntoLines(text, { start: contentStart, end: text.length });
  }
  return [];
}
