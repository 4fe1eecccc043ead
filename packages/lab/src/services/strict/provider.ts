import type { JsonObject } from '@bowline/kit';
import type { Canned } from '../stand-in.ts';

/** What the model is to say. The provider adds its reasoning and signatures. */
export interface Said {
  text: string;
  calls: [tool: string, args: object][];
  /** Counts up, to make IDs and reasoning differ from one reply to the next. */
  number: number;
  inputTokens: number;
}

/** One provider's wire format and rules, as its documentation and its users' bug reports give them. */
export interface StrictProvider<Request> {
  format: 'anthropic' | 'openai-compatible';
  /** The provider's words for the first rule that the request breaks. */
  brokenRule(request: Request): string | undefined;
  /** The provider's words for a request that is too large. Without this, it is cut in silence. */
  tooLarge?(sent: number, limit: number): string;
  reply(request: Request, said: Said): JsonObject[];
}

/** A stream of server-sent events. */
export function eventStream(events: readonly JsonObject[]): Canned {
  const lines = events.map((event) => {
    const name = typeof event.type === 'string' ? `event: ${event.type}\n` : '';
    return `${name}data: ${JSON.stringify(event)}\n\n`;
  });
  return { headers: { 'content-type': 'text/event-stream' }, body: lines.join('') };
}

/** A text in the small pieces in which it is streamed. */
export const piecesOf = (text: string): string[] => text.match(/[^]{1,7}/g) ?? [];
