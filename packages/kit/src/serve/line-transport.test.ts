import { PassThrough } from 'node:stream';
import { expect, it } from 'vitest';
import { LineTransport } from './line-transport.ts';

const PING = { jsonrpc: '2.0', id: 9, method: 'ping', params: { note: 'café' } };
const params = { arguments: { id: 1, method: 'inner', text: 'x'.repeat(20_000), last: { id: 2 } } };
const json = JSON.stringify;

/** What is passed on and what is answered, when a ping follows `line` and both come in pieces. */
async function feed(line, pieceBytes) {
  const [input, output, passed] = [new PassThrough(), new PassThrough(), []];
  const transport = new LineTransport(input, output, 5000);
  transport.onmessage = (message) => passed.push(message);
  await transport.start();
  const bytes = Buffer.from(`${line}\r\n\n${json(PING)}\n`);
  for (let at = 0; at < bytes.length; at += pieceBytes) input.write(bytes.subarray(at, at + pieceBytes));
  await new Promise(setImmediate);
  return { passed, answer: JSON.parse(output.read() ?? 'null') };
}

it.each([
  ['too long, ID first', json({ jsonrpc: '2.0', id: 7, method: 'tools/call', params }), 7, /limit of/],
  ['too long, ID last', json({ method: 'tools/call', params, jsonrpc: '2.0', id: 0 }), 0, /limit of/],
  ['too long, spaced', `{"method": "tools/call", "params": ${json(params)}, "id": "a-1"}`, 'a-1', /limit of/],
  ['too long, a notification', json({ jsonrpc: '2.0', method: 'note', params }), undefined, /limit of/],
  ['too long, a response', json({ jsonrpc: '2.0', id: 7, result: params }), undefined, /limit of/],
  ['cut short', '{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"hunter2', 7, /^The line is not valid JSON.$/],
  ['of another version', json({ jsonrpc: '1.0', id: 7, method: 'ping' }), 7, /not one JSON-RPC/],
  ['a batch', json([PING]), undefined, /not one JSON-RPC/],
])('a line that is %s fails alone', async (_, line, id, message) => {
  for (const pieceBytes of [1, 700, 65_536]) {
    const { passed, answer } = await feed(line, pieceBytes);
    expect(passed).toEqual([PING]);
    expect(answer.id).toBe(id);
    expect(answer.error.message).toMatch(message);
  }
});

it('reads past a BOM, CRLF and empty lines', async () => {
  expect(await feed(`\ufeff${json(PING)}`, 1)).toEqual({ passed: [PING, PING], answer: null });
});
