import { expect, it, onTestFinished } from 'vitest';
import { describeWith } from '../testing/describe.ts';
import { fetchChatModel, startChatModel } from './llama.ts';
import { fetchOllama, startOllama } from './ollama.ts';

const parameters = { type: 'object', properties: { namespace: { type: 'string' } }, required: ['namespace'] };
const description = 'Counts the pods in a namespace.';
const tools = [{ type: 'function', function: { name: 'count_pods', description, parameters } }];
const messages = [{ role: 'user', content: 'How many pods are in the namespace shop?' }];

describeWith(
  () => fetchChatModel().then(fetchOllama),
  'the converted chat model',
  () => {
    it.each([
      ['llama.cpp', startChatModel],
      ['Ollama', startOllama],
    ])('calls a tool under %s', async (_, start) => {
      const server = await start({ contextTokens: 512 });
      onTestFinished(server.stop);
      const body = JSON.stringify({ model: server.model, messages, tools, max_tokens: 50 });
      const reply = await fetch(`${server.baseUrl}/chat/completions`, { method: 'POST', body });
      const [call] = (await reply.json()).choices[0].message.tool_calls;
      expect(call.function.name).toBe('count_pods');
      expect(JSON.parse(call.function.arguments)).toEqual({ namespace: 'shop' });
    });
  },
);
