import type { JsonObject } from '@bowline/kit';
import type { ContentPart, ToolSet } from 'ai';
import { awaitingResult, type SignedPart, type Step, type StepCall } from '../history.ts';
import { CallAsTextFilter } from './calls-as-text.ts';
import { ExtraFieldReader } from './extra-fields.ts';
import { shortId } from './messages.ts';
import type { Quirks } from './quirks.ts';
import { isSigned } from './signatures.ts';
import { ThoughtFilter } from './thoughts.ts';

/** The reply ran into the limit on output, or the provider refused to go on. */
export type CutOff = 'output-limit' | 'filtered';

export interface ReadReply {
  step: Step;
  /** The step's text, without a call that was written as text. */
  answer: string;
  /** It made no call, and wrote one as text. */
  wroteCallAsText: boolean;
}

interface ReaderOptions {
  /** The model as `provider/name`. */
  model: string;
  /** The hash of the request. */
  request: string;
  tools: readonly string[];
  quirks: Quirks;
  onText: (text: string) => void;
}

/** Makes a step of one reply, and passes its words on as they arrive. */
export class ReplyReader {
  readonly #options: ReaderOptions;
  readonly #thoughts: ThoughtFilter;
  readonly #callsAsText: CallAsTextFilter;
  readonly #extraFields = new ExtraFieldReader();

  constructor(options: ReaderOptions) {
    this.#options = options;
    this.#thoughts = new ThoughtFilter(options.quirks);
    this.#callsAsText = new CallAsTextFilter(options.tools);
  }

  readText(piece: string): void {
    this.#show(this.#callsAsText.push(this.#thoughts.push(piece)));
  }

  /** Notes that the reply has reasoning apart from its text. */
  readReasoning(): void {
    this.#thoughts.reasoningCameApart();
  }

  /** Takes a chunk as an OpenAI-compatible server sent it. */
  readChunk(chunk: JsonObject): void {
    this.#extraFields.read(chunk);
  }

  #show(text: string): void {
    if (text !== '') this.#options.onText(text);
  }

  /** Takes the whole reply's parts, in their order. */
  finish(content: readonly ContentPart<ToolSet>[], cutOff?: CutOff): ReadReply {
    const { model, request, quirks } = this.#options;
    this.#show(this.#callsAsText.push(this.#thoughts.end()));
    quirks.startsInThought ||= this.#thoughts.sawLoneClosing;

    const parts: SignedPart[] = [];
    const calls: StepCall[] = [];
    const givenIds: string[] = [];
    for (const part of content) {
      if (part.type === 'text' || part.type === 'reasoning') {
        parts.push({ type: part.type, text: part.text, metadata: part.providerMetadata });
      } else if (part.type === 'tool-call') {
        const isCutShort = cutOff === 'output-limit' && typeof part.input === 'string';
        if (isCutShort || cutOff === 'filtered') continue;
        const { toolCallId: given, toolName: tool } = part;
        const id = given === '' || givenIds.includes(given) ? shortId(`${request} ${calls.length}`) : given;
        parts.push({ type: 'call', index: calls.length, metadata: part.providerMetadata });
        calls.push(awaitingResult({ id, tool, arguments: part.input }));
        givenIds.push(given);
      }
    }

    const { held, isCall } = this.#callsAsText.end();
    const wroteCallAsText = isCall && calls.length === 0;
    if (!wroteCallAsText) this.#show(held);
    const text = this.#thoughts.answer;
    const extra = this.#extraFields.fieldsFor(givenIds);
    const signed = !extra && !cutOff && parts.some(isSigned) ? { parts, request } : undefined;
    return {
      step: { role: 'assistant', text, calls, model, signed, extra },
      answer: wroteCallAsText ? text.slice(0, -held.length) : text,
      wroteCallAsText,
    };
  }
}
