// OpenAI-compatible servers add fields of their own to a reply. Each wants them back under the name that it gave them,
// which the `ai` package does not keep, so they are read from the raw stream.
import { isJsonObject, type JsonObject } from '@bowline/kit';
import type { ExtraFields } from '../../record/format.ts';

const REASONING_TEXTS = ['reasoning_content', 'reasoning'];
/** Gemini's signature comes in the first from Google itself and most gateways, and in the second from LiteLLM. */
const CALL_FIELDS = ['extra_content', 'provider_specific_fields'];
export const EXTRA_FIELDS = [...REASONING_TEXTS, 'reasoning_details', ...CALL_FIELDS];

const objectsIn = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isJsonObject) : []);

/** Gathers the extra fields of one reply. */
export class ExtraFieldReader {
  readonly #texts: Record<string, string> = {};
  readonly #details: JsonObject[] = [];
  readonly #calls: { id: unknown; index: unknown; fields: JsonObject }[] = [];

  /** Takes one chunk of the stream. */
  read(chunk: JsonObject): void {
    const delta = objectsIn(chunk.choices)[0]?.delta;
    if (!isJsonObject(delta)) return;
    for (const name of REASONING_TEXTS) {
      const piece = delta[name];
      if (typeof piece === 'string' && piece !== '') this.#texts[name] = (this.#texts[name] ?? '') + piece;
    }
    for (const detail of objectsIn(delta.reasoning_details)) this.#readDetail(detail);
    for (const call of objectsIn(delta.tool_calls)) this.#readCall(call);
  }

  /** OpenRouter streams a block of reasoning in pieces, of which the last brings the signature. */
  #readDetail(detail: JsonObject): void {
    const last = this.#details.at(-1);
    const goesOn = last && last.type === detail.type && last.index === detail.index && !last.signature && !last.data;
    if (!goesOn) {
      this.#details.push({ ...detail });
      return;
    }
    for (const [key, value] of Object.entries(detail)) {
      const before = last[key];
      const isWords = (key === 'text' || key === 'summary') && typeof before === 'string' && typeof value === 'string';
      if (isWords) last[key] = before + value;
      else if (value !== null && value !== '') last[key] = value;
    }
  }

  /** A call's first piece has its ID, and the others only its index. */
  #readCall(piece: JsonObject): void {
    const { id, index } = piece;
    let call = this.#calls.findLast((known) => known.index === index && (!id || known.id === id));
    if (!call) {
      call = { id, index, fields: {} };
      this.#calls.push(call);
    }
    for (const name of CALL_FIELDS) {
      if (isJsonObject(piece[name])) call.fields[name] = piece[name];
    }
  }

  /** The fields for a reply whose calls have these IDs, or undefined if there were none. */
  fieldsFor(callIds: readonly string[]): ExtraFields | undefined {
    const message: JsonObject = { ...this.#texts };
    if (this.#details.length > 0) message.reasoning_details = this.#details;
    const calls = callIds.map((id, place) => {
      const withId = this.#calls.filter((call) => call.id === id);
      const call = withId.length === 1 ? withId[0] : this.#calls[place];
      return call?.fields ?? {};
    });
    const isEmpty = [message, ...calls].every((fields) => Object.keys(fields).length === 0);
    return isEmpty ? undefined : { message, calls };
  }
}
