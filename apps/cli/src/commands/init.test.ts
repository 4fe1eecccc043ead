// In a network of its own, since `bowline init` looks at ports that are not the test's.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseConfig } from '@bowline/kit';
import { OWN_NETWORK, programPath, requireOwnNetwork, SYSTEM_PATH } from '@bowline/lab';
import { startStandIn } from '@bowline/lab/services/stand-in';
import { describeWith, inTerminal, watchTerminal } from '@bowline/lab/testing';
import { expect, it, onTestFinished } from 'vitest';
import { User } from '../testing/user.ts';

const SIZE = { columns: 160, rows: 60 };
const LOCAL_SERVERS = join(import.meta.dirname, '../fixtures/local-servers.mjs');
const KUBECONFIG = JSON.stringify({
  'current-context': 'staging',
  clusters: [{ name: 'closed', cluster: { server: 'https://127.0.0.1:6443' } }],
  contexts: ['staging', 'prod\x1b]0;title\x07'].map((name) => ({ name, context: { cluster: 'closed' } })),
});

const configOf = (user) => join(user.home, '.config/bowline/config.json');

function startInit(user, size = SIZE) {
  const command = ['python3', ...inTerminal([process.execPath, programPath('cli'), 'init'], size)];
  const isolate = [...OWN_NETWORK, '--pid', '--fork', '--kill-child'];
  const env = { ...user.env, PATH: SYSTEM_PATH };
  const child = spawn('unshare', [...isolate, process.execPath, LOCAL_SERVERS, ...command], { cwd: user.cwd, env });
  onTestFinished(() => void child.kill('SIGKILL'));
  const terminal = watchTerminal(child, size);
  /** Types only once the question is there to take the keys. */
  async function answer(question, keys) {
    await terminal.shows(question);
    terminal.type(keys);
  }
  return { ...terminal, answer, status: once(child, 'close').then(([status]) => status) };
}

describeWith(
  () => requireOwnNetwork('A test of init'),
  'init in a terminal',
  () => {
    it('asks about all that it finds, and writes what got a yes', async () => {
      const user = new User(undefined, { ANTHROPIC_API_KEY: 'the-users-key' });
      user.write('../.kube/config', KUBECONFIG);
      user.write('../.ssh/config', 'Host web1');
      const { answer, status, screen, raw } = startInit(user);
      await answer('ANTHROPIC_API_KEY? [Y/n] ▮', 'n\r');
      await answer('qwen3:latest? [Y/n] ▮', '\r');
      await answer('Filter: ▮', 'qwen\r');
      await answer('your current one? [Y/n] ▮', '\r');
      await answer('title\\x07? [y/N] ▮', '\r');
      await answer('its diff and your yes? [y/N] ▮', '\r');
      await answer('127.0.0.1:9090? [Y/n] ▮', 'y\r');
      await answer('Add the host web1? [y/N] ▮', 'y\r');
      await answer('each time? [y/N] ▮', '\r');
      await answer('a shell? [Y/n] ▮', 'n\r');
      expect(await status).toBe(0);

      expect(await screen()).toMatch(/Prometheus is not known.*k8s +reads in staging; no writes.*bowline doctor/s);
      expect(raw()).not.toContain('the-users-key');
      expect(raw()).not.toContain('\x1b]0;');
      expect(parseConfig(readFileSync(configOf(user), 'utf8'), 'config').data).toMatchObject({
        model: { name: 'qwen3:latest', base_url: 'http://127.0.0.1:11434/v1' },
        k8s: { enabled: true, scope: { contexts: ['staging'] }, allow_writes: false },
        monitoring: { enabled: true, prometheus: { url: 'http://127.0.0.1:9090' } },
        ssh: { enabled: true, from_ssh_config: ['web1'], allow_reads: false },
        workspace: { enabled: false },
      });
    });

    it('wraps at words, and shows the whole of a long question on a dumb terminal', async () => {
      const { shows } = startInit(new User(undefined, { TERM: 'dumb' }), { columns: 28, rows: 24 });
      expect(await shows(/\[Y\/n\] ▮/)).toContain('Ollama’s\nport.\nUse the server at');
    });

    it('writes nothing after Ctrl-C at its last question', async () => {
      const user = new User();
      const { answer, status, screen } = startInit(user);
      await answer('qwen3:latest? [Y/n] ▮', 'n\r');
      await answer('127.0.0.1:9090? [Y/n] ▮', 'y\r');
      await answer('a shell? [Y/n] ▮', '\x03');
      expect(await status).toBe(1);
      expect(await screen()).toContain('Nothing was written.');
      expect(existsSync(join(user.home, '.config'))).toBe(false);
    });
  },
);

it('init with no terminal asks no server, and doctor then fails on a refused key', async () => {
  const server = await startStandIn();
  onTestFinished(server.stop);
  server.answer({ status: 401, body: { error: { message: 'Wrong key: the-users-key' } } });
  const env = { OLLAMA_HOST: server.url, OPENAI_BASE_URL: `${server.url}/v1`, OPENAI_API_KEY: 'the-users-key' };
  const user = new User(undefined, env);
  expect(await user.run(['init'])).toMatchObject({ status: 0, out: expect.stringContaining('Wrote') });
  expect(server.requests).toEqual([]);

  user.configure({});
  const { status, out } = await user.run(['doctor']);
  expect(out).toMatch(/fail +it answers, but refuses the key \(HTTP 401/);
  expect(out).not.toContain('the-users-key');
  expect(status).toBe(1);
});
