import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { judge } from '@bowline/guard';
import { dump } from 'js-yaml';
import type { Suite } from '../measure/figures.ts';
import { interleavedMedians, median } from '../measure/timing.ts';
import { programPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { run } from '../process/run.ts';

const CONTEXTS = 20;
const VERDICT_COLUMNS = 12;

/** The lines of the guard's own table of verdicts. */
const tableLines = (): string[] =>
  readFileSync(join(programPath('guard'), '../../src/fixtures/verdicts.txt'), 'utf8')
    .split('\n')
    .filter((row) => row && !row.startsWith('#'))
    .map((row) => row.slice(VERDICT_COLUMNS).replaceAll('⏎', '\n'));

/** Its certificates are noise of the usual size. */
function kubeconfig(): string {
  const names = Array.from({ length: CONTEXTS }, (_, at) => `prod-${at}`);
  const pem = (): string => randomBytes(1200).toString('base64');
  return dump({
    clusters: names.map((name) => ({
      name,
      cluster: { server: `https://${name}.example.com`, 'certificate-authority-data': pem() },
    })),
    contexts: names.map((name) => ({ name, context: { cluster: name, user: name } })),
    'current-context': names[0],
    users: names.map((name) => ({ name, user: { 'client-certificate-data': pem(), 'client-key-data': pem() } })),
  });
}

export const suite: Suite = async (figures, defer) => {
  const { path: cwd, remove } = tempFolder('guard');
  defer(remove);
  // Nothing else is inherited: NODE_EXTRA_CA_CERTS would slow `node -e 0`, and so flatter the ratio.
  const env = { HOME: cwd, KUBECONFIG: join(cwd, 'kubeconfig') };
  const config = join(cwd, 'config.json');
  writeFileSync(env.KUBECONFIG, kubeconfig());
  writeFileSync(config, '{ "guard": { "local_contexts": ["kind-*"] } }');

  const judging = tableLines().map((line) => [line, () => judge(line, { env, cwd })] as const);
  const verdicts = Object.values(await interleavedMedians(Object.fromEntries(judging)));
  figures.note('lines judged', verdicts.length);
  figures.atMost('verdict, median line', median(verdicts), 1, 'ms');
  figures.atMost('verdict, slowest line', Math.max(...verdicts), 1, 'ms');

  const hook =
    (command: string, denies: boolean, ...flags: string[]) =>
    async () => {
      const stdin = JSON.stringify({ cwd, tool_name: 'Bash', tool_input: { command } });
      const answer = await run(process.execPath, [programPath('guard'), 'hook', ...flags], { env, stdin });
      if (answer.includes('"deny"') !== denies) throw new Error(`The hook answered \`${command}\` with "${answer}".`);
    };
  const { node, ...hooks } = await interleavedMedians({
    node: () => run(process.execPath, ['-e', '0'], { env }),
    'hook, harmless line': hook('git status && npm test', false),
    [`hook, refusal with a config and ${CONTEXTS} contexts`]: hook('kubectl delete ns shop', true, '--config', config),
  });
  figures.note('node -e 0', node, 'ms');
  for (const [name, ms] of Object.entries(hooks)) {
    figures.note(name, ms, 'ms');
    figures.atMost(`${name}, against node -e 0`, ms / node, 3, '×');
  }
};
