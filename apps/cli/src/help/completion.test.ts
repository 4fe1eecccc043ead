import { spawn } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describeWith, inTerminal, programPath, run, shellPaths, watchTerminal } from '@bowline/lab/testing';
import { expect, it, onTestFinished } from 'vitest';
import { User } from '../testing/user.ts';
import { suggest } from './suggest.ts';

const ARN = 'arn:aws:eks:eu-west-1:111122223333:cluster/shop';
const ODD = 'odd $(touch ran) name';
const CONTEXTS = ['staging', ARN, ODD];

it.each([
  [['t'], ['triage', 'tools', 'trust']],
  [['--context', 'staging', 'und'], ['undo']],
  [
    ['triage', '--all'],
    ['--all-namespaces', '--allow-writes'],
  ],
  [['log', '--cont'], ['--continue']],
  [['-p', 'why', '--js'], ['--json']],
  [
    ['--mode', 'a'],
    ['accept-edits', 'auto'],
  ],
  [['--context='], CONTEXTS.map((name) => `--context=${name}`)],
  [['init', '--host', 'open'], ['opencode']],
  [['help', 'do'], ['doctor']],
  [
    ['completion', ''],
    ['bash', 'zsh', 'fish'],
  ],
  [['completion', 'bash', ''], []],
  [['triage', '--from', ''], []],
  [['nonsense', '-'], []],
])('after %j it suggests %j', async (words, expected) => {
  const suggestions = await suggest(words, async () => [...CONTEXTS, 'two\nlines']);
  expect(suggestions.map(({ word }) => word)).toEqual(expected);
});

/** Has `bowline` on the PATH, a kubeconfig and a dump. */
function newUser() {
  const user = new User();
  const contexts = CONTEXTS.map((name) => ({ name, context: { cluster: 'none' } }));
  user.write('../.kube/config', JSON.stringify({ contexts }));
  user.write('dump.yaml', '');
  symlinkSync(programPath('cli'), join(user.home, 'bowline'));
  return { user, options: { cwd: user.cwd, env: { ...user.env, PATH: `${user.home}:${process.env.PATH}` } } };
}

/** What is typed before Tab, and the last word that the command then gets. */
const COMPLETIONS = [
  ['tri', 'triage'],
  ['triage --all-', '--all-namespaces'],
  ['--context arn:aws:e', ARN],
  ['--context=st', '--context=staging'],
  ['--context od', ODD],
  ['triage --from du', 'dump.yaml'],
];

describeWith(shellPaths, 'in a real shell', (shells) => {
  it.each([
    ['bash', ['--norc'], ''],
    ['zsh', ['--no-rcs'], 'autoload compinit; compinit -u -D; '],
  ])('Tab completes in %s', async (name, args, before) => {
    const { user, options } = newUser();
    const size = { columns: 200, rows: 24 };
    const child = spawn('python3', inTerminal(['/usr/bin/env', 'PS1=ready> ', shells[name], ...args], size), options);
    onTestFinished(() => child.kill('SIGKILL'));
    const shell = watchTerminal(child, size);
    await shell.until('ready> ');
    shell.type(`${before}eval "$(bowline completion ${name})"; last() { echo "got<\${@: -1}>"; }; echo set$?\r`);
    await shell.until('set0');
    for (const [typed, expected] of COMPLETIONS) {
      await shell.until('ready> ');
      // Ctrl-A goes to the line's start, to have it printed instead of run.
      shell.type(`bowline ${typed}\t\x01last \r`);
      await shell.until(`got<${expected}>`);
    }
    expect(existsSync(join(user.cwd, 'ran'))).toBe(false);
  });

  it('completes in fish', async () => {
    const { options } = newUser();
    const script = 'eval "$(bowline completion fish)"; for line in $argv; complete --do-complete "bowline $line"; end';
    const out = await run(
      shells.fish,
      ['--no-config', '-c', script, '--', ...COMPLETIONS.map(([typed]) => typed)],
      options,
    );
    const words = out
      .trim()
      .split('\n')
      .map((line) => line.split('\t')[0]);
    expect(words).toEqual(COMPLETIONS.map(([, expected]) => expected));
  });
});
