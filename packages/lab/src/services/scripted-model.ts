import { LLMock } from '@copilotkit/aimock';
import { startStandIn, type Canned, type Received } from './stand-in.ts';

export const MODEL_FORMATS = ['anthropic', 'openai', 'google', 'azure', 'bedrock', 'openai-compatible'] as const;
const PATHS: Record<string, string> = { google: '/v1beta', azure: '', bedrock: '' };

export interface ScriptedReply {
  text?: string;
  /** A string of arguments is sent as it is, valid JSON or not. */
  calls?: [tool: string, args: object | string][];
  /** Sent in place of a reply. */
  fault?: Canned;
  /** Ends the stream half way. */
  breaksOff?: boolean;
}

/** A function gets the request's body. */
export type ScriptStep = ScriptedReply | ((request: string) => ScriptedReply | Promise<ScriptedReply>);

export interface ScriptedModel {
  /** The config's `model` section. Its key, in `SCRIPTED_MODEL_KEY`, may be anything. */
  settings(provider?: (typeof MODEL_FORMATS)[number]): {
    provider: (typeof MODEL_FORMATS)[number];
    name: string;
    base_url: string;
    api_key_env?: string;
    region?: string;
  };
  /** The replies to the next requests, in order. The last one repeats. */
  script(...steps: ScriptStep[]): void;
  /** As they arrived, since the last `script`. */
  requests: Received[];
  stop: () => Promise<void>;
}

/** A stand-in for a model, on loopback. aimock writes each reply in the provider's streaming format. */
export async function startScriptedModel(): Promise<ScriptedModel> {
  const formatter = new LLMock({ host: '127.0.0.1', port: 0, logLevel: 'silent' });
  const [formatterUrl, endpoint] = await Promise.all([formatter.start(), startStandIn()]);

  async function answer(step: ScriptStep, { url, body }: Received): Promise<Canned> {
    const { text, calls = [], fault, breaksOff } = typeof step === 'function' ? await step(body) : step;
    if (fault) return fault;
    const toolCalls = calls.map(([name, args]) => ({
      name,
      arguments: typeof args === 'string' ? args : JSON.stringify(args),
    }));
    // Gemini ends a reply with calls as it does any other.
    const finish = url.pathname.includes('v1beta') ? { finishReason: 'stop' } : {};
    const response = calls.length > 0 ? { ...(text && { content: text }), toolCalls } : { content: text ?? '' };
    formatter.clearFixtures().addFixture({ match: { predicate: () => true }, response: { ...response, ...finish } });
    const path = url.pathname.replace(/^\/openai/, '');
    const reply = await fetch(formatterUrl + path + url.search, { method: 'POST', body });
    const bytes = await reply.arrayBuffer();
    return {
      status: reply.status,
      headers: { 'content-type': reply.headers.get('content-type') ?? '' },
      body: new Uint8Array(bytes, 0, breaksOff ? Math.floor(bytes.byteLength / 2) : undefined),
    };
  }

  return {
    requests: endpoint.requests,
    script: (...steps) => endpoint.answer(...steps.map((step) => (request: Received) => answer(step, request))),
    settings: (provider = 'openai-compatible') => ({
      provider,
      name: 'scripted',
      base_url: endpoint.url + (PATHS[provider] ?? '/v1'),
      ...(provider === 'bedrock' && { region: 'eu-west-1' }),
      ...(provider !== 'openai-compatible' && { api_key_env: 'SCRIPTED_MODEL_KEY' }),
    }),
    stop: () => endpoint.stop().then(() => formatter.stop()),
  };
}
