import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { demoPath } from './paths.ts';
import { run } from './process/run.ts';
import { describeCluster, describeNode, eventually, lab } from './testing/index.ts';
import { shellInTerminal } from './testing/terminal.ts';

const PROGRAM = join(demoPath('..'), 'dist/demo.js');
/** Gives stdout and stderr together. */
const demo = (env) =>
  run('sh', ['-c', '"$@" 2>&1', 'sh', process.execPath, PROGRAM], { env: { ...process.env, ...env } });
const LEFTOVERS =
  /What stays on disk[^]*\d [MG]B of programs .*\s+rm -rf \S[^]*\d [MG]B of libraries .*\s+cd .* rm -rf/;
/** For root, a user namespace in which it is a plain user who can still read the checkout. */
const AS_PLAIN_USER = process.getuid() === 0 ? 'unshare --map-user=1000 --map-group=1000' : '';
const FINDINGS =
  /4 problems [^]*the ConfigMap has page_size[^]*listens on 127.0.0.1:8080 only[^]*matches no pod[^]*crash[^]*runbook/;

describeNode('the demo', () => {
  it('shows a crash-looping pod, its log, and the four causes', async () => {
    const shown = await demo({ BOWLINE_LAB: lab.folder });
    expect(shown).toMatch(FINDINGS);
    expect(shown).toMatch(/checkout-\S+ +0\/1[^]*fatal: CURRENCY/);
    expect(shown).toMatch(/^Deploying a small shop.*…$/m);
    expect(shown).not.toContain('\x1b');
    expect(shown).toMatch(LEFTOVERS);
  });

  it('with --console, prints a link to sign in, gets as far as a waiting fix, and ends on Ctrl-C', async () => {
    const env = { ...process.env, BOWLINE_LAB: lab.folder };
    // A terminal sends Ctrl-C to the whole group.
    const child = spawn(process.execPath, [PROGRAM, '--console'], { env, detached: true });
    const exited = once(child, 'close');
    onTestFinished(() => void child.kill('SIGKILL'));
    let shown = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (shown += chunk));
    await eventually(() => expect(shown).toMatch(/#sign-in=[^]*ConfigMap pricing[^]*waits for your yes/), {
      timeoutMs: 240_000,
    });
    process.kill(-Number(child.pid), 'SIGINT');
    expect(await exited).toEqual([0, null]);
    expect(shown).toMatch(LEFTOVERS);
  });
});

describeCluster('the demo without root', () => {
  /** It starts a control plane of its own, whose folder is in `temporary`. */
  function start(flags = '') {
    const temporary = mkdtempSync(join(homedir(), 'temporary-'));
    const env = {
      ...process.env,
      BOWLINE_LAB: '',
      BOWLINE_LAB_KUBECONFIG: '',
      TMPDIR: temporary,
      NODE: process.execPath,
      PROGRAM,
    };
    return { ...shellInTerminal(`${AS_PLAIN_USER} "$NODE" "$PROGRAM" ${flags}`, env), temporary };
  }

  it('shows a real diff, takes a yes, and undoes the change', async () => {
    const terminal = start();
    expect(await terminal.until('No pod runs here: a node needs root')).toMatch(
      /Starting etcd.*… \d+ s[^]*✓ Starting etcd/,
    );
    expect(await terminal.until('[y/N]')).toMatch(/- .*app: store-front[^]*\+ .*app: storefront/);
    terminal.type('y\r');
    expect(await terminal.until('[y/N]')).toMatch(/- .*app: storefront[^]*\+ .*app: store-front/);
    terminal.type('y\r');
    await terminal.until('is undone');
    await terminal.until('$ kubectl get svc');
    expect(await terminal.until('any project.')).toMatch(/app=store-front[^]*What stays on disk/);
    expect(await terminal.status).toBe(0);
    expect(readdirSync(terminal.temporary)).toEqual([]);
  });

  it('on Ctrl-C in the middle of a step, says what stays and removes the rest', async () => {
    const terminal = start();
    await terminal.until('Starting etcd');
    terminal.type('\x03');
    const shown = await terminal.until('any project.');
    expect(shown).toMatch(LEFTOVERS);
    expect(shown).not.toContain('dump');
    await eventually(() => expect(readdirSync(terminal.temporary)).toEqual([]));
  });

  it('refuses --console before it starts anything', async () => {
    const terminal = start('--console');
    expect(await terminal.until('needs root on Linux')).not.toContain('Starting');
    expect(await terminal.status).toBe(1);
  });

  it('shows the diff in a pipe, where nobody can say yes', async () => {
    const folder = mkdtempSync(join(homedir(), 'lab-'));
    writeFileSync(join(folder, 'lab.json'), JSON.stringify({ ...lab, node: { missing: 'it is hidden' } }));
    expect(await demo({ BOWLINE_LAB: folder })).toMatch(
      /matches no pod[^]*- .*app: store-front\n\+ .*app: storefront[^]*in a terminal/,
    );
  });
});

it('triages a dump of the same shop where there is no lab', async () => {
  const shown = await demo({ BOWLINE_LAB: demoPath('no-lab') });
  expect(shown).toContain('No cluster can run here');
  expect(shown).toMatch(FINDINGS);
});
