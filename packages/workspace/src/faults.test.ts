import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, truncateSync } from 'node:fs';
import { connectStdio } from '@bowline/kit/testing';
import { bubblewrapPath } from '@bowline/lab/services/bubblewrap';
import { describeWith, eventually, programPath } from '@bowline/lab/testing';
import { expect, onTestFinished, test } from 'vitest';
import { Machine } from './testing/machine.ts';

/** The command lines of all processes that hold this text. */
const processesWith = (text) =>
  spawnSync('sh', ['-c', 'cat /proc/[0-9]*/cmdline'], { encoding: 'utf8', maxBuffer: Infinity })
    .stdout.split('\0')
    .filter((word) => word.includes(text));

async function start(machine, program = programPath('workspace')) {
  const client = await connectStdio(program, ['--root', machine.root], { env: machine.env, approve: () => true });
  onTestFinished(() => client.close());
  return client;
}

describeWith(bubblewrapPath, 'faults', (bwrap) => {
  test.each(['with', 'without'])('kill -9 in mid-command, %s a sandbox, leaves nothing behind', async (sandbox) => {
    const machine = new Machine({ a: 'one', '~/bin/bwrap': '#!/bin/sh\nexit 1' }, bwrap);
    chmodSync(machine.path('~/bin/bwrap'), 0o755);
    if (sandbox === 'without') machine.env.PATH = `${machine.path('~/bin')}:${machine.env.PATH}`;
    const client = await start(machine);
    const mark = `${machine.home}-command`;
    const call = client.call('bash', { command: `echo two > a; sleep 120; : ${mark}` }).catch(() => {});
    await eventually(() => machine.read('a') === 'two\n');
    expect(processesWith(mark)).not.toEqual([]);
    process.kill(client.pid, 'SIGKILL');
    await call;
    await eventually(() => processesWith(mark).length === 0);

    const next = await start(machine);
    await next.text('rewind');
    expect(readdirSync(machine.root)).toEqual(['a']);
    expect(machine.read('a')).toBe('one');
  });

  /** A server for which `folder` is an empty disk of 1 MB. `sh` runs a line beside the server, with that disk as $DISK. */
  async function withSmallDisk(machine, folder) {
    const disk = machine.path(folder);
    mkdirSync(disk, { recursive: true });
    const mounts = ['--die-with-parent', '--dev-bind', '/', '/', '--size', String(1024 * 1024), '--tmpfs', disk];
    const server = [process.execPath, programPath('workspace'), '--root', machine.root];
    const args = [...mounts, 'sh', '-c', 'echo $$ > ~/pid; exec "$@"', 'sh', ...server];
    machine.write(
      '~/start.cjs',
      `require('child_process').spawn(${JSON.stringify(bwrap)}, ${JSON.stringify(args)}, { stdio: 'inherit' });`,
    );
    const client = await start(machine, machine.path('~/start.cjs'));
    const DISK = `/proc/${machine.read('~/pid').trim()}/root${disk}`;
    const sh = (line) => spawnSync('sh', ['-c', line], { env: { ...machine.env, DISK }, encoding: 'utf8' }).stdout;
    return { client, sh, fill: () => sh('cat /dev/zero > $DISK/fill'), free: () => sh('rm $DISK/fill') };
  }

  test('when the workspace’s disk is full, a change fails whole, and a rewind can be finished later', async () => {
    const machine = new Machine({}, bwrap);
    const { client, sh, fill, free } = await withSmallDisk(machine, '.');
    await client.text('write', { path: '.gitignore', content: 'fill' });
    await client.text('write', { path: 'a', content: 'one\n'.repeat(50_000) });
    await client.text('write', { path: 'a', content: 'two' });
    fill();
    expect(await client.error('write', { path: 'a', content: 'three' })).toContain('The disk is full');
    expect(await client.error('bash', { command: 'touch b' })).toContain('The disk is full');
    expect(sh('LC_ALL=C ls -A $DISK; cat $DISK/a')).toBe('.gitignore\na\nfill\ntwo');
    expect(await client.error('rewind')).toMatch(/stopped part of the way.*rewind again/s);
    free();
    await client.text('rewind');
    expect(sh('cat $DISK/a')).toBe('one\n'.repeat(50_000));
  });

  test('when the checkpoints’ disk is full, nothing changes, and no checkpoint is lost', async () => {
    const machine = new Machine({ a: 'one' }, bwrap);
    const { client, fill, free } = await withSmallDisk(machine, '~/.local');
    await client.text('write', { path: 'a', content: 'two' });
    fill();
    expect(await client.error('write', { path: 'a', content: 'three' })).toMatch(/^Nothing was changed.*No space/s);
    expect(machine.read('a')).toBe('two');
    free();
    await client.text('rewind');
    expect(machine.read('a')).toBe('one');
  });
});

test('the next write removes the draft of a server that was killed, but not of one that lives', async () => {
  const [dead, alive] = [spawnSync('true').pid, process.pid].map((pid) => `.bowline-${pid}-0123456789ab.tmp`);
  const machine = new Machine({ [dead]: '', [alive]: '' });
  await (await machine.connect()).text('write', { path: 'a', content: '' });
  expect(readdirSync(machine.root)).toEqual([alive, 'a']);
});

test('no tool makes a file that the others could not read', async () => {
  const machine = new Machine({ a: 'a'.repeat(1_000_000) });
  const client = await machine.connect();
  const grow = { path: 'a', old: 'a', new: 'b'.repeat(1000), all: true };
  expect(await client.error('edit', grow)).toContain('larger than 32 MB');
  expect(await client.error('write', { path: 'a', content: 'a\0b' })).toContain('NUL');
  expect(readFileSync(machine.path('a'))).toHaveLength(1_000_000);
});

test('past 2 GB a change is made, and says that it has no checkpoint', async () => {
  const names = Array.from({ length: 70 }, (_, at) => `part-${at}`);
  const machine = new Machine(Object.fromEntries(names.map((name) => [name, ''])));
  for (const name of names) truncateSync(machine.path(name), 31 * 1024 * 1024);
  const client = await machine.connect();
  expect(await client.text('write', { path: 'a', content: 'one' })).toMatch(/No checkpoint.*more than 2 GB/);
});
