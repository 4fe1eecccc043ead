import { expect, it } from 'vitest';
import { Quirks } from './quirks.ts';
import { ReplyReader } from './reply-reader.ts';

const quirksOf = (name = 'm', provider = 'openai-compatible') => new Quirks({ provider, name });
const newReader = (quirks, onText) => new ReplyReader({ model: 'm', request: '', tools: ['k8s_get'], quirks, onText });

/** Reads a text in pieces of one size. */
function read(text, size, quirks = quirksOf()) {
  let shown = '';
  const reader = newReader(quirks, (piece) => (shown += piece));
  for (let at = 0; at < text.length; at += size) reader.readText(text.slice(at, at + size));
  return { ...reader.finish([]), shown };
}

const CALL = '{"name": "k8s_get", "arguments": {"kind": "pod"}}';
const SIZES = [1, 2, 3, 7, 1000];

it.each([
  ['<think>a < b</think>\n\nAnswer.', 'Answer.'],
  ['\n<thinking>\nHm.\n</thinking> Answer.', '\n Answer.'],
  ['[THINK]Hm.[/THINK]Answer.', 'Answer.'],
  ['One.\n<think>Hm.</think>Two.', 'One.\nTwo.'],
  ['<think>Cut off in the mid', ''],
  [`<think>I could send ${CALL}</think>No need.`, 'No need.'],
])('takes the thought out of %j', (text, shown) => {
  for (const size of SIZES) {
    const reply = read(text, size);
    expect(reply.shown.replace(/\s+/g, ' ').trim()).toBe(shown.replace(/\s+/g, ' ').trim());
    expect(reply.answer).toBe(reply.shown);
  }
});

it('learns that a server leaves the opening tag out', () => {
  for (const size of SIZES) {
    const quirks = quirksOf();
    expect(read('Hm.\n</think>\n\nAnswer.', size, quirks).answer).toBe('Answer.');
    expect(read('Hm again.\n</think>\n\nAnswer.', size, quirks).shown).toBe('Answer.');
    expect(read('No thought this time.', size, quirks).shown).toBe('No thought this time.');
  }
});

it('expects that of some models, unless their reasoning comes apart', () => {
  for (const size of SIZES) expect(read('Hm.</think>Answer.', size, quirksOf('DeepSeek-R1')).shown).toBe('Answer.');
  const shown = [];
  const reader = newReader(quirksOf('DeepSeek-R1'), (piece) => shown.push(piece));
  reader.readReasoning();
  reader.readText('An answer.');
  expect(shown).toEqual(['An answer.']);
});

it('never expects it of a vendor’s own API', () => {
  expect(read('It logs:\n</think>\nSo.', 3, quirksOf('m', 'anthropic')).answer).toBe('It logs:\n</think>\nSo.');
});

it('shows all the text beside a real call, and drops a call that the limit on output cut', () => {
  let shown = '';
  const reader = newReader(quirksOf(), (piece) => (shown += piece));
  reader.readText(`${CALL} Mind this.`);
  const calls = [{}, '{"ki'].map((input, at) => ({
    type: 'tool-call',
    toolCallId: `c${at}`,
    toolName: 'k8s_get',
    input,
  }));
  expect(reader.finish(calls, 'output-limit').step.calls).toMatchObject([{ id: 'c0' }]);
  expect(shown).toBe(`${CALL} Mind this.`);
});

it.each([
  [CALL, ''],
  [`[${CALL}]`, ''],
  [`Looking.\n\`\`\`json\n${CALL}\n\`\`\`\nThen I will fix it.`, 'Looking.\n'],
  ['I will call {\n  "arguments": {},\n  "name": "k8s_get"\n}', 'I will call '],
  ['{"type": "function", "name": "k8s_get", "parameters": {}}', ''],
  ['{"name": "made_up", "arguments": {}}', ''],
  [`<tool_call>\n${CALL}\n</tool_call>`, ''],
  ['Looking. <function=k8s_get><parameter=kind>pod</parameter></function>', 'Looking. '],
  ['<|tool_calls_section_begin|><|tool_call_begin|>functions.k8s_get:0', ''],
  ['<|channel|>commentary to=functions.k8s_get <|message|>{}', ''],
  ['k8s_get[ARGS]{"kind": "pod"}', ''],
  ['[k8s_get(kind="pod")]', ''],
  ['{"thought": "Look.", "name": "k8s_get", "arguments": {}}', ''],
  ['{"tool_uses": [{"recipient_name": "functions.k8s_get", "parameters": {}}]}', ''],
  ['{"k8s_get": {"kind": "pod"}}', ''],
  ['{"name": "k8s_get"}', ''],
  ['{"name": "k8s_get", "arguments": {"kind": "po', ''],
  [`It has {"replicas": 0}, so:\n${CALL}`, 'It has {"replicas": 0}, so:\n'],
  ['[TOOL_CALLS]k8s_get[ARGS]{"kind": "pod"}', ''],
])('sees a call in %j', (text, shown) => {
  for (const size of SIZES) expect(read(text, size)).toMatchObject({ shown, answer: shown, wroteCallAsText: true });
});

it.each([
  'Qwen writes <think> and </think> around thoughts, and `<tool_call>` around calls.',
  'The port is {"name": "http", "port": 80}, as k8s_get showed.',
  '{"name": "web", "replicas": 3}',
  'The template:\n```json\n{"name": "build", "arguments": {"parameters": []}}\n```',
  'if a < b && c[0] { `x` }',
  'Add {"name": "k8s_get", "image": "tools:9", "args": ["-c"]} as a container. Then restart.',
  'k8s_get (the tool) found nothing.',
  'Yes',
  'The log says:\n<think>\nand then it stops. That is the cause.',
  'The log says:\n```\n<think>\nHm.\n</think>\n```\nThat is the cause.',
  'The log says:\n```\n</think>\n```\nThat is the cause.',
])('leaves %j as it is', (text) => {
  for (const size of SIZES) expect(read(text, size)).toMatchObject({ shown: text, wroteCallAsText: false });
});

it('joins the pieces of OpenRouter’s reasoning, and keeps LiteLLM’s signature with its call', () => {
  const reader = newReader(quirksOf(), () => {});
  const piece = { type: 'reasoning.text', index: 0 };
  const signed = { provider_specific_fields: { thought_signature: 'S2' } };
  const deltas = [
    { reasoning_details: [{ ...piece, text: 'One ', signature: '' }] },
    { reasoning_details: [{ ...piece, text: 'two' }] },
    { reasoning_details: [{ ...piece, signature: 'S1' }] },
    { tool_calls: [{ index: 0, id: 'a' }] },
    { tool_calls: [{ index: 1, id: 'b' }] },
    { tool_calls: [{ index: 0, ...signed }] },
  ];
  for (const delta of deltas) reader.readChunk({ choices: [{ delta }] });
  const calls = ['a', 'b'].map((toolCallId) => ({ type: 'tool-call', toolCallId, toolName: 'k8s_get', input: {} }));
  expect(reader.finish(calls).step.extra).toEqual({
    message: { reasoning_details: [{ ...piece, text: 'One two', signature: 'S1' }] },
    calls: [signed, {}],
  });
});
