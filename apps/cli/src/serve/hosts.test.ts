import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { run } from '@bowline/lab';
import { opencodePath, runOpencode } from '@bowline/lab/services/opencode';
import { startScriptedModel } from '@bowline/lab/services/scripted-model';
import { describeWith } from '@bowline/lab/testing';
import { expect, it, onTestFinished } from 'vitest';
import { settingsForHost } from '../testing/host-settings.ts';
import { User } from '../testing/user.ts';
import { hostLines } from './hosts.ts';

const SHARED = 'https://b.example.com';
const jsonIn = (lines) => JSON.parse(/^\{$.*?^\}$/ms.exec(lines)[0]);

it.each([
  ['Claude Desktop', 'claude-desktop'],
  ['claude_desktop', 'claude-desktop'],
  ['claude', 'claude-code'],
  ['Claude Code', 'claude-code'],
  ['gemini', 'gemini-cli'],
  ['Gemini CLI', 'gemini-cli'],
  ['OpenCode', 'opencode'],
  ['open-code', 'opencode'],
  ['VS Code', 'vscode'],
])('takes %s for %s', (typed, name) => {
  expect(hostLines(typed, undefined)).toBe(hostLines(name, undefined));
});

it.each(['gemini-clj', 'constructor'])('lists the hosts for %s', (typed) => {
  expect(() => hostLines(typed, undefined)).toThrow(/There are: claude-code, claude-desktop, .*opencode/);
});

it.each(['claude-desktop', 'gemini-cli', 'opencode'])(
  'says that %s cannot ask, and does not skip the question',
  (host) => {
    const lines = hostLines(host, undefined);
    expect(lines).toContain('a call that needs your yes is refused');
    expect(lines).not.toContain('--confirm');
  },
);

it('has Gemini CLI use Streamable HTTP, with the token from its variable', () => {
  expect(jsonIn(hostLines('gemini', undefined, SHARED)).mcpServers.bowline).toEqual({
    httpUrl: `${SHARED}/mcp`,
    headers: { Authorization: 'Bearer ${BOWLINE_CALLER_TOKEN}' },
  });
});

it('gives Claude Desktop a relay by its whole path, and plain HTTP only where the URL has it', () => {
  const relayFor = (url) => jsonIn(hostLines('claude-desktop', undefined, url)).mcpServers.bowline;
  const { command, args } = relayFor(SHARED);
  expect(isAbsolute(command) && existsSync(command)).toBe(true);
  expect(args.slice(2)).toEqual([`${SHARED}/mcp`, '--header', 'Authorization:${AUTH_HEADER}']);
  expect(relayFor('http://b.example.com').args).toContain('--allow-http');
});

it('gives Claude Desktop lines that start Bowline from / with no variables, and holds no secret', async () => {
  const user = new User({ skills: { bundled: true } }, { KUBECONFIG: 'one:two', OPENAI_API_KEY: 'the-users-key' });
  const settings = await settingsForHost(user, 'claude-desktop');
  const { command, args, env } = settings.mcpServers.bowline;
  expect(env.KUBECONFIG).toBe(`${join(user.cwd, 'one')}:${join(user.cwd, 'two')}`);
  expect(JSON.stringify(settings)).not.toContain('the-users-key');
  const tools = await run(command, args.with(1, 'tools'), { cwd: '/', env: { HOME: user.home, ...env } });
  expect(args[1]).toBe('serve');
  expect(tools).toMatch(/^skill\b/m);
});

describeWith(opencodePath, 'opencode', () => {
  it('starts Bowline from the printed lines, reads, and is refused what needs a yes', async () => {
    const user = new User();
    user.write('notes.txt', 'The disk is full.');
    user.write('../bowline.json', JSON.stringify({ workspace: { root: user.cwd }, permissions: { ask: ['write'] } }));
    const settings = await settingsForHost(user, 'opencode', '--config', '../bowline.json');
    const model = await startScriptedModel();
    onTestFinished(model.stop);
    const calls = [
      ['bowline_read', { path: 'notes.txt' }],
      ['bowline_write', { path: 'new.txt', content: 'Text' }],
    ];
    model.script((request) => {
      const { tools, messages } = JSON.parse(request);
      if (!tools?.length) return { text: 'A title' };
      const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
      return results.length > 0 ? { text: results.join('\n') } : { calls };
    });

    const printed = await runOpencode({ prompt: 'Look.', modelUrl: model.settings().base_url, settings });
    expect(printed).toContain('The disk is full.');
    expect(printed).toContain('this host cannot ask');
    expect(existsSync(join(user.cwd, 'new.txt'))).toBe(false);
  });
});
