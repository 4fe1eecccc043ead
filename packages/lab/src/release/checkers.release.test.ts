import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startHttp } from '@bowline/kit/testing';
import { expect, it, onTestFinished } from 'vitest';
import { programPath, repositoryPath, scriptPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { run } from '../process/run.ts';
import { conformance, inspector } from '../programs/mcp-checkers.ts';
import { describeWith } from '../testing/describe.ts';
import { SERVERS } from './install.ts';
import { SAMPLE_CALLS } from './sample-calls.ts';

// The suite's other scenarios need tools, prompts and resources of its own design, or OAuth.
const SERVER_SCENARIOS = [
  'server-initialize',
  'ping',
  'tools-list',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
];
const CLIENT_SCENARIOS = ['initialize', 'tools_call', 'elicitation-sep1034-client-defaults', 'sse-retry'];
const ALL_PASSED = /Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/;
const PROGRAMS = [...SERVERS, 'serve'];

function newFolder() {
  const { path, remove } = tempFolder('checker');
  onTestFinished(remove);
  return path;
}

function withConfig(config) {
  const path = join(newFolder(), 'config.json');
  writeFileSync(path, JSON.stringify(config));
  return ['--config', path];
}

async function trialOf(name) {
  if (name !== 'serve') {
    const [flags, ...call] = await SAMPLE_CALLS[name](newFolder());
    return { command: [programPath(name), ...flags], call };
  }
  const [[, root], ...call] = await SAMPLE_CALLS.workspace(newFolder());
  return { command: [programPath('cli'), 'serve', ...withConfig({ workspace: { enabled: true, root } })], call };
}

async function listen([program, ...args], flags = [], env = {}) {
  const server = await startHttp(program, [...args, '--http', '0', ...flags], env);
  onTestFinished(() => server.stop());
  // With a broken config a server still speaks MCP.
  expect((await fetch(`${server.url}/healthz`)).status).toBe(200);
  return server.url;
}

describeWith(conformance, 'the MCP conformance suite', ({ node, script }) => {
  /** Its verdict is on stdout for a server, and on stderr for a client. */
  const check = (...args) => run('sh', ['-c', '"$@" 2>&1', 'sh', node, script, ...args], { cwd: newFolder() });

  it.each(PROGRAMS)('passes %s', async (name) => {
    const url = `${await listen((await trialOf(name)).command)}/mcp`;
    const reports = SERVER_SCENARIOS.map((scenario) => check('server', '--url', url, '--scenario', scenario));
    for (const report of await Promise.all(reports)) expect(report).toMatch(ALL_PASSED);
  });

  // sse-retry also times the reconnection, and warns on a busy machine.
  it.each(CLIENT_SCENARIOS)('passes the agent as a client in %s', { retry: 2 }, async (scenario) => {
    const client = [
      process.execPath,
      scriptPath('conformance-client.js'),
      repositoryPath('packages/agent/dist/index.js'),
    ];
    const command = client.map((word) => JSON.stringify(word)).join(' ');
    expect(await check('client', '--command', command, '--scenario', scenario)).toMatch(ALL_PASSED);
  });
});

describeWith(inspector, 'the MCP Inspector', ({ node, script }) => {
  const inspect = async (target, ...args) =>
    JSON.parse(await run(node, [script, '--cli', ...target, '--stored-auth-only', ...args], { cwd: newFolder() }));
  const overStdio = (args) => [
    ...withConfig({ mcpServers: { it: { command: process.execPath, args } } }),
    '--server',
    'it',
  ];

  it.each(PROGRAMS)('calls %s over each transport', async (name) => {
    const {
      command,
      call: [tool, args, answer],
    } = await trialOf(name);
    const url = await listen(command, [], { BOWLINE_HTTP_TOKEN: 'let-me-in' });
    const overHttp = (path) => [url + path, '--header', 'Authorization: Bearer let-me-in'];
    const results = [overStdio(command), overHttp('/mcp'), overHttp('/sse')].map((target) =>
      inspect(target, '--method', 'tools/call', '--tool-name', tool, '--tool-args-json', JSON.stringify(args)),
    );
    for (const result of await Promise.all(results))
      expect(result).toEqual({ content: [{ type: 'text', text: expect.stringContaining(answer) }] });
  });

  it('falls back from the 2026 revision of MCP, on stdio and on HTTP with and without state', async () => {
    const { command, call } = await trialOf('rag');
    const urls = await Promise.all([listen(command), listen(command, ['--stateless'])]);
    const lists = [overStdio(command), ...urls.map((url) => [`${url}/mcp`])].map((target) =>
      inspect(target, '--protocol-era', 'auto', '--method', 'tools/list'),
    );
    for (const { tools } of await Promise.all(lists)) expect(tools.map(({ name }) => name)).toContain(call[0]);
  });

  it.each(['compact', 'granular'])('finds every schema portable, with the %s toolset', async (toolset) => {
    const unused = { url: 'https://monitoring.invalid' };
    const config = withConfig({
      k8s: { enabled: true, allow_writes: true, toolset },
      monitoring: { enabled: true, allow_writes: true, prometheus: unused, alertmanager: unused, logs: unused },
      ssh: { enabled: true, hosts: [{ name: 'web1', addr: '127.0.0.1', user: 'ops' }] },
      rag: { corpora: [{ name: 'runbooks', enabled: true, description: 'Our runbooks.', path: newFolder() }] },
      search: { enabled: true, provider: 'searxng', url: 'http://127.0.0.1' },
      workspace: { enabled: true, root: newFolder() },
    });
    const { tools } = await inspect(
      overStdio([programPath('cli'), 'serve', ...config]),
      '--method',
      'tools/list',
      '--strict',
    );
    expect(tools.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['k8s_exec', 'alerts_silence', 'ssh', 'rag_runbooks', 'web_search', 'edit']),
    );
  });
});
