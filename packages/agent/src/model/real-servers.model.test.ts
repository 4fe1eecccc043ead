import { fetchChatModel, startChatModel } from '@bowline/lab/services/llama';
import { fetchOllama, startOllama } from '@bowline/lab/services/ollama';
import { describeWith } from '@bowline/lab/testing';
import { expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { tool } from '../index.ts';
import { eventsOf, openAgent } from '../testing/agent.ts';

const QUESTION = 'How many pods are in the namespace shop?';
/** A processor reads a prompt slowly. */
const SLOW = { timeout: 900_000 };

const podList = (rows) => 'web-7d9f 1/1 Running 0 12h\n'.repeat(rows);

const countPods = (answer) =>
  tool({
    name: 'count_pods',
    effect: 'read',
    description: 'Counts the pods in a namespace.',
    input: { namespace: z.string() },
    run: () => answer,
  });

/** The agent is not told the size of the server's context. */
async function openOn(start, contextTokens, options) {
  const server = await start({ contextTokens });
  onTestFinished(server.stop);
  const model = {
    provider: 'openai-compatible',
    name: server.model,
    base_url: server.baseUrl,
    max_output_tokens: 60,
    max_steps: 2,
  };
  return (await openAgent({ model, loopTools: false, ...options })).agent;
}

const ofType = (events, wanted) => events.filter(({ type }) => type === wanted);

describeWith(
  () => fetchChatModel().then(fetchOllama),
  'the agent, on a real server',
  () => {
    it.each([
      ['llama.cpp', startChatModel],
      ['Ollama', startOllama],
    ])('runs the call that %s streams, and sends its result back', SLOW, async (_, start) => {
      const agent = await openOn(start, 2048, { tools: [countPods(podList(20))] });
      const events = await eventsOf(agent.run(QUESTION));
      expect(ofType(events, 'call')[0]).toMatchObject({ tool: 'count_pods', arguments: { namespace: 'shop' } });
      // This model does not put a result into words, so only the server's count shows that it arrived.
      const [first, second] = ofType(events, 'usage');
      expect(second.inputTokens - first.inputTokens - first.outputTokens).toBeGreaterThan(200);
    });

    it('learns the size from llama.cpp’s refusal, makes room, and asks again', SLOW, async () => {
      const agent = await openOn(startChatModel, 2048, { tools: [countPods(podList(250))] });
      const events = await eventsOf(agent.run(QUESTION));
      expect(ofType(events, 'notice')[0].message).toContain('does not fit');
      expect(ofType(events, 'usage').at(-1).inputTokens).toBeGreaterThan(1000);
      expect(events.at(-1).type).toBe('done');
    });

    it('names OLLAMA_CONTEXT_LENGTH in place of a reply to a prompt that Ollama cut', SLOW, async () => {
      const agent = await openOn(startOllama, 2048, { instructions: 'Mind the on-call engineer. '.repeat(500) });
      const events = [];
      const run = async () => {
        for await (const event of agent.run('hi')) events.push(event);
      };
      await expect(run()).rejects.toThrow(/2,048[^]*OLLAMA_CONTEXT_LENGTH/);
      expect(events).toEqual([]);
    });
  },
);
