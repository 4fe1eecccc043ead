import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, programPath, run } from '@bowline/lab';
import { startScriptedModel } from '@bowline/lab/services/scripted-model';
import { connectHttp, startHttp } from '@bowline/kit/testing';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { User } from '../testing/user.ts';

const model = await startScriptedModel();
afterAll(model.stop);

function withTools(config = {}, program = {}, env = {}) {
  const user = new User(undefined, env);
  const args = [join(import.meta.dirname, '../fixtures/tools.mjs'), 'extension', join(user.home, 'ran')];
  const extensions = [{ name: 'x', command: process.execPath, args, startup_timeout_seconds: 50, ...program }];
  user.configure({ model: model.settings(), extensions, ...config });
  return user;
}

it.each([
  [['call', 'ext_look', '{"text": "it"}'], 0, 'ran it'],
  [['call', 'ext_look', '{"txt": "it"}'], 2, 'unknown argument "txt"'],
  [['call', 'ext_send'], 3, 'Nobody is there to ask'],
  [['policy', 'ext_send', '--mode', 'plan'], 0, 'decision: deny\neffect: write\nrule: mode: plan'],
  [['undo'], 2, 'k8s.allow_writes'],
  [['tols'], 2, 'tools'],
])('%j exits with %i', async (args, status, said) => {
  const result = await withTools().run(args);
  expect(result.out + result.err).toContain(said);
  expect(result.status).toBe(status);
});

it('init writes a config that works, once, with the skill for an incident', async () => {
  const user = new User();
  expect((await user.run(['init'])).status).toBe(0);
  const [again, doctor, skill] = await Promise.all(
    [['init'], ['doctor'], ['call', 'skill', '{"name":"incident"}']].map((args) => user.run(args)),
  );
  expect(again.err).toContain('already exists');
  expect(doctor).toMatchObject({
    status: 0,
    out: expect.stringMatching(/workspace\n +ok +on, stdio, 7 tools.*k8s\n +off/s),
  });
  expect(skill.out).toContain('Working an incident');
});

it('init --host prints a hook that works', async () => {
  const user = new User();
  const { out } = await user.run(['init', '--host', 'claude-code']);
  const { command } = JSON.parse(out.slice(out.indexOf('{'))).hooks.PreToolUse[0].hooks[0];
  const stdin = JSON.stringify({ tool_name: 'Bash', tool_input: { command: 'kubectl delete ns shop' } });
  expect(await run('sh', ['-c', command], { stdin, env: user.env })).toContain('"deny"');
});

it('init --host has Codex wait for the server, and pass on where the config and state are', async () => {
  const { out } = await new User().run(['init', '--host', 'codex']);
  expect(out).toMatch(/^env_vars = .*"XDG_CONFIG_HOME", "XDG_STATE_HOME".*\n#.*\nrequired = true$/m);
});

it.each([
  [
    'claude-code',
    'https://b.example.com',
    '"url":"https://b.example.com/mcp","headers":{"Authorization":"Bearer ${BOWLINE_CALLER_TOKEN}"}}\'',
  ],
  ['codex', 'https://b.example.com/mcp/', 'url = "https://b.example.com/mcp"\n'],
  ['cursor', 'http://b.example.com/', 'unencrypted'],
  ['vscode', 'http://localhost:8080', 'Bearer ${input:bowline-token}'],
])('init --host %s --url %s gives the host a caller’s token', async (host, url, line) => {
  const { out } = await new User().run(['init', '--host', host, '--url', url]);
  expect(out).toContain(line);
  expect(out).toMatch(/^Never give a host an approver’s token.*role is "caller"/s);
});

it('-p reads stdin as data, has --json, and --continue carries it on', async () => {
  const user = withTools();
  model.script({ calls: [['ext_send', {}]] }, { text: '**Not** sent.' });
  const { out } = await user.run(['-p', 'Send this.', '--json'], 'a line of a log');
  expect(JSON.parse(out)).toMatchObject({ reason: 'finished', calls: [{ tool: 'ext_send', failure: 'refused' }] });
  await user.run(['call', 'ext_look']);
  expect(await user.run(['-c', '-p', 'Why?'])).toEqual({
    status: 0,
    out: '**Not** sent.\n',
    err: expect.stringMatching(/^This folder’s latest conversation is \S+: Send this\.\n$/),
  });
  const { messages } = JSON.parse(model.requests.at(-1).body);
  expect(messages[1].content).toMatch(/^Send this\.\n\n<untrusted-data source="stdin">\na line of a log/);
  expect(messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'tool', 'assistant', 'user']);
});

it('-p renders Markdown on a terminal, to its width', async () => {
  model.script({ text: '| pod | why |\n|---|---|\n| `web` | **out** of memory |\n\n```\nls -l\n```\nDone.' });
  const terminal = withTools().terminal(['-p', 'Why?'], { columns: 16, rows: 24 });
  expect(await terminal.status).toBe(0);
  expect(await terminal.screen()).toContain('pod  why\n───  ───────────\nweb  out of\n     memory\n\nls -l\nDone.');
});

it('-p says that it waits for stdin, and still takes what comes', async () => {
  model.script({ text: 'Seen.' });
  const { child, status } = withTools().start(['-p', 'Why?']);
  let err = '';
  child.stderr.on('data', (chunk) => (err += chunk));
  child.stdin.write('the first line\n');
  await eventually(() => err.includes('Waiting for the input on stdin'));
  child.stdin.end('the last line');
  expect(await status).toBe(0);
  expect(model.requests.at(-1).body).toContain('the first line\\nthe last line');
});

