import type { ScriptedReply } from './scripted-model.ts';
import { startStandIn, type Canned, type Received } from './stand-in.ts';
import { anthropic } from './strict/anthropic.ts';
import { CHAT_SERVERS } from './strict/chat.ts';
import { eventStream, type StrictProvider } from './strict/provider.ts';

const PROVIDERS = { anthropic, ...CHAT_SERVERS };
const BYTES_PER_TOKEN = 3.7;

export type StrictName = keyof typeof PROVIDERS;
export const STRICT_MODELS = Object.keys(PROVIDERS) as StrictName[];

type Reply = Pick<ScriptedReply, 'text' | 'fault'> & { calls?: [tool: string, args: object][] };
/** A function gets the request's body. */
type Step = Reply | ((request: string) => Reply);

/** A stand-in for one provider that refuses what that provider refuses, in its words. `countsDigits` spends a token on each digit. */
export async function startStrictModel(name: StrictName, { contextTokens = 1_000_000, countsDigits = false } = {}) {
  const provider: StrictProvider<unknown> = PROVIDERS[name];
  const endpoint = await startStandIn();
  let steps: Step[] = [];
  let number = 0;

  const model = {
    /** The config's `model` section. Anthropic's key, in `SCRIPTED_MODEL_KEY`, may be anything. */
    settings: {
      provider: provider.format,
      name,
      base_url: `${endpoint.url}/v1`,
      ...(provider.format === 'anthropic' && { api_key_env: 'SCRIPTED_MODEL_KEY' }),
    },
    /** It can be changed between requests. */
    contextTokens,
    /** The body of each request to the model. */
    bodies: [] as string[],
    /** Each rule that a request broke. */
    brokenRules: [] as string[],
    /** How many requests were too large. */
    overflows: 0,
    /** The replies to the next requests that are accepted. The last one repeats. */
    script(...next: Step[]): void {
      steps = next;
    },
    stop: endpoint.stop,
  };

  function refusal(message: string): Canned {
    return { status: 400, body: { type: 'error', error: { type: 'invalid_request_error', message } } };
  }

  function answer({ url, body }: Received): Canned {
    const loaded = { name: `${name}:latest`, context_length: model.contextTokens };
    if (url.pathname === '/api/ps') return { body: { models: [loaded] } };
    model.bodies.push(body);
    const request: unknown = JSON.parse(body);
    const brokenRule = provider.brokenRule(request);
    if (brokenRule) {
      model.brokenRules.push(brokenRule);
      return refusal(brokenRule);
    }

    const digits = countsDigits ? body.replace(/\D/g, '').length : 0;
    const tokens = digits + Math.ceil((Buffer.byteLength(body) - digits) / BYTES_PER_TOKEN);
    const inputTokens = Math.min(tokens, model.contextTokens);
    number++;
    if (tokens > inputTokens) {
      model.overflows++;
      if (provider.tooLarge) return refusal(provider.tooLarge(tokens, inputTokens));
      return eventStream(
        provider.reply(request, { text: 'A reply to half a request.', calls: [], number, inputTokens }),
      );
    }
    const step = (steps.length > 1 ? steps.shift() : steps[0]) ?? {};
    const { text = '', calls = [], fault } = typeof step === 'function' ? step(body) : step;
    return fault ?? eventStream(provider.reply(request, { text, calls, number, inputTokens }));
  }

  endpoint.answer(answer);
  return model;
}
