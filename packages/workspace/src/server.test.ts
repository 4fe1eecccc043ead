import { chmodSync, readdirSync } from 'node:fs';
import { INLINE_CONFIG_VARIABLE, META } from '@bowline/kit';
import { catalogueFaults, connectStdio } from '@bowline/kit/testing';
import { bubblewrapPath } from '@bowline/lab/services/bubblewrap';
import { describeWith, eventually, programPath } from '@bowline/lab/testing';
import { expect, onTestFinished, test } from 'vitest';
import { Machine } from './testing/machine.ts';

const effectsOf = async (client) =>
  Object.fromEntries((await client.tools()).map(({ name, _meta }) => [name, _meta[META.effect]]));

describeWith(bubblewrapPath, 'with a working sandbox', (bwrap) => {
  const production = { '~/.kube/config': 'current-context: acme-prod', 'build/out': '' };
  // `false &&` keeps a kubectl on this machine from running; the guard judges the line all the same.
  const irreversible = { command: 'false && kubectl delete ns shop' };

  test('the catalogue keeps the rules for all tools', async () => {
    const machine = new Machine({}, bwrap);
    const client = await machine.connect();
    expect(catalogueFaults(await client.tools())).toEqual([]);
    expect(await effectsOf(client)).toEqual({
      read: 'read',
      glob: 'read',
      grep: 'read',
      write: 'edit',
      edit: 'edit',
      bash: 'write',
      rewind: 'always-ask',
    });
    expect(await effectsOf(await machine.connect({ checkpoints: false }))).not.toHaveProperty('rewind');
  });

  test('alone, the server asks where the guard does, and a yes does not lift the sandbox', async () => {
    const machine = new Machine(production, bwrap);
    const questions = [];
    const client = await machine.connect({}, { confirm: 'ask', approve: (text) => questions.push(text) > 1 });
    await client.text('bash', { command: 'touch made' });
    expect(questions).toEqual([]);
    await client.error('bash', { command: 'rm -rf build' });
    expect(machine.read('build/out')).toBe('');
    await client.error('bash', { command: 'rm -rf build ~/.kube' });
    expect(machine.read('build/out')).toBeUndefined();
    expect(machine.read('~/.kube/config')).toBeDefined();
    expect(questions[0]).toMatch(/^\$ rm -rf build\n.*removes folders.*in a sandbox/s);
  });

  test('with nobody to ask, the answer is no', async () => {
    const client = await new Machine(production, bwrap).connect({}, { confirm: 'ask' });
    expect(await client.error('bash', { command: 'rm -rf build' })).toContain('--confirm host');
  });

  test.each(['ask', 'host'])('under --confirm %s it refuses what the guard denies', async (confirm) => {
    const client = await new Machine(production, bwrap).connect({}, { confirm, approve: () => true });
    const { text, failure } = await client.call('bash', irreversible);
    expect(failure).toBe('refused');
    expect(text).toMatch(/ctx#[0-9a-f]{8}/);
    expect(text).not.toContain('acme-prod');
  });

  async function start(machine, args, env = {}) {
    const client = await connectStdio(programPath('workspace'), args, {
      cwd: machine.root,
      env: { ...machine.env, ...env },
    });
    onTestFinished(() => client.close());
    return client;
  }

  test('started by the app, it leaves the guard to the app', async () => {
    const client = await start(new Machine(production, bwrap), ['--confirm', 'host'], {
      [INLINE_CONFIG_VARIABLE]: '{}',
    });
    expect(await client.error('bash', irreversible)).toMatch(/^Exit status 1/);
  });

  test('the program obeys the guard section, and hides its config and the keys that this names', async () => {
    const config = {
      guard: { local_contexts: ['acme-*'] },
      k8s: { credentials_dir: 'clusters' },
      ssh: { hosts: [{ identity_file: 'deploy-key' }] },
    };
    const files = {
      ...production,
      'bowline.json': JSON.stringify(config),
      'deploy-key': 'canary',
      'clusters/prod': 'canary',
      notes: 'plain',
    };
    const client = await start(new Machine(files, bwrap), ['--config', 'bowline.json']);
    expect(await client.error('bash', irreversible)).toMatch(/^Exit status 1/);
    expect(await client.text('grep', { pattern: '.' })).toBe('notes:1:plain');
    expect(await client.error('bash', { command: 'cat deploy-key bowline.json' })).not.toMatch(/canary|acme/);
  });

  test('a host that leaves in mid-command leaves nothing behind', async () => {
    const machine = new Machine({}, bwrap);
    const client = await start(machine, []);
    const call = client.call('bash', { command: 'touch begun; sleep 600' }).catch(() => {});
    await eventually(() => machine.read('begun') !== undefined);
    await client.close();
    await call;
    expect(readdirSync(machine.root)).toEqual(['begun']);
  });

  test('a bwrap in the workspace, where a command could have put it, is not used', async () => {
    const machine = new Machine({ 'bin/bwrap': '#!/bin/sh\nexit 1' }, bwrap);
    chmodSync(machine.path('bin/bwrap'), 0o755);
    const client = await machine.connect({}, { env: { PATH: `${machine.path('bin')}:${machine.env.PATH}` } });
    expect(await effectsOf(client)).toMatchObject({ bash: 'write' });
  });
});

test.runIf(process.platform === 'linux').each([
  ['echo "No permissions to create a namespace" >&2; exit 1', 'No permissions'],
  ['while [ "$1" != -- ]; do shift; done; shift; exec "$@"', 'let a command read a hidden file'],
])('a bwrap that does `%s` fails the proof, so every command is asked about', async (script, cause) => {
  const machine = new Machine({ '~/bin/bwrap': `#!/bin/sh\n${script}` });
  chmodSync(machine.path('~/bin/bwrap'), 0o755);
  const questions = [];
  const client = await machine.connect(
    {},
    {
      confirm: 'ask',
      approve: (text) => questions.push(text) > 0,
      env: { PATH: `${machine.path('~/bin')}:${machine.env.PATH}`, MY_KEY: 'canary' },
    },
  );
  expect(await effectsOf(client)).toMatchObject({ bash: 'always-ask' });
  expect(await client.doctor()).toContainEqual({ status: 'warn', text: expect.stringContaining(cause) });
  expect(await client.text('bash', { command: 'echo "[$MY_KEY]"' })).toContain('[]');
  expect(questions).toEqual([expect.stringContaining('NO SANDBOX')]);
});