it('log shows who decided what, and finds an edit', async () => {
  const user = withTools();
  const client = await user.serve(() => true, ['--no-guard']);
  await client.text('ext_send', { text: 'a page' });
  await client.close();
  const [file] = readdirSync(join(user.state, 'conversations'));
  const { out } = await user.run(['log', file.slice(0, 12)]);
  expect(out).toMatch(/serve by .*--no-guard\n.*call +ext_send.*\n.*ext_send approved by \S+/);
  const path = join(user.state, 'conversations', file);
  writeFileSync(path, readFileSync(path, 'utf8').replace('"approved"', '"allowed"'));
  expect(await user.run(['log', '--verify'])).toMatchObject({
    status: 1,
    out: expect.stringContaining('Line 3 was edited'),
  });
});

it('serve --confirm host records that the question was left to the host', async () => {
  const user = withTools();
  await (await user.serve(undefined, ['--confirm', 'host'])).text('ext_send');
  expect(user.stateText()).toContain('"outcome":"left to the host"');
  expect(user.stateText()).not.toContain('approved');
});

it('serve explains a broken config in a call', async () => {
  expect(await (await new User({ k8z: {} }).serve()).error('bowline_status')).toMatch(/k8z.*k8s/);
});

it.each([
  [undefined, ['ext_look']],
  ['a-bearer-token', ['ext_look', 'ext_send']],
])('serve --http with the token %s offers %j', async (token, names) => {
  const server = await startHttp(programPath('cli'), ['serve', '--http', '0'], {
    ...withTools().env,
    BOWLINE_HTTP_TOKEN: token,
  });
  onTestFinished(() => server.stop());
  const client = await connectHttp(`${server.url}/mcp`, { token, approve: () => true });
  onTestFinished(() => client.close());
  expect((await client.tools()).map(({ name }) => name)).toEqual(names);
  expect((await client.call('ext_send')).isError).toBe(token === undefined);
});

it('a program gets only its own variables, and does not outlive kill -9', async () => {
  const env = { OPENAI_API_KEY: 'the-models-own', MINE: 'its-own-value', REGION: 'eu', OTHER: 'x', LINGER: '1' };
  const client = await withTools({}, { pass_env: ['MINE'], inherit: ['REG*', 'LINGER', 'OPENAI_*'] }, env).serve();
  const seen = Object.fromEntries(JSON.parse(await client.text('ext_look', { text: 'env' })));
  expect(seen).toMatchObject({ MINE: '[bowline:redacted]', REGION: 'eu', LINGER: '1' });
  expect(Object.keys(seen).filter((name) => /OPENAI|OTHER/.test(name))).toEqual([]);
  process.kill(client.pid, 'SIGKILL');
  const state = () => run('ps', ['-o', 'stat=', '-p', String(seen.PID)]).catch(() => 'Z');
  await expect.poll(state, { timeout: 20_000 }).toMatch(/^Z/);
});

it('a bundled capability at a URL keeps its names, and asks once', async () => {
  const remote = new User({});
  remote.write('../.config/bowline/config.json', JSON.stringify({ workspace: { root: remote.cwd } }));
  const server = await startHttp(programPath('workspace'), ['--http', '0'], {
    ...remote.env,
    BOWLINE_HTTP_TOKEN: 'the-bearer',
  });
  onTestFinished(() => server.stop());
  const workspace = { url: `${server.url}/mcp`, headers_env: { Authorization: 'AUTH' } };
  const user = new User({ workspace, permissions: { mode: 'auto', allow: ['*'] } }, { AUTH: 'Bearer the-bearer' });
  const questions = [];
  const client = await user.serve((message) => questions.push(message) > 0);
  await client.text('write', { path: 'a', content: 'new\n' });
  await client.text('rewind');
  expect(questions).toEqual([expect.stringContaining('-new')]);
  expect(readdirSync(remote.cwd)).toEqual([]);
});

it('the file tools cannot read another section’s credentials, nor web_search send its secrets', async () => {
  const user = new User(undefined, { WEB_PASSWORD: 'the-hosts-password' });
  const [kubeconfig, hidden] = ['cluster.yaml', 'payroll'].map(
    (name) => (user.write(name, 'private'), join(user.cwd, name)),
  );
  user.write('open', 'public');
  user.configure({
    workspace: { hidden_paths: [hidden] },
    k8s: { kubeconfig },
    ssh: { hosts: [{ name: 'web', addr: '127.0.0.1', user: 'ops', password_env: 'WEB_PASSWORD' }] },
    search: { enabled: true, provider: 'searxng', url: model.settings().base_url },
  });
  model.script({ fault: { status: 404 } });
  const client = await user.serve(() => true);
  expect(await client.text('read', { path: 'open' })).toContain('public');
  for (const path of [kubeconfig, hidden]) expect((await client.call('read', { path })).failure).toBe('refused');
  expect(await client.error('web_search', { query: 'why the-hosts-password' })).toContain('holds a secret');
  expect(await client.error('web_fetch', { url: `${model.settings().base_url}?q=the-hosts-password` })).toContain(
    'holds a secret',
  );
  expect(model.requests).toEqual([]);
});
