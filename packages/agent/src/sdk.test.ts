import { cpSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '@bowline/lab';
import { startScriptedModel } from '@bowline/lab/services/scripted-model';
import { expect, it, onTestFinished } from 'vitest';
import { newFolder } from './testing/agent.ts';

const here = (path) => realpathSync(join(import.meta.dirname, '..', path));
const example = readFileSync(here('examples/sdk.ts'), 'utf8');

it('the README shows the example', () => {
  expect(readFileSync(here('README.md'), 'utf8')).toContain(example);
});

it('the example compiles and runs with nothing but the published files and zod', async () => {
  const model = await startScriptedModel();
  onTestFinished(model.stop);
  model.script({ calls: [['page_team', { team: 'storage' }]] }, { text: 'They are coming.' });

  const cwd = newFolder();
  for (const part of ['package.json', 'dist'])
    cpSync(here(part), join(cwd, 'node_modules/@bowline/agent', part), { recursive: true });
  mkdirSync(join(cwd, 'node_modules/@types'));
  symlinkSync(here('node_modules/zod'), join(cwd, 'node_modules/zod'));
  symlinkSync(here('../../node_modules/@types/node'), join(cwd, 'node_modules/@types/node'));
  const scripted = example.replace('createAgent({', `createAgent({ model: ${JSON.stringify(model.settings())},`);
  const misuse = "// @ts-expect-error\nconst effect: import('@bowline/agent').Effect = 'harmless';";
  writeFileSync(join(cwd, 'main.mts'), scripted + misuse);

  await run(here('../../node_modules/.bin') + '/tsc', '--strict --module nodenext --types node main.mts'.split(' '), {
    cwd,
  });
  expect(await run(process.execPath, ['main.mjs'], { cwd })).toBe('page_team: Paged storage.\nThey are coming.');
});
