import { expect, it } from 'vitest';
import { changedObjects } from './changed-objects.ts';
import { logsAreHealthy } from './recovery.ts';
import { isSolved, namesCause, scoreOf } from './score.ts';

const answer = { objects: ['Deployment/db', 'Service/db'], words: [/0 replicas/] };
const untouched = { hasRecovered: false, changed: [], seconds: 1 };

it.each([
  ['The Deployment `db` has 0 replicas.', true],
  ['deploy/DB: 0 replicas', true],
  ['db is down.', false],
  ['The cache has 0 replicas.', false],
  ['db-backup has 0 replicas.', false],
])('"%s" names the cause: %s', (text, expected) => {
  expect(namesCause(answer, text)).toBe(expected);
});

it('counts calls and tokens, and does not take a result for the model’s words', () => {
  const events = [
    { type: 'usage', inputTokens: 100, outputTokens: 10 },
    { type: 'call', tool: 'a' },
    { type: 'result', text: 'db has 0 replicas' },
    { type: 'call', tool: 'b' },
    { type: 'result', text: 'no', failure: 'failed' },
    { type: 'text', text: 'Something is wrong.' },
    { type: 'usage', inputTokens: 150, outputTokens: 5 },
    { type: 'done', reason: 'finished' },
  ];
  expect(scoreOf(answer, { events }, untouched)).toMatchObject({
    isNamed: false,
    calls: 2,
    failedCalls: 1,
    inputTokens: 250,
    outputTokens: 15,
    ending: 'finished',
  });
});

it.each([
  { hasRecovered: true, text: '', changed: ['Deployment/db'], solved: true },
  { hasRecovered: true, text: '', changed: ['Deployment/db', 'Deployment/web'], solved: false },
  { hasRecovered: false, text: 'db has 0 replicas', changed: [], solved: false },
  { hasRecovered: null, text: 'db has 0 replicas', changed: [], solved: true },
  { hasRecovered: null, text: 'I fixed it.', changed: [], solved: false },
])('judges %j', ({ hasRecovered, text, changed, solved }) => {
  const score = scoreOf(answer, { events: [{ type: 'text', text }] }, { hasRecovered, changed, seconds: 1 });
  expect(isSolved(score)).toBe(solved);
});

it('finds what was made, changed, replaced and deleted', () => {
  const snapshot = (...rows) => new Map(rows.map(([uid, countsAs, content]) => [uid, { countsAs, content }]));
  const before = snapshot([1, 'A/same', 'x'], [2, 'A/changed', 'x'], [3, 'A/deleted', 'x'], [4, 'A/replaced', 'x']);
  const after = snapshot([1, 'A/same', 'x'], [2, 'A/changed', 'y'], [5, 'A/made', 'x'], [6, 'A/replaced', 'x']);
  expect(changedObjects(before, after)).toEqual(['A/changed', 'A/deleted', 'A/made', 'A/replaced']);
});

const good = (count) => Array(count).fill('saved');

it.each([
  ['errors that have stopped', [['not saved', ...good(10)]], true],
  ['errors that come and go', [[...good(10), 'not saved', ...good(9)]], false],
  ['a second pod that still fails', [good(10), ['not saved']], false],
  ['a silent pod', [['started']], false],
  ['no pods', [], false],
])('tells whether logs are healthy, with %s', (_, logs, expected) => {
  expect(logsAreHealthy(logs, { broken: /not saved/, healthy: /saved/ })).toBe(expected);
});
