import { startStrictModel, STRICT_MODELS } from '@bowline/lab/services/strict-model';
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { eventsOf, openAgent, spy } from '../testing/agent.ts';

vi.stubEnv('SCRIPTED_MODEL_KEY', 'scripted-key');

const LOOK = { text: 'Looking.', calls: [['look', {}]] };
const DONE = { text: 'Done.' };
const dump = { ...spy('dump', 'read'), run: ({ text }) => 'a line of a log\n'.repeat(Number(text)) };
const isSummary = (request) => request.includes('Write notes');
const end = async (agent, prompt = 'Go.') => (await eventsOf(agent.run(prompt))).at(-1);

async function start(name, options = {}) {
  const model = await startStrictModel(name, options);
  onTestFinished(model.stop);
  return model;
}

const open = (model, settings = {}, options = {}) =>
  openAgent({ tools: [spy('look', 'read'), dump], model: { ...model.settings, ...settings }, ...options });

/** As `bowline -c` does. */
async function resume({ agent, state }, model, settings = {}, options = {}) {
  await agent.close();
  return open(model, settings, { stateDirectory: state, resume: agent.id, ...options });
}

const lastMessages = (model) => JSON.parse(model.bodies.at(-1)).messages;
const thoughtsIn = (model) => model.bodies.at(-1).match(/Thought [\d.]+/g) ?? [];

/** Calls `dump` this many times, and then answers. */
function dumping(times, lines = 200) {
  let left = times;
  return (request) => {
    if (isSummary(request)) return { text: 'NOTES' };
    return left-- > 0 ? { calls: [['dump', { text: String(lines) }]] } : DONE;
  };
}

it('gives Anthropic its thoughts back in their order, also after a change of mode', async () => {
  const model = await start('anthropic');
  model.script(LOOK, DONE);
  const { agent } = await open(model);
  await end(agent);
  agent.setMode('plan');
  await end(agent);
  expect(lastMessages(model)[1].content.map(({ type }) => type)).toEqual(['thinking', 'text', 'thinking', 'tool_use']);
  expect(thoughtsIn(model)).toEqual(['Thought 1.0', 'Thought 1.2', 'Thought 2.0']);
  expect(model.bodies.at(-1).match(/cache_control/g)).toHaveLength(2);
  expect(model.brokenRules).toEqual([]);
});

/** A source whose tools can be changed, as an MCP server's can. */
function changingSource() {
  const toolNamed = (name) => ({ name, description: name, effect: 'read', inputSchema: { type: 'object' } });
  let listener;
  let count = 0;
  return {
    name: 'changing',
    start: async (given) => ((listener = given), [toolNamed('tool0')]),
    change: () => listener?.changed([toolNamed(`tool${++count}`)]),
  };
}

it('drops Anthropic’s thoughts when the tools change, and keeps those that come after', async () => {
  const model = await start('anthropic');
  const source = changingSource();
  model.script(DONE);
  const { agent } = await open(model, {}, { sources: [source] });
  await end(agent);
  source.change();
  await end(agent);
  await end(agent);
  expect(model.bodies.at(-1)).toContain('tool1');
  expect(thoughtsIn(model)).toEqual(['Thought 2.0']);
  expect(model.brokenRules).toEqual([]);
});

it('drops the thoughts of a reply that had to be masked', async () => {
  const model = await start('anthropic');
  model.script({ calls: [['look', { text: 'hunter2-hunter2' }]], text: 'Trying.' }, DONE);
  await end((await open(model, {}, { secrets: ['hunter2-hunter2'] })).agent);
  expect(model.bodies.at(-1)).not.toMatch(/hunter2|Thought/);
  expect(model.brokenRules).toEqual([]);
});

it('goes on without thoughts if a signature is refused all the same', async () => {
  const model = await start('anthropic');
  const error = { type: 'invalid_request_error', message: 'Invalid `signature` in `thinking` block' };
  model.script(LOOK, { fault: { status: 400, body: { type: 'error', error } } }, DONE);
  expect(await end((await open(model)).agent)).toMatchObject(DONE);
  expect(thoughtsIn(model)).toEqual([]);
});

it.each(STRICT_MODELS)('obeys %s through shortened results and a summary, and after -c', async (name) => {
  const model = await start(name);
  model.script(dumping(22));
  const first = await open(model, { context_tokens: 4000 });
  expect(await end(first.agent)).toMatchObject(DONE);
  expect(await end((await resume(first, model, { context_tokens: 4000 })).agent)).toMatchObject(DONE);
  expect(model.bodies.at(-1)).toContain('NOTES');
  expect(model.brokenRules).toEqual([]);
});

it('lets Mistral’s assistant speak between a result and the next prompt, also after -c', async () => {
  const model = await start('mistral');
  model.script(LOOK);
  const first = await open(model, { max_steps: 1 });
  expect((await end(first.agent)).reason).toBe('step-limit');
  first.agent.note('The output of a command.');
  expect((await end(first.agent)).reason).toBe('step-limit');
  expect((await end((await resume(first, model, { max_steps: 1 })).agent)).reason).toBe('step-limit');
  expect(model.brokenRules).toEqual([]);
});

