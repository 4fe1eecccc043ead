import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, mkdirSync, readdirSync, readlinkSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { META } from '@bowline/kit';
import { bubblewrapPath } from '@bowline/lab/services/bubblewrap';
import { describeWith } from '@bowline/lab/testing';
import { expect, test } from 'vitest';
import { Machine } from '../testing/machine.ts';

const storeOf = (machine) =>
  machine.path(
    `~/.local/state/bowline/checkpoints/${createHash('sha256').update(machine.root).digest('hex').slice(0, 16)}`,
  );

test('rewind shows its diff, asks, and goes back one change at a time, across restarts', async () => {
  const machine = new Machine({ a: 'one\n' });
  const first = await machine.connect();
  await first.text('edit', { path: 'a', old: 'one', new: 'two' });
  await first.text('write', { path: 'sub/b', content: 'new\n' });

  const questions = [];
  const answers = [false, true, true];
  const client = await machine.connect({}, { confirm: 'ask', approve: (text) => answers[questions.push(text) - 1] });
  await client.error('rewind');
  expect(machine.read('sub/b')).toBe('new\n');
  expect(await client.text('rewind')).toContain('Removed 1 file: sub/b');
  expect(readdirSync(machine.root)).toEqual(['a']);
  await client.text('rewind');
  expect(machine.read('a')).toBe('one\n');
  expect(questions[2]).toMatch(/before `edit a`.*\n-two\n\+one/s);
  expect(await client.error('rewind')).toContain('nothing to rewind');
});

test('rewind is refused if the files changed after its diff was shown', async () => {
  const machine = new Machine({ a: 'one' });
  const client = await machine.connect();
  await client.text('write', { path: 'a', content: 'two' });
  const meta = { [META.previewId]: (await client.preview('rewind')).id };
  machine.write('mine', 'typed meanwhile');
  expect(await client.error('rewind', {}, { meta })).toContain('have changed since');
  expect(machine.read('mine')).toBe('typed meanwhile');
});

test('a change that no checkpoint holds says so', async () => {
  const machine = new Machine({ '.gitignore': 'local', local: 'one', shared: 'one' });
  const client = await machine.connect();
  expect(await client.text('write', { path: 'local', content: 'two' })).toContain('rewind cannot');
  expect(await client.text('write', { path: 'shared', content: 'two' })).not.toContain('rewind');
});

test('the store is private, and holds no hidden file', async () => {
  const machine = new Machine({ '~/.ssh/id': 'key', '~/notes': 'one' });
  machine.root = machine.home;
  await (await machine.connect()).text('write', { path: 'notes', content: 'two' });
  const store = storeOf(machine);
  const [ref] = machine.git('--git-dir', store, 'for-each-ref', '--format=%(refname)').split('\n');
  expect(machine.git('--git-dir', store, 'ls-tree', '-r', '--name-only', ref)).toBe('notes\n');
  expect(statSync(store).mode & 0o077).toBe(0);
});

test('a checkpoint of version 1 is restored', async () => {
  const machine = new Machine({ a: 'now' });
  const note = '{"version":1,"label":"edit a","time":"2026-01-02T03:04:05Z","skipped":[],"modes":[["a",384]]}';
  const input = `commit refs/checkpoints/0000000001-0a1b2c3d
committer Bowline <> 1767323045 +0000
data ${note.length}\n${note}
M 100644 inline a
data 4\nthen\n`;
  mkdirSync(storeOf(machine), { recursive: true });
  machine.git('init', '--bare', storeOf(machine));
  execFileSync('git', ['--git-dir', storeOf(machine), 'fast-import', '--quiet'], { input });
  expect(await (await machine.connect()).text('rewind')).toContain('2026-01-02T03:04:05Z, before `edit a`');
  expect(machine.read('a')).toBe('then');
  expect(statSync(machine.path('a')).mode & 0o777).toBe(0o600);
});

describeWith(bubblewrapPath, 'rewinding a command', (bwrap) => {
  test('restores bytes, modes and links, and leaves ignored files and the history alone', async () => {
    const files = {
      '.gitattributes': '* text=auto',
      '.gitignore': '*.log',
      'é "x"': 'a\r\n',
      'dir/private': 'p',
      run: 'r',
    };
    const machine = new Machine({ ...files, 'old.log': 'mine' }, bwrap);
    chmodSync(machine.path('dir/private'), 0o600);
    chmodSync(machine.path('run'), 0o755);
    symlinkSync('run', machine.path('link'));
    machine.commitAll();
    machine.write('nested/file', 'n');
    machine.git('init', '--quiet', 'nested');
    const history = () => machine.git('count-objects') + machine.git('for-each-ref') + machine.git('status', '--short');
    const before = history();

    const client = await machine.connect();
    const command = 'rm -r dir link é* .gitignore nested/file; chmod -x run; echo x | tee dir added new.log';
    await client.text('bash', { command });
    await client.text('bash', { command: 'mkdir -p "$TMPDIR/changes-nothing"' });
    await client.text('rewind');

    for (const [path, content] of Object.entries(files)) expect(machine.read(path), path).toBe(content);
    expect(['nested/file', 'old.log', 'new.log', 'added'].map((path) => machine.read(path))).toEqual([
      'n',
      'mine',
      'x\n',
      undefined,
    ]);
    expect(statSync(machine.path('dir/private')).mode & 0o777).toBe(0o600);
    expect(readlinkSync(machine.path('link'))).toBe('run');
    expect(history()).toBe(before);
  });

  test('does not write through a symlink that took a folder’s place', async () => {
    const machine = new Machine({ 'dir/file': 'inside', '~/outside/file': 'outside' }, bwrap);
    const client = await machine.connect();
    await client.text('bash', { command: 'rm -r dir; ln -s ../outside dir' });
    expect((await client.preview('rewind')).text).not.toMatch(/^-outside/m);
    await client.text('rewind');
    expect([machine.read('dir/file'), machine.read('~/outside/file')]).toEqual(['inside', 'outside']);
  });

  test('removes no file that is too large to have been saved', async () => {
    const machine = new Machine({ dump: '' }, bwrap);
    truncateSync(machine.path('dump'), 40 * 1024 * 1024);
    const client = await machine.connect();
    await client.text('bash', { command: 'echo small > dump; touch added' });
    expect(await client.text('rewind')).toMatch(/Removed 1 file: added$/);
    expect(machine.read('dump')).toBe('small\n');
  });
});
