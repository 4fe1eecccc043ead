import { describe, expect, it } from 'vitest';
import { functionTool } from '../sources/functions.ts';
import { openAgent, spy } from '../testing/agent.ts';
import { MODES } from './policy.ts';

const tools = [spy('look', 'read'), spy('retype', 'edit'), spy('send', 'write'), spy('deploy', 'always-ask')];
const actionsUnder = async (permissions) => {
  const { agent } = await openAgent({ tools, permissions });
  return (await Promise.all(tools.map(({ name }) => agent.decide(name, {})))).map(({ action }) => action).join(' ');
};

it.each([
  ['plan', 'allow deny deny deny'],
  ['default', 'allow ask ask ask'],
  ['accept-edits', 'allow allow ask ask'],
  ['auto', 'allow allow allow ask'],
])('%s mode decides a read, an edit, a write and an always-ask: %s', async (mode, actions) => {
  expect(await actionsUnder({ mode })).toBe(actions);
});

it.each([
  [{ allow: ['*'] }, 'allow allow allow ask'],
  [{ allow: ['*'], mode: 'plan' }, 'allow deny deny deny'],
  [{ allow: ['*'], ask: ['l*', 'SEND'], mode: 'auto' }, 'ask allow ask ask'],
  [{ allow: ['*'], ask: ['*'], deny: ['look', 'dep*'] }, 'deny ask ask deny'],
])('a refusal beats a question, which beats an allow rule: %j', async (permissions, actions) => {
  expect(await actionsUnder(permissions)).toBe(actions);
});

it('heeds "always" only for the mode’s own question', async () => {
  const asked = [];
  const approve = ({ tool }) => (asked.push(tool), { approved: true, always: true });
  const { agent } = await openAgent({ tools, approve, permissions: { ask: ['retype'] } });
  for (const name of ['send', 'send', 'deploy', 'deploy', 'retype', 'retype']) await agent.call(name);
  expect(asked).toEqual(['send', 'deploy', 'deploy', 'retype', 'retype']);
});

it('reports a rule that can match no tool, and refuses one that cannot be read', async () => {
  const { agent, warnings } = await openAgent({ tools, permissions: { deny: ['depoly'], ask: ['todo(ls)', 's*'] } });
  await agent.start();
  expect(warnings).toEqual([
    expect.stringMatching(/"depoly" matches no tool.*deploy/),
    expect.stringContaining('todo(ls)'),
  ]);
  await expect(openAgent({ permissions: { deny: ['bash(rm'] } })).rejects.toThrow('must be');
});

it.each([
  [{ allow: ['deploy(df)'] }, 'each call of deploy needs a person’s yes'],
  [{ allow: ['dep*'] }, 'each call of deploy needs a person’s yes'],
  [{ allow: ['send'], ask: ['s*'] }, 'the rule "s*" comes first'],
  [{ allow: ['send(git push origin)'], deny: ['send(git push)'] }, 'the rule "send(git push)" comes first'],
  [{ allow: ['*', 'look', 'send(git)'], deny: ['send(git push)'] }, undefined],
])('reports an allow rule that can never apply: %j', async (permissions, reason) => {
  const { agent, warnings } = await openAgent({ tools, permissions });
  await agent.start();
  expect(warnings).toEqual(reason ? [`The allow rule "${permissions.allow[0]}" can never apply: ${reason}.`] : []);
});

describe('a shell', () => {
  const DELETE = 'kubectl --context prod-eu delete ns shop';
  const shells = (sandboxed = true) => ({
    name: 'shells',
    start: async () => [{ ...functionTool(spy('bash', 'write')), sandboxed }, functionTool(spy('ssh', 'always-ask'))],
  });
  const decide = async (command, options = {}, name = 'bash') =>
    (await openAgent({ sources: [shells()], ...options })).agent.decide(name, { command });

  it.each([
    ['ls -l | grep x', { mode: 'plan' }, 'allow'],
    ['make', { mode: 'plan' }, 'deny'],
    ['cd x && make test', { allow: ['bash(make test)'] }, 'allow'],
    ['make test; curl example.com', { allow: ['bash(make test)'] }, 'ask'],
    ['ls && sudo git push', { mode: 'auto', deny: ['bash(git push)'] }, 'deny'],
    ['git status', { ask: ['bash(git status)'] }, 'ask'],
  ])('`%s` under %j: %s', async (command, permissions, action) => {
    expect((await decide(command, { permissions })).action).toBe(action);
  });

  it.each(MODES.slice(1))('the guard’s word stands in %s mode, whatever is allowed', async (mode) => {
    const permissions = { mode, allow: ['*', 'bash(rm)', 'bash(kubectl)'] };
    expect(await decide('rm -rf build', { permissions })).toMatchObject({ action: 'ask', effect: 'always-ask' });
    expect((await decide(DELETE, { permissions })).action).toBe('deny');
  });

  it('runs no line unasked without a sandbox', async () => {
    expect((await decide('ls', { sources: [shells(false)] })).action).toBe('ask');
  });

  it('keeps the context’s name from the model', async () => {
    const { agent } = await openAgent({ sources: [shells()] });
    const { text } = await agent.call('bash', { command: DELETE });
    expect(text).toMatch(/ctx#[\da-f]{8}/);
    expect(text).not.toContain('prod-eu');
  });

  it('takes every context for production over ssh, once that is guarded', async () => {
    const [local, guard] = ['kubectl --context kind-x delete ns shop', { guarded_tools: ['bash', 'ssh'] }];
    expect((await decide(local, { guard })).rule).toBe('mode: default');
    expect((await decide(local, { guard }, 'ssh')).action).toBe('deny');
    expect((await decide(local, {}, 'ssh')).rule).toBe('always-ask');
  });

  it.each([
    ['bash', true, 'deny'],
    ['ssh', false, 'ask'],
  ])('takes the word of a tool named %s that says remote: %s', async (name, remote, action) => {
    const tools = [{ ...spy(name, 'write'), remote }];
    const options = { sources: [], tools, guard: { guarded_tools: [name] } };
    expect((await decide('kubectl --context kind-x delete ns shop', options, name)).action).toBe(action);
  });

  it('keeps the other rules when the kubectl rules are off, and records that they are', async () => {
    const options = { sources: [shells()], guard: { kubectlRules: false }, permissions: { mode: 'auto' } };
    const { agent, record } = await openAgent(options);
    expect((await agent.call('bash', { command: DELETE })).failure).toBeUndefined();
    expect((await agent.call('bash', { command: 'rm -rf x' })).failure).toBe('refused');
    expect(record()[0].guard).toBe('off');
  });
});