it.each([
  ['groq', { reasoning: 'Thought 1' }],
  ['deepseek', { reasoning_content: 'Thought 1' }],
  [
    'gemini-gateway',
    { tool_calls: [{ extra_content: { google: { thought_signature: expect.stringMatching(/^Ci/) } } }] },
  ],
])('gives %s its fields back under their own names, also after -c', async (name, fields) => {
  const model = await start(name);
  model.script(LOOK, DONE);
  const first = await open(model);
  await end(first.agent);
  const before = lastMessages(model)[2];
  await end((await resume(first, model)).agent);
  expect(before).toMatchObject(fields);
  expect(lastMessages(model)[2]).toEqual(before);
  expect(model.brokenRules).toEqual([]);
});

it.each([
  ['deepseek', 'groq', 0],
  ['anthropic', 'mistral', 0],
  ['ollama', 'anthropic', 0],
  ['groq', 'deepseek', 1],
])('carries a conversation from %s on with %s, after %i refusals', async (from, to, refusals) => {
  const [before, after] = [await start(from), await start(to)];
  before.script(LOOK, LOOK, DONE);
  after.script(LOOK, DONE);
  const first = await open(before);
  await end(first.agent);
  expect(await end((await resume(first, after)).agent)).toMatchObject(DONE);
  expect(after.brokenRules).toHaveLength(refusals);
});

it.each([
  ['deepseek', 'groq', 'unsupported'],
  ['groq', 'mistral', 'length of 9'],
])('adapts when a gateway swaps %s for %s under one name', async (from, to, rule) => {
  const [before, after] = [await start(from), await start(to)];
  before.script(LOOK, DONE);
  after.script(LOOK, DONE);
  const first = await open(before, { name: 'auto' });
  await end(first.agent);
  expect(await end((await resume(first, after, { name: 'auto' })).agent)).toMatchObject(DONE);
  expect(after.brokenRules).toEqual([expect.stringContaining(rule)]);
});

it.each(STRICT_MODELS)('learns that the context of %s is smaller than it was told, also after -c', async (name) => {
  const model = await start(name);
  model.script(dumping(8, 400));
  const first = await open(model);
  await end(first.agent);

  model.contextTokens = 4000;
  model.script(dumping(8, 400));
  const events = await eventsOf((await resume(first, model)).agent.run('Go on.'));
  expect(events.filter(({ type }) => type === 'text').map(({ text }) => text)).toEqual(['Done.']);
  expect(events[0].message).toContain('does not fit');
  expect(model.overflows).toBeLessThanOrEqual(name === 'groq' ? 3 : 1);
  expect(model.brokenRules).toEqual([]);
});

it('cuts results that alone are larger than the context', async () => {
  const model = await start('mistral', { contextTokens: 3000 });
  model.script({ calls: [1, 2, 3].map(() => ['dump', { text: '500' }]) }, DONE);
  expect(await end((await open(model)).agent)).toMatchObject(DONE);
  expect(model.bodies.at(-1).match(/do not fit your context/g)).toHaveLength(3);
});

const cutOff = (reason) => ({
  fault: {
    headers: { 'content-type': 'text/event-stream' },
    body: `data: ${JSON.stringify({ choices: [{ delta: { content: 'I cannot' }, finish_reason: reason }] })}\n\n`,
  },
});

it.each([
  ['empty', {}],
  ['filtered', cutOff('content_filter')],
  ['cut off', cutOff('length')],
])('keeps what the user said if the summary is %s', async (_, summary) => {
  const model = await start('mistral');
  const { agent } = await open(model, { context_tokens: 4000 });
  model.script(DONE);
  await end(agent, 'Never touch db-0.');
  const working = dumping(22);
  model.script((request) => (isSummary(request) ? summary : working(request)));
  expect(await end(agent)).toMatchObject(DONE);
  expect(model.bodies.at(-1)).toMatch(/Your notes.*Never touch db-0/);
});

it('leaves out the blank text that Anthropic wrote before a call', async () => {
  const model = await start('anthropic');
  model.script({ ...LOOK, text: '\n\n' }, DONE);
  expect(await end((await open(model)).agent)).toMatchObject(DONE);
  expect(model.brokenRules.join()).not.toContain('text content blocks');
});

it('refuses a prompt that is too large before it sends or records it', async () => {
  const model = await start('mistral');
  model.script(DONE);
  const { agent, recordText } = await open(model, { context_tokens: 4000 });
  await expect(end(agent, 'word '.repeat(4000))).rejects.toThrow(/prompt is too large.*Nothing was sent/);
  expect(model.bodies).toEqual([]);
  expect(await end(agent)).toMatchObject(DONE);
  expect(recordText()).not.toContain('word word');
});

