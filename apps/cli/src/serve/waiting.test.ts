import { once } from 'node:events';
import { connectHttp } from '@bowline/kit/testing';
import { descendantsOf, eventually } from '@bowline/lab';
import { startScriptedModel } from '@bowline/lab/services/scripted-model';
import { expect, it, onTestFinished } from 'vitest';
import { sharedBowline } from '../testing/shared-bowline.ts';
import { User } from '../testing/user.ts';

const TOKENS = { LEAD: 'the-token-of-the-lead', DEV: 'the-token-of-the-dev', BOWLINE_HTTP_TOKEN: 'the-shared-token' };

/** A team whose one tool that changes something, `ext_send`, notes each run in a file. */
function newTeam() {
  const users = [
    { name: 'lead', token_env: 'LEAD', role: 'approver' },
    { name: 'dev', token_env: 'DEV', role: 'caller' },
  ];
  const { user, start: startServer, runs } = sharedBowline({ team: { users } }, TOKENS);

  async function start() {
    const server = await startServer();
    onTestFinished(() => void server.child.kill('SIGKILL'));
    const headers = { authorization: `Bearer ${TOKENS.LEAD}`, 'content-type': 'application/json' };
    const api = (path, init) => fetch(`${server.url}/api/questions${path}`, { headers, ...init });
    async function connect(token, approve) {
      const client = await connectHttp(`${server.url}/mcp`, { token, approve });
      onTestFinished(() => client.close());
      return client;
    }
    const waiting = async () => (await api('')).json();
    const approve = (id) => api(`/${id}`, { method: 'POST', body: '{"approve": true}' });
    return { ...server, connect, waiting, approve };
  }
  return { user, start, runs };
}

it('after kill -9, a question still waits, one with a secret has lapsed, and an approved call is not run again', async () => {
  const { user, start, runs } = newTeam();
  const first = await start();
  const dev = await first.connect(TOKENS.DEV);
  for (const text of ['later', 'password=planted123', 'hang']) await dev.error('ext_send', { text });
  const [later, secret, hanging] = (await first.waiting()).map(({ id }) => id);
  const unanswered = first.approve(hanging).catch(() => 'cut off');
  await eventually(() => runs() === 1);
  first.child.kill('SIGKILL');
  await once(first.child, 'close');
  expect(await unanswered).toBe('cut off');

  const second = await start();
  expect((await second.waiting()).map(({ id }) => id)).toEqual([later]);
  const answers = await Promise.all([hanging, secret, later, later].map((id) => second.approve(id)));
  expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 409, 409, 409]);
  expect(runs()).toBe(2);

  const again = await second.connect(TOKENS.DEV);
  expect(await again.text('bowline_outcome', { question: later })).toBe('Approved by lead.\nran later');
  expect(await again.error('bowline_outcome', { question: secret })).toContain('lapsed');
  expect(await again.error('bowline_outcome', { question: hanging })).toContain('may have made its change');
  expect(user.stateText()).not.toContain('planted');
  expect((await user.run(['log', '--verify'])).status).toBe(0);
});

it('clients share the processes, and the record names each as far as it is known', async () => {
  const { user, start } = newTeam();
  const server = await start();
  for (const token of [TOKENS.LEAD, TOKENS.BOWLINE_HTTP_TOKEN])
    await (await server.connect(token, () => true)).text('ext_send');
  const processes = descendantsOf(server.child.pid);
  await (await server.connect(TOKENS.DEV)).text('ext_look');
  expect(descendantsOf(server.child.pid)).toEqual(processes);
  await (await user.serve(() => true)).text('ext_send');

  const entries = user
    .stateText()
    .split('\n')
    .filter((line) => line.startsWith('{"v"'))
    .map((line) => JSON.parse(line));
  const approvals = entries
    .filter(({ outcome }) => outcome === 'approved')
    .sort((a, b) => a.time.localeCompare(b.time));
  const callerOf = ({ id }) => entries.find((entry) => entry.type === 'call' && entry.id === id).caller;
  expect(approvals.map((entry) => [callerOf(entry), entry.approver, entry.route])).toEqual([
    ['lead', 'lead', 'elicitation'],
    ['unknown', 'unknown', 'elicitation'],
    [entries[0].user, 'unknown', 'elicitation'],
  ]);
});

it('a stop answers a model that waits for an outcome, and does not wait with it', async () => {
  const { user, start } = newTeam();
  const server = await start();
  const dev = await server.connect(TOKENS.DEV);
  await dev.error('ext_send');
  const [{ id }] = await server.waiting();
  const told = dev.error('bowline_outcome', { question: id, wait_seconds: 600 });
  await eventually(() => expect(user.stateText()).toContain('"tool":"bowline_outcome"'));
  await server.stop();
  expect(await told).toMatch(/^Waiting/);
});

it('a wrong --mode is told to the host, as a wrong config is', async () => {
  const client = await new User({}).serve(undefined, ['--mode', 'bogus']);
  expect(await client.error('bowline_status')).toContain('There is no mode "bogus"');
});

it('bowline -p leaves its question with the team, and gets the outcome', async () => {
  const server = await newTeam().start();
  const model = await startScriptedModel();
  onTestFinished(model.stop);
  const team = { name: 'team', enabled: true, url: `${server.url}/mcp`, headers_env: { Authorization: 'AUTH' } };
  const config = { model: model.settings(), mcp: { servers: [team] }, permissions: { allow: ['mcp__team__*'] } };
  model.script(
    { calls: [['mcp__team__ext_send', { text: 'it' }]] },
    async () => {
      const [{ id }] = await server.waiting();
      await server.approve(id);
      return { calls: [['mcp__team__bowline_outcome', { question: id }]] };
    },
    { text: 'Sent.' },
  );
  const { out } = await new User(config, { AUTH: `Bearer ${TOKENS.DEV}` }).run(['-p', 'Send it.', '--json']);
  expect(JSON.parse(out).calls.map(({ result }) => result)).toEqual([
    expect.stringMatching(/^Waiting/),
    'Approved by lead.\nran it',
  ]);
});
