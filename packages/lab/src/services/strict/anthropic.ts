// Anthropic's Messages API with preserved thinking. It is stricter than the real one, which lets the oldest blocks go.
import { createHash } from 'node:crypto';
import type { JsonObject } from '@bowline/kit';
import { piecesOf, type Said, type StrictProvider } from './provider.ts';

type Block =
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'text'; text: string }
  | { type: 'tool_use'; id: string; name: string; input: object }
  | { type: 'tool_result'; tool_use_id: string };

export interface MessagesRequest {
  system?: unknown;
  tools?: unknown;
  messages: { role: string; content: Block[] }[];
}

/** Signs a thought together with all that came before it: the first `count` messages, and the blocks of its own. */
function sign({ system, tools, messages }: MessagesRequest, count: number, before: Block[], thinking: string): string {
  const signed = [system, tools, messages.slice(0, count), before, thinking];
  const text = JSON.stringify(signed, (key, value: unknown) => (key === 'cache_control' ? undefined : value));
  return createHash('sha256').update(text).digest('base64');
}

function brokenRule(request: MessagesRequest): string | undefined {
  const ids = new Set<string>();
  let awaited: string[] = [];
  for (const [index, { role, content }] of request.messages.entries()) {
    if (role !== (index % 2 === 0 ? 'user' : 'assistant')) return `messages.${index}: roles must alternate`;
    const results = content.flatMap((block) => (block.type === 'tool_result' ? [block.tool_use_id] : []));
    if (results.join() !== awaited.join()) return `messages.${index}: each tool_use must have its tool_result next`;
    awaited = [];
    for (const [place, block] of content.entries()) {
      const where = `messages.${index}.content.${place}`;
      if (block.type === 'text' && block.text.trim() === '') return `${where}: text content blocks must be non-empty`;
      if (
        block.type === 'thinking' &&
        block.signature !== sign(request, index, content.slice(0, place), block.thinking)
      )
        return `${where}: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`;
      if (block.type !== 'tool_use') continue;
      if (ids.has(block.id) || !/^[\w-]+$/.test(block.id)) return `${where}: tool_use ids must be unique and plain`;
      ids.add(block.id);
      awaited.push(block.id);
    }
  }
  return request.messages.at(-1)?.role === 'user' ? undefined : 'The conversation must end with a user message.';
}

function eventsOf(block: Block, index: number): JsonObject[] {
  const events = (start: object, deltas: object[]): JsonObject[] => [
    { type: 'content_block_start', index, content_block: start },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
  if (block.type === 'thinking') {
    const { thinking, signature } = block;
    const deltas = [
      { type: 'thinking_delta', thinking },
      { type: 'signature_delta', signature },
    ];
    return events({ type: 'thinking', thinking: '' }, deltas);
  }
  if (block.type === 'text') {
    const deltas = piecesOf(block.text).map((text) => ({ type: 'text_delta', text }));
    return events({ type: 'text', text: '' }, deltas);
  }
  if (block.type !== 'tool_use') return [];
  return events({ ...block, input: {} }, [{ type: 'input_json_delta', partial_json: JSON.stringify(block.input) }]);
}

/** A thought comes before the text, and before each call. */
function reply(request: MessagesRequest, { text, calls, number, inputTokens }: Said): JsonObject[] {
  const said: Block[] = calls.map(([name, input], at) => ({
    type: 'tool_use',
    id: `toolu_${number}_${at}`,
    name,
    input,
  }));
  if (text !== '') said.unshift({ type: 'text', text });
  const blocks: Block[] = [];
  for (const block of said) {
    const thinking = `Thought ${number}.${blocks.length}`;
    blocks.push({ type: 'thinking', thinking, signature: sign(request, request.messages.length, blocks, thinking) });
    blocks.push(block);
  }
  const stop = { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' };
  return [
    { type: 'message_start', message: { id: `msg_${number}`, usage: { input_tokens: inputTokens } } },
    ...blocks.flatMap(eventsOf),
    { type: 'message_delta', delta: stop, usage: { output_tokens: 10 } },
    { type: 'message_stop' },
  ];
}

export const anthropic: StrictProvider<MessagesRequest> = {
  format: 'anthropic',
  brokenRule,
  tooLarge: (sent, limit) => `prompt is too long: ${sent} tokens > ${limit} maximum`,
  reply,
};