it('survives a prompt that only the server finds too large', async () => {
  const model = await start('deepseek', { contextTokens: 4000 });
  model.script(dumping(0));
  const first = await open(model);
  await expect(end(first.agent, 'word '.repeat(8000))).rejects.toThrow('prompt is too large');
  expect(await end((await resume(first, model)).agent)).toMatchObject(DONE);
});

const wordy = { instructions: 'An instruction. '.repeat(1100) };

it('names OLLAMA_CONTEXT_LENGTH in place of a reply to a cut prompt, and works once that is raised', async () => {
  const model = await start('ollama', { contextTokens: 4096 });
  model.script(DONE);
  const { agent } = await open(model, {}, wordy);
  const events = [];
  const run = async () => {
    for await (const event of agent.run('hi')) events.push(event);
  };
  await expect(run()).rejects.toThrow(/4,096[^]*OLLAMA_CONTEXT_LENGTH/);
  expect(events).toEqual([]);
  model.contextTokens = 32_768;
  expect(await end(agent)).toMatchObject(DONE);
});

it('shows no reply if Ollama’s count proves that a prompt of numbers was cut', async () => {
  const model = await start('ollama', { contextTokens: 8192, countsDigits: true });
  model.script(DONE);
  const { agent } = await open(model);
  expect(await end(agent, '1234567 '.repeat(700))).toMatchObject(DONE);
  const events = [];
  const run = async () => {
    for await (const event of agent.run('1234567 '.repeat(1400))) events.push(event);
  };
  await expect(run()).rejects.toThrow('OLLAMA_CONTEXT_LENGTH');
  expect(events.filter(({ type }) => type === 'text')).toEqual([]);
});

it('suspects a cut prompt by its count, if the server does not say its size', async () => {
  const model = await start('ollama', { contextTokens: 4096 });
  const events = await eventsOf((await open(model, { name: 'not-listed' }, wordy)).agent.run('hi'));
  expect(events.find(({ type }) => type === 'notice').message).toMatch(/counted 4,096.*OLLAMA_CONTEXT_LENGTH/);
});

const anyReply = fc.oneof(
  { weight: 3, arbitrary: fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1, maxLength: 3 }) },
  fc.constantFrom('answer', 'empty', 'secret', 'call as text', 'stop in a call', 'stop in a reply'),
);
const anyAction = fc.oneof(
  { weight: 3, arbitrary: fc.array(anyReply, { maxLength: 5 }) },
  fc.constantFrom('plan', 'default', 'note', 'tools', '-c', '-c'),
);

it.each(STRICT_MODELS)('obeys %s in any mix of turns, modes, compaction, interruption and -c', async (name) => {
  const model = await start(name, { contextTokens: 4500 });
  const seen = { summaries: 0, reasons: new Set(), answers: new Set() };
  let stop;
  const interrupt = { ...spy('interrupt', 'read'), run: () => stop.abort() };

  function replyFor(kind) {
    if (Array.isArray(kind)) return { calls: kind.map((lines) => ['dump', { text: String(lines) }]) };
    if (kind === 'stop in a reply') stop.abort();
    if (kind === 'stop in a call') return { calls: [['interrupt', {}], ...LOOK.calls] };
    if (kind === 'secret') return { ...LOOK, text: 'It is hunter2-hunter2.' };
    if (kind === 'call as text') return { text: '{"name": "look", "arguments": {}}' };
    return kind === 'empty' ? {} : DONE;
  }

  const property = fc.asyncProperty(fc.array(anyAction, { minLength: 8, maxLength: 14 }), async (actions) => {
    const source = changingSource();
    const options = { tools: [spy('look', 'read'), dump, interrupt], sources: [source], secrets: ['hunter2-hunter2'] };
    let current = await open(model, { max_steps: 3 }, options);
    current.agent.note('The start.');
    for (const action of actions) {
      if (action === '-c') current = await resume(current, model, { max_steps: 3 }, options);
      else if (action === 'note') current.agent.note('a line of output\n'.repeat(300));
      else if (action === 'tools') source.change();
      else if (typeof action === 'string') current.agent.setMode(action);
      else {
        const replies = [...action];
        stop = new AbortController();
        model.script((request) =>
          isSummary(request) ? (seen.summaries++, { text: 'NOTES' }) : replyFor(replies.shift()),
        );
        const events = await eventsOf(current.agent.run('Go.', { signal: stop.signal }));
        seen.reasons.add(events.at(-1).reason);
        seen.answers.add(events.at(-1).text);
      }
    }
    expect(model.brokenRules).toEqual([]);
  });
  await fc.assert(property, { seed: 17, numRuns: 8 });

  expect(model.bodies.join()).not.toContain('hunter2');
  expect([...seen.answers].join()).not.toContain('half a request');
  expect(seen.summaries).toBeGreaterThan(0);
  expect([...seen.reasons]).toEqual(expect.arrayContaining(['finished', 'cancelled', 'step-limit']));
});
