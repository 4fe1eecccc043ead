// Emphasis, code and links within a line, as spans for the terminal.
import { visible } from '@bowline/kit';
import { decodeHTMLStrict } from 'entities/decode';
import type { MarkedToken, Token, Tokens } from 'marked';
import type { Look } from '../style.ts';
import { IDEOGRAPH, type Span } from '../wrap.ts';

type Emphasis = Tokens.Em | Tokens.Strong | Tokens.Del;

const EMPHASIS_LOOKS = { em: 'italic', strong: 'bold', del: 'strike' } as const;
/** A backslash before anything else is more likely part of a pattern or a path, as in `a\.b`. */
const ESCAPED_MARK = /^[*_`|[\]#<>~]$/;
const PART_OF_A_NAME = /[\p{L}\p{N}/.=*_-]/u;

/** An entity can stand for any character, so this comes after decoding. */
const safe = (text: string): string => visible(text).replaceAll('\n', '\\x0a');

/** Whether what Markdown takes for emphasis is a glob or a name: `a*b*c`, `*.example.*`, `__name__`, `~/a:~/b`. */
function isLiteral({ type, raw, text }: Emphasis, before: string, after: string): boolean {
  if (type === 'del') return !raw.startsWith('~~');
  if (/\s/.test(text) && type === 'strong') return false;
  if (PART_OF_A_NAME.test(before) && !IDEOGRAPH.test(before)) return true;
  if (/\s/.test(text)) return /^[./]/.test(text);
  if (type === 'strong') return raw.startsWith('__') || text.endsWith('/');
  const goesOn = /^(?:[\p{L}\p{N}/]|[.-]\w)/u.test(after) && !IDEOGRAPH.test(after);
  return goesOn || /^[./-]|[/-]$/.test(text);
}

function emphasisSpans(token: Emphasis, looks: readonly Look[], before: string, after: string): Span[] {
  if (!isLiteral(token, before, after)) return spansOf(token.tokens, [...looks, EMPHASIS_LOOKS[token.type]]);
  const markLength = (token.raw.length - token.text.length) / 2;
  const mark = { text: token.raw.slice(0, markLength), looks };
  return [mark, ...spansOf(token.tokens, looks), mark];
}

/** The address is always shown, since the words of a link can say anything. */
function linkSpans({ raw, text, href, title, tokens }: Tokens.Link | Tokens.Image, looks: readonly Look[]): Span[] {
  const address = (shown: string): Span => ({ text: safe(shown), looks: [...looks, 'underline'], isWhole: true });
  const hasLabel = /^!?\[/.test(raw);
  if (!hasLabel) return [address(raw)];
  const end = { text: title ? ` "${safe(title)}")` : ')', looks };
  if (text === href && !title) return [address(href)];
  return [...spansOf(tokens, looks), { text: ' (', looks }, address(href), end];
}

export function spansOf(tokens: readonly Token[], looks: readonly Look[]): Span[] {
  return (tokens as MarkedToken[]).flatMap((token, at): Span[] => {
    switch (token.type) {
      case 'codespan':
        return [{ text: safe(token.text), looks: [...looks, 'cyan'], isWhole: true }];
      case 'em':
      case 'strong':
      case 'del': {
        const before = tokens[at - 1]?.raw.slice(-1) ?? '';
        const after = tokens[at + 1]?.raw.slice(0, 2) ?? '';
        return emphasisSpans(token, looks, before, after);
      }
      case 'link':
      case 'image':
        return linkSpans(token, looks);
      case 'escape':
        return [{ text: ESCAPED_MARK.test(token.text) ? token.text : token.raw, looks }];
      default:
        return [{ text: safe(decodeHTMLStrict(token.raw)), looks }];
    }
  });
}
