// Servers that speak one format still differ in what they accept. A gateway hides which one is behind it, so each rule
// is learnt from the server's first refusal, and kept from then on.
import type { ResolvedModel } from '../settings.ts';
import { EXTRA_FIELDS } from './extra-fields.ts';

const NOT_ACCEPTED = /unsupported|not (?:permitted|allowed|supported)|unknown|unrecognized|unexpected|extra_forbidden/i;
const REASONING_MISSING =
  /reasoning_content.{0,60}(?:must be passed back|is missing|is required)|missing.{0,20}reasoning_content/is;
const SIGNATURE_MISSING = /missing a .?thought_signature/i;
const LONG_ID = /tool.?call ids? .{0,200}length (?:of )?9/is;

/** Families of open models with templates that open the thought. */
const REASONING_MODELS = /\br1\b|qwq|think|reason|qwen3\.[5-9]|minimax|glm|nemotron/i;

/** What one server has shown that it needs. */
export class Quirks {
  /** Extra fields that it refuses, though it or another server sent them. */
  readonly refusedFields = new Set<string>();
  /** Each reply must have `reasoning_content`, as with DeepSeek and Moonshot. */
  needsReasoning = false;
  /** Each reply with calls must have a signature, as with Gemini. */
  needsSignature = false;
  /** A call's ID must be nine letters and digits, as with Mistral. */
  needsShortIds = false;
  /** It may be an open model's server, whose template can open a `<think>` block for the model. */
  readonly mayLackOpening: boolean;
  /** Its template does so, and the reply has only the closing tag. */
  startsInThought: boolean;

  constructor({ provider, name }: Pick<ResolvedModel, 'provider' | 'name'>) {
    this.mayLackOpening = provider === 'openai-compatible';
    this.startsInThought = this.mayLackOpening && REASONING_MODELS.test(name);
  }

  /** Learns from a refusal. True if that was news, so that the request is worth sending again. */
  learnFrom(said: string): boolean {
    if (REASONING_MISSING.test(said)) return this.#switchOn('needsReasoning');
    if (SIGNATURE_MISSING.test(said)) return this.#switchOn('needsSignature');
    if (LONG_ID.test(said)) return this.#switchOn('needsShortIds');
    if (!NOT_ACCEPTED.test(said)) return false;
    const words = new Set(said.split(/\W+/));
    const refused = EXTRA_FIELDS.filter((field) => words.has(field) && !this.refusedFields.has(field));
    for (const field of refused) this.refusedFields.add(field);
    return refused.length > 0;
  }

  #switchOn(rule: 'needsReasoning' | 'needsSignature' | 'needsShortIds'): boolean {
    const isNews = !this[rule];
    this[rule] = true;
    return isNews;
  }
}
