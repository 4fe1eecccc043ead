import { expect, it } from 'vitest';
import { overflowIn } from './overflow.ts';

it.each([
  ['prompt is too long: 210,000 tokens > 200,000 maximum', { sent: 210_000, limit: 200_000 }],
  ['input length and `max_tokens` exceed context limit: 150 + 64 > 200', { sent: 150, limit: 200, reply: 64 }],
  [
    'maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens.',
    { sent: 9000, limit: 8192 },
  ],
  [
    'maximum context length is 8192 tokens. However, you requested 9000 tokens (5000 in the messages, 4000 in the completion).',
    { sent: 5000, limit: 8192, reply: 4000 },
  ],
  ['maximum context length is 8192 tokens. However, your request has 9000 input tokens.', { sent: 9000, limit: 8192 }],
  ['The input token count exceeds the maximum number of tokens allowed 1048576.', { limit: 1_048_576 }],
  ['request (4700 tokens) exceeds the available context size (4096 tokens)', { sent: 4700, limit: 4096 }],
  [
    'Request too large for model `m` on tokens per minute (TPM): Limit 6000, Requested 9000',
    { sent: 9000, limit: 6000 },
  ],
  ['Please reduce the length of the messages. Current length is 9000 while limit is 8192', { sent: 9000, limit: 8192 }],
  [
    '`inputs` tokens + `max_new_tokens` must be <= 8192. Given: 9000 `inputs` tokens and 20',
    { sent: 9000, limit: 8192 },
  ],
  ['The number of input tokens is too large for this deployment', {}],
  ['max_tokens is too large: 90000. This model supports at most 16384 completion tokens', undefined],
  ['Your input exceeds the context window of this model.', {}],
  ['Input is too long for requested model.', {}],
  ['Rate limit reached on tokens per min (TPM): Limit 6000, Used 5000, Requested 2000.', undefined],
  ['Too many tokens, please wait before trying again.', undefined],
  ['context deadline exceeded', undefined],
])('reads %j', (said, overflow) => {
  expect(overflowIn(said, 400)).toEqual(overflow);
});
