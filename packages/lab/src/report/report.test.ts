import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { suites } from '../bench/suites.ts';
import { Figures } from '../measure/figures.ts';
import { repositoryPath } from '../paths.ts';
import { tempFolder } from '../process/cleanup.ts';
import { withPart } from './page.ts';
import { writeReport } from './write.ts';

function copyOfDocs() {
  const { path, remove } = tempFolder('docs');
  onTestFinished(remove);
  copyFileSync(repositoryPath('docs/benchmarks.md'), join(path, 'benchmarks.md'));
  return { path, read: (name) => readFileSync(join(path, name), 'utf8') };
}

function figuresOf(name) {
  const figures = new Figures();
  const entries = [
    { name: 'ours', role: 'ours', value: 1 },
    { name: 'a<b', role: 'peer', value: 4 },
    { name: 'broken', role: 'peer', value: 'an error' },
  ];
  figures.comparisons.push({ job: `job of ${name}.`, unit: 'ms', isTarget: true, entries });
  return [name, figures];
}

it('replaces a part and nothing else, and names a missing marker', () => {
  expect(withPart('a\n<!-- x -->\nold\n<!-- /x -->\nb', 'x', '$&')).toBe('a\n<!-- x -->\n\n$&\n\n<!-- /x -->\nb');
  expect(() => withPart('<!-- x -->', 'x', '')).toThrow('<!-- /x -->');
});

it('has a place in the docs for every suite, and draws bars to scale', () => {
  const docs = copyOfDocs();
  writeReport(docs.path, 'an abacus', new Map(Object.keys(suites).map(figuresOf)));
  for (const text of ['an abacus', ...Object.keys(suites).map((name) => `job of ${name}.`)])
    expect(docs.read('benchmarks.md')).toContain(text);
  const chart = docs.read('benchmarks.svg');
  expect([...chart.matchAll(/<rect .*?width="(\d+)"/g)].map(([, width]) => +width).slice(0, 3)).toEqual([40, 160, 0]);
  expect(chart).toMatch(/a&lt;b.*fails: an error/s);
});

it('draws no chart from half of the peers', () => {
  const docs = copyOfDocs();
  expect(writeReport(docs.path, 'an abacus', new Map([figuresOf('ssh-peers')]))).toContain('chart is as it was');
  expect(existsSync(join(docs.path, 'benchmarks.svg'))).toBe(false);
});
