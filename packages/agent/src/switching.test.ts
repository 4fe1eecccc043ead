import { startScriptedModel } from '@bowline/lab/services/scripted-model';
import { startStrictModel } from '@bowline/lab/services/strict-model';
import { expect, it, onTestFinished, vi } from 'vitest';
import { functions, Records, reportOn } from './index.ts';
import { eventsOf, openAgent, spy } from './testing/agent.ts';

vi.stubEnv('SCRIPTED_MODEL_KEY', 'scripted-key');

const LOOK = { text: 'Looking.', calls: [['look', {}]] };
const DONE = { text: 'Done.' };
const LONG = { text: 'A long answer. '.repeat(200) };
const say = async (agent, prompt) => (await eventsOf(agent.run(prompt))).at(-1);

async function strict(name, options = {}) {
  const model = await startStrictModel(name, options);
  onTestFinished(model.stop);
  model.script(DONE);
  return model;
}

it('begins a new conversation and goes back, with its sources running and no "always" kept', async () => {
  const model = await strict('deepseek');
  const source = functions({ name: 'own', tools: [spy('change', 'write')] });
  const start = vi.spyOn(source, 'start');
  const approve = vi.fn(() => ({ approved: true, always: true }));
  const { agent, state } = await openAgent({ model: model.settings, sources: [source], approve });
  const first = agent.id;
  await say(agent, 'The first topic.');
  await agent.call('change');
  await agent.call('change');
  agent.setMode('accept-edits');
  expect(approve).toHaveBeenCalledTimes(1);

  await agent.switchConversation();
  await say(agent, 'The second topic.');
  await agent.call('change');
  expect(model.bodies.at(-1)).not.toContain('first topic');
  expect([approve.mock.calls.length, agent.mode]).toEqual([2, 'accept-edits']);

  const second = agent.id;
  await expect(agent.switchConversation('nowhere')).rejects.toThrow('no conversation');
  expect(agent.id).toBe(second);
  await agent.switchConversation(first);
  await say(agent, 'Once more.');
  expect(model.bodies.at(-1)).toContain('first topic');
  expect(model.bodies.at(-1)).not.toContain('second topic');
  expect(start).toHaveBeenCalledTimes(1);
  for (const id of [first, second]) expect((await new Records(state).verify(id)).problems).toEqual([]);
});

it('carries on under other models, none of which gets another’s thoughts, and records who spoke', async () => {
  const models = await Promise.all(['anthropic', 'deepseek', 'mistral', 'anthropic'].map((name) => strict(name)));
  const { agent, record, state } = await openAgent({ tools: [spy('look', 'read')] });
  for (const [index, model] of models.entries()) {
    model.script(LOOK, DONE);
    await agent.setModel({ ...model.settings, name: `m${index}` });
    expect(await say(agent, `Request ${index}.`)).toMatchObject({ reason: 'finished' });
    expect(model.bodies[0]).toContain('Request 0.');
    expect(model.bodies[0]).not.toContain('Thought');
  }
  const speakers = record().flatMap((entry) => (entry.text === 'Done.' ? entry.model : []));
  expect(speakers).toEqual(['anthropic/m0', 'openai-compatible/m1', 'openai-compatible/m2', 'anthropic/m3']);
  expect(await reportOn(new Records(state), agent.id)).toContain('The model `openai-compatible/m2` wrote');
});

it('fits the conversation into a new model’s smaller context', async () => {
  const [large, small] = await Promise.all([strict('deepseek'), strict('deepseek', { contextTokens: 3000 })]);
  large.script(LONG);
  const { agent } = await openAgent({ model: large.settings });
  for (let turn = 0; turn < 5; turn++) await say(agent, 'More.');
  expect(agent.contextUse).toMatchObject({ isCounted: true, limit: 32_000, isLimitAssumed: true });
  await agent.setModel({ ...small.settings, context_tokens: 3000 });
  expect(agent.contextUse).toMatchObject({ isCounted: false, limit: 3000, isLimitAssumed: false });
  expect(await say(agent, 'Go on.')).toMatchObject({ reason: 'finished' });
  expect(small.overflows).toBe(0);
});

it('compacts the whole conversation, and that survives a resume', async () => {
  const model = await strict('anthropic');
  const { agent, state } = await openAgent({ model: model.settings, permissions: { mode: 'plan' } });
  await expect(agent.compact()).rejects.toThrow('nothing to compact');
  model.script(LONG, { text: 'NOTES' }, DONE);
  await say(agent, 'The old request.');
  const { isSmaller, tokensBefore, tokensAfter } = await agent.compact('the pod’s name');
  expect(model.bodies.at(-1)).toMatch(/keep this: the pod’s name.*The old request/);
  expect(isSmaller).toBe(true);
  expect(tokensAfter).toBeLessThan(tokensBefore - 500);
  await agent.close();

  const again = await openAgent({ model: model.settings, stateDirectory: state, resume: agent.id });
  await say(again.agent, 'The new request.');
  expect(model.bodies.at(-1)).toMatch(/NOTES.*The new request.*Plan mode is off now/);
  expect(model.bodies.at(-1)).not.toMatch(/old request|long answer/);
  expect(model.brokenRules).toEqual([]);
});

it('keeps the conversation if the summary is empty, no shorter, or fails', async () => {
  const model = await startScriptedModel();
  onTestFinished(model.stop);
  const { agent, recordText } = await openAgent({ model: model.settings() });
  model.script(DONE, { text: '' }, LONG, { fault: { status: 401, body: {} } }, DONE);
  await say(agent, 'The old request.');
  await expect(agent.compact()).rejects.toThrow('as it was');
  expect(await agent.compact()).toMatchObject({ isSmaller: false });
  await expect(agent.compact()).rejects.toThrow('401');
  await say(agent, 'Next.');
  expect(model.requests.at(-1).body).toContain('The old request.');
  expect(recordText()).not.toContain('"summary"');
});
