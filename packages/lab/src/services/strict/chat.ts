// Servers that speak Chat Completions, each with the fields that it adds and the rules that it enforces.
import type { JsonObject } from '@bowline/kit';
import { piecesOf, type Said, type StrictProvider } from './provider.ts';

interface ChatMessage {
  role: string;
  content: string | null;
  reasoning_content?: string;
  tool_call_id?: string;
  tool_calls?: { id: string; extra_content?: { google?: { thought_signature?: string } } }[];
}

export interface ChatRequest {
  messages: ChatMessage[];
}

interface Dialect {
  rule?: (messages: ChatMessage[]) => string | undefined;
  tooLarge?: (sent: number, limit: number) => string;
  callId?: (number: number, place: number) => string;
  reasoningField?: string;
  signsCalls?: boolean;
  fingerprint?: string;
}

const SIGNATURE = 'CiQB0e2Kb7Zx9Lq4TtVn3pWm8sYc1RfHdJ6uGa5NkXoE+/';

function unansweredCall(messages: ChatMessage[]): string | undefined {
  const awaited: string[] = [];
  for (const { role, tool_calls: calls = [], tool_call_id: answered } of messages) {
    if (awaited.shift() !== answered)
      return `A '${role}' message stands where a call's result must be, or has no call.`;
    awaited.push(...calls.map(({ id }) => id));
  }
  return awaited.length > 0 ? 'A call has no result.' : undefined;
}

/** Mistral's templates pass over calls and results when they check that the user and the assistant take turns. */
function mistralRule(messages: ChatMessage[]): string | undefined {
  const spoken = messages.filter(({ role, tool_calls: calls }) => role === 'user' || (role === 'assistant' && !calls));
  if (spoken.some(({ role }, index) => (role === 'user') !== (index % 2 === 0)))
    return 'After the optional system message, conversation roles must alternate user/assistant/user/assistant/...';
  if (messages.at(-1)?.role === 'assistant') return 'Expected last role User or Tool but got assistant';
  if (messages.some(({ role, content, tool_calls: calls }) => role === 'assistant' && !content && !calls))
    return 'Assistant message must have either content or tool_calls, but not none.';
  const long = messages.flatMap(({ tool_calls: calls = [] }) => calls).find(({ id }) => !/^[a-zA-Z\d]{9}$/.test(id));
  return long && `Tool call id was ${long.id} but must be a-z, A-Z, 0-9, with a length of 9.`;
}

function groqRule(messages: ChatMessage[]): string | undefined {
  const index = messages.findIndex((message) => 'reasoning_content' in message);
  return index < 0 ? undefined : `'messages.${index}' : property 'reasoning_content' is unsupported`;
}

function deepseekRule(messages: ChatMessage[]): string | undefined {
  const isMissing = messages.some((message) => message.tool_calls && !message.reasoning_content);
  return isMissing ? 'The `reasoning_content` in the thinking mode must be passed back to the API.' : undefined;
}

/** Gemini checks the first call of each step since the user last spoke. */
function geminiRule(messages: ChatMessage[]): string | undefined {
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  for (const { tool_calls: [first] = [] } of turn) {
    if (!first) continue;
    const signature = first.extra_content?.google?.thought_signature;
    if (!signature) return 'Function call is missing a thought_signature in functionCall parts.';
    if (![SIGNATURE + first.id, 'skip_thought_signature_validator'].includes(signature))
      return 'Corrupted thought signature.';
  }
  return undefined;
}

function chunksOf(dialect: Dialect, { text, calls, number, inputTokens }: Said): JsonObject[] {
  const { callId = (reply, place) => `call_${reply}_${place}`, reasoningField, signsCalls, fingerprint } = dialect;
  const deltas: object[] = [{ role: 'assistant', content: '' }];
  if (reasoningField) deltas.push({ [reasoningField]: 'Thought ' }, { [reasoningField]: String(number) });
  deltas.push(...piecesOf(text).map((content) => ({ content })));
  for (const [index, [name, args]] of calls.entries()) {
    const id = callId(number, index);
    const signed =
      signsCalls && index === 0 ? { extra_content: { google: { thought_signature: SIGNATURE + id } } } : {};
    deltas.push({ tool_calls: [{ index, id, function: { name, arguments: JSON.stringify(args) }, ...signed }] });
  }
  const last = { delta: {}, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' };
  return [
    ...deltas.map((delta) => ({ system_fingerprint: fingerprint, choices: [{ delta }] })),
    { choices: [last], usage: { prompt_tokens: inputTokens, completion_tokens: 10 } },
  ];
}

const chatServer = (dialect: Dialect): StrictProvider<ChatRequest> => ({
  format: 'openai-compatible',
  brokenRule: ({ messages }) => unansweredCall(messages) ?? dialect.rule?.(messages),
  tooLarge: dialect.tooLarge,
  reply: (_, said) => chunksOf(dialect, said),
});

export const CHAT_SERVERS = {
  mistral: chatServer({
    rule: mistralRule,
    callId: (number, place) => `${number}x${place}`.padStart(9, 'A'),
    tooLarge: (sent, limit) =>
      `Prompt contains ${sent} tokens and 0 draft tokens, too large for model with ${limit} maximum context length`,
  }),
  groq: chatServer({
    rule: groqRule,
    reasoningField: 'reasoning',
    tooLarge: () => 'Please reduce the length of the messages or completion.',
  }),
  deepseek: chatServer({
    rule: deepseekRule,
    reasoningField: 'reasoning_content',
    tooLarge: (sent, limit) =>
      `This model's maximum context length is ${limit} tokens. However, you requested ${sent} tokens (${sent} in the messages, 0 in the completion).`,
  }),
  'gemini-gateway': chatServer({
    rule: geminiRule,
    signsCalls: true,
    tooLarge: (sent, limit) =>
      `The input token count (${sent}) exceeds the maximum number of tokens allowed (${limit}).`,
  }),
  ollama: chatServer({ fingerprint: 'fp_ollama', callId: (_, place) => `call_${place}` }),
};
