import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { demoPath } from './paths.ts';
import { run } from './process/run.ts';
import { describeNode, eventually, lab } from './testing/index.ts';

const PROGRAM = join(demoPath('..'), 'dist/demo.js');
const demo = (env) => run(process.execPath, [PROGRAM], { env });
const FINDINGS =
  /4 problems [^]*the ConfigMap has page_size[^]*listens on 127.0.0.1:8080 only[^]*matches no pod[^]*crash[^]*runbook/;

describeNode('the demo', () => {
  it('shows a crash-looping pod, its log, and the four causes', async () => {
    const shown = await demo({ BOWLINE_LAB: lab.folder });
    expect(shown).toMatch(FINDINGS);
    expect(shown).toMatch(/checkout-\S+ +0\/1[^]*fatal: CURRENCY/);
  });

  it('with --console, prints a link to sign in, gets as far as a waiting fix, and ends on Ctrl-C', async () => {
    const env = { ...process.env, BOWLINE_LAB: lab.folder };
    // A terminal sends Ctrl-C to the whole group.
    const child = spawn(process.execPath, [PROGRAM, '--console'], { env, detached: true });
    const exited = once(child, 'exit');
    onTestFinished(() => void child.kill('SIGKILL'));
    let shown = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (shown += chunk));
    await eventually(() => expect(shown).toMatch(/#sign-in=[^]*ConfigMap pricing[^]*waits for your yes/), {
      timeoutMs: 240_000,
    });
    process.kill(-Number(child.pid), 'SIGINT');
    expect(await exited).toEqual([0, null]);
  });
});

it('triages a dump of the same shop where there is no lab', async () => {
  const shown = await demo({ BOWLINE_LAB: demoPath('no-lab') });
  expect(shown).toContain('No lab node can run here');
  expect(shown).toMatch(FINDINGS);
});
