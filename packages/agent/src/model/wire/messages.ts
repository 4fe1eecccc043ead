// Lays a conversation out so that the strictest provider takes it: the user and the model speak in turn, each call has
// an ID of its own, and nothing signed follows a text that has changed.
import { createHash } from 'node:crypto';
import { isJsonObject, type JsonObject } from '@bowline/kit';
import type { AssistantContent, ModelMessage, ProviderMetadata, ToolCallPart, ToolResultPart } from 'ai';
import { portableName } from '../../catalogue/portable.ts';
import { resultForModel, textForModel, type Message, type SignedPart, type Step } from '../history.ts';
import { NO_ANSWER } from '../prompts.ts';
import type { Quirks } from './quirks.ts';
import { isSigned } from './signatures.ts';
import { wellFormed } from './well-formed.ts';

/** Google's documented stand-in for a call that Gemini did not sign. */
const NO_SIGNATURE = { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } };
const NO_REASONING = { reasoning_content: '(Not kept.)' };

type Parts = Exclude<AssistantContent, string>;

export interface Layout {
  /** The system prompt and the tools, in any form that changes when they do. */
  fixed: string;
  /** The model as `provider/name`. */
  model: string;
  /** A signature holds only while all that came before it stays the same, as with Claude. */
  bindsSignatures: boolean;
  quirks: Quirks;
}

/** An ID that every provider accepts: Mistral takes only nine letters and digits. */
export const shortId = (from: string): string => createHash('sha256').update(from).digest('hex').slice(0, 9);

/** Fields that the `ai` package passes to an OpenAI-compatible server as they are. */
function passedOn(fields: JsonObject, { refusedFields }: Quirks): { providerOptions?: ProviderMetadata } {
  const accepted = Object.entries(fields).filter(([name]) => !refusedFields.has(name));
  if (accepted.length === 0) return {};
  return { providerOptions: { openaiCompatible: Object.fromEntries(accepted) } as ProviderMetadata };
}

function signedContent(parts: readonly SignedPart[], calls: readonly ToolCallPart[]): Parts {
  return parts.flatMap((part): Parts => {
    const providerOptions = part.metadata as ProviderMetadata | undefined;
    // Anthropic writes blank text between a thought and a call, and refuses it when it comes back.
    if (part.type === 'text' && part.text.trim() === '' && !isSigned(part)) return [];
    if (part.type !== 'call') return [{ type: part.type, text: part.text, providerOptions }];
    const call = calls[part.index];
    return call ? [{ ...call, providerOptions }] : [];
  });
}

class MessageWriter {
  readonly messages: ModelMessage[] = [];
  readonly #layout: Layout;
  readonly #hash;
  readonly #callIds = new Set<string>();
  /** Messages of the user's side that follow each other. They go as one. */
  #userTexts: string[] = [];

  constructor(layout: Layout) {
    this.#layout = layout;
    this.#hash = createHash('sha256').update(layout.fixed);
  }

  /** Ends the user's side, and gives a hash of the request so far. */
  endRequest(): string {
    if (this.#userTexts.length > 0) {
      if (this.messages.at(-1)?.role === 'tool') this.#pushReply([{ type: 'text', text: NO_ANSWER }], {});
      this.#push({ role: 'user', content: this.#userTexts.join('\n\n') });
      this.#userTexts = [];
    }
    return this.#hash.copy().digest('hex');
  }

  add(message: Message): void {
    if (message.role !== 'assistant') this.#userTexts.push(textForModel(message));
    else if (message.text.trim() !== '' || message.calls.length > 0) this.#addStep(message);
  }

  #addStep(step: Step): void {
    const { model, bindsSignatures, quirks } = this.#layout;
    const request = this.endRequest();
    const isOwn = step.model === model;
    const isSignatureVoid = !isOwn || (bindsSignatures && step.signed?.request !== request);
    // It is dropped for good, since later signatures are bound to the conversation without it.
    if (isSignatureVoid) step.signed = undefined;
    const extra = isOwn ? step.extra : undefined;

    const calls: ToolCallPart[] = [];
    const results: ToolResultPart[] = [];
    for (const [index, call] of step.calls.entries()) {
      // The model may have made the tool's name up, and a provider refuses a malformed name when it is sent back.
      const identity = { toolCallId: this.#idFor(call.id, isOwn), toolName: portableName(call.tool) };
      const input = isJsonObject(call.arguments) ? call.arguments : {};
      const fields = { ...(quirks.needsSignature && index === 0 && NO_SIGNATURE), ...extra?.calls[index] };
      calls.push({ type: 'tool-call', ...identity, input, ...passedOn(fields, quirks) });
      const type = call.result.failure ? 'error-text' : 'text';
      results.push({ type: 'tool-result', ...identity, output: { type, value: resultForModel(call) } });
    }

    const words: Parts = step.text.trim() === '' ? [] : [{ type: 'text', text: step.text }];
    const content = step.signed ? signedContent(step.signed.parts, calls) : [...words, ...calls];
    this.#pushReply(content, extra?.message ?? {});
    if (results.length > 0) this.#push({ role: 'tool', content: results });
  }

  /** A model gets its own IDs back, since some read them. Another model's may not suit it. */
  #idFor(given: string, isOwn: boolean): string {
    let id = isOwn && !this.#layout.quirks.needsShortIds ? given : shortId(given);
    if (this.#callIds.has(id)) id = shortId(`${id} ${this.#callIds.size}`);
    this.#callIds.add(id);
    return id;
  }

  #pushReply(content: Parts, extra: JsonObject): void {
    const { quirks } = this.#layout;
    const fields = { ...(quirks.needsReasoning && NO_REASONING), ...extra };
    this.#push({ role: 'assistant', content, ...passedOn(fields, quirks) });
  }

  #push(message: ModelMessage): void {
    this.messages.push(wellFormed(message));
    this.#hash.update(JSON.stringify(message));
  }
}

/** The conversation as the `ai` package takes it, and a hash of the whole request, to which the reply will be bound. */
export function layOut(conversation: readonly Message[], layout: Layout): { messages: ModelMessage[]; hash: string } {
  const writer = new MessageWriter(layout);
  for (const message of conversation) writer.add(message);
  const hash = writer.endRequest();
  return { messages: writer.messages, hash };
}
