import { Lexer, Tokenizer, type MarkedToken } from 'marked';

/** Leaves HTML and link definitions as text. A terminal has no other way to show `<none>`. */
class TextTokenizer extends Tokenizer {
  override html(): undefined {}
  override tag(): undefined {}
  override def(): undefined {}
}

const lexer = (): Lexer => new Lexer({ gfm: true, tokenizer: new TextTokenizer() });

/** The block that the source begins with. The text inside it is not parsed. */
export function firstBlock(source: string): MarkedToken | undefined {
  return lexer().blockTokens(source, [])[0] as MarkedToken | undefined;
}

/** The parser's time grows faster than its input, so a longer text than this is not searched for emphasis. */
export const MOST_INLINE_CHARACTERS = 2000;

export function inlineTokens(source: string): MarkedToken[] {
  const isWorthParsing = source.length <= MOST_INLINE_CHARACTERS && /[`*_~[<\\]/.test(source);
  if (!isWorthParsing) return [{ type: 'text', raw: source, text: source }];
  return lexer().inlineTokens(source) as MarkedToken[];
}
