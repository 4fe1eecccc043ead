import { fileURLToPath } from 'node:url';
import { Redactor } from '@bowline/kit';
import { expect, it } from 'vitest';
import { putBackOf } from '../../objects/history/put-back.ts';
import { diffOf } from '../../objects/history/remembered-change.ts';
import { readChanges } from './change-log.ts';
import { coverageOf } from './coverage.ts';
import { filesIn, SUFFIXES } from './files.ts';
import { LastVersions } from './last-versions.ts';
import { readRuns } from './run.ts';

const SAMPLE = fileURLToPath(new URL('samples/format-1', import.meta.url));

it('opens the sample of format 1', async () => {
  const redactor = new Redactor();
  const { changes } = await readChanges(SAMPLE, { namespace: 'shop', since: 0 });
  const [rollout, edit, deletion] = changes;
  expect(changes).toHaveLength(3);
  expect(diffOf(rollout, redactor)).toEqual([expect.stringContaining('restartedAt')]);
  expect(diffOf(edit, redactor)).toEqual(['- data.currency: EUR', '+ data.currency: euro']);
  expect(JSON.parse(putBackOf(deletion, [], redactor).fix.arguments.manifest).spec.selector).toEqual({
    app: 'checkout',
  });
  expect((await readChanges(SAMPLE, { namespace: 'other', since: 0 })).changes).toEqual([]);

  const [run] = await readRuns(SAMPLE);
  expect(run.watches.map(({ kind }) => kind).sort()).toEqual(['configmaps', 'services']);
  const versions = new LastVersions('unused', 0);
  await versions.load(filesIn(SAMPLE, SUFFIXES.objects)[0].path);
  expect(JSON.parse(versions.get('configmaps/shop/pricing').text).data.rounding).toBe('half-even');
});

const SECOND = 1000;
const watchOf = (kind, spans, more = {}) => ({ kind, namespaced: true, spans, ...more });
const runOf = (aliveAt, watches, more = {}) => ({
  aliveAt,
  isClosed: false,
  namespaces: [],
  watches,
  losses: [],
  ...more,
});
const ask = (runs, more = {}) => coverageOf(runs, { namespace: 'shop', keptFrom: 0, now: 1000 * SECOND, ...more });

it('calls a gap only what no run has covered', () => {
  const broken = [{ from: 100 * SECOND, to: 200 * SECOND, why: 'cut' }, { from: 300 * SECOND }];
  const first = runOf(995 * SECOND, [watchOf('secrets', broken), watchOf('services', [{ from: 101 * SECOND }])]);
  expect(ask([first])).toMatchObject({
    since: 101 * SECOND,
    gaps: [{ from: 200 * SECOND, to: 300 * SECOND, kinds: ['secrets'] }],
  });
  const second = runOf(250 * SECOND, [watchOf('secrets', [{ from: 150 * SECOND }])]);
  expect(ask([first, second]).gaps).toMatchObject([{ from: 250 * SECOND, to: 300 * SECOND }]);
  expect(ask([first], { keptFrom: 250 * SECOND }).gaps).toMatchObject([{ from: 250 * SECOND, why: 'cut' }]);
  expect(ask([first], { keptFrom: 400 * SECOND })).toMatchObject({ since: 400 * SECOND, gaps: [] });
});

it('shows a run that has gone quiet as a gap that lasts, and claims nothing of other namespaces', () => {
  const run = runOf(500 * SECOND, [watchOf('services', [{ from: 0 }])], { namespaces: [['sh*']] });
  expect(ask([run]).gaps).toEqual([{ from: 500 * SECOND, why: expect.stringContaining('not running') }]);
  expect(ask([run], { namespace: 'bank' }).since).toBeUndefined();
  expect(ask([run], { keptFrom: 600 * SECOND }).since).toBeUndefined();
});
