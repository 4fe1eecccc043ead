import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { newFolder } from '../testing/agent.ts';
import { CALLER, DEPUTY, LEAD, NO, openTestTeam } from '../testing/team.ts';
import { listChanges } from './changes.ts';
import { Records } from './reader.ts';
import { reportOn } from './report.ts';
import { searchRecords } from './search.ts';
import { recordsOf, timeOf } from '../testing/records.ts';

const opening = (caller, origin = 'chat') => ({ type: 'start', origin, user: 'root', caller });
const call = (id, tool = 'set', args = {}) => ({ type: 'call', id, tool, arguments: args });
const decision = (id, more) => ({
  type: 'decision',
  id,
  effect: 'always-ask',
  outcome: 'approved',
  by: 'user',
  ...more,
});
const result = (id, more) => ({ type: 'result', id, text: 'Done.', ms: 1, ...more });
const approved = (id, ended) => [call(id), decision(id, { approver: 'lead', route: 'api' }), result(id, ended)];
const read = (id, text) => [
  call(id, 'get'),
  decision(id, { effect: 'read', outcome: 'allowed', by: 'policy' }),
  result(id, { text }),
];

it('finds a call once whose question waited, was replaced, and was answered after a restart', async () => {
  const first = await openTestTeam();
  const id = await first.ask({ value: 1 });
  first.world.revision++;
  const { replaced_by: second } = await first.approve(id, DEPUTY);
  const records = new Records(first.stateDirectory);
  const [askedIn] = await records.list();
  expect((await listChanges(records)).hits).toEqual([]);
  await first.team.close();
  await (await openTestTeam(first)).approve(second);

  const { hits } = await searchRecords(records);
  expect(hits).toMatchObject([{ caller: 'dev', preview: 'Set 1 at revision 2', result: { change: 'change-1' } }]);
  expect(hits[0].decisions.map(({ outcome }) => outcome)).toEqual(['waiting', 'outdated', 'waiting', 'approved']);
  expect(hits[0].conversations).toEqual([askedIn, expect.any(String)]);
  for (const conversation of hits[0].conversations)
    expect((await listChanges(records, { conversation })).hits).toMatchObject([{ caller: 'dev', approver: 'lead' }]);
  expect(await reportOn(records, askedIn)).toMatch(/yes by deputy via api was outdated.*approved by lead via api; ok/s);
});

it('lists no change for a no', async () => {
  const { team, ask, outcome, stateDirectory } = await openTestTeam();
  const id = await ask({ value: 1 });
  await team.answer(id, LEAD, NO);
  await outcome(id);
  await team.close();
  const records = new Records(stateDirectory);
  expect((await listChanges(records)).hits).toEqual([]);
  expect((await searchRecords(records, { person: 'LEAD' })).hits).toMatchObject([{ caller: CALLER.name }]);
});

it.each([
  [1, { caller: 'ops', approver: 'ops', route: 'terminal', undone: 'unknown' }],
  [2, { caller: 'ops', approver: 'ops', route: 'terminal', undone: 'unknown' }],
  [3, { caller: 'sre', approver: 'lead', route: 'console', undone: 'no', change: '0mjv8k2a1c3f9' }],
])('lists the change in the sample of format %i', async (format, expected) => {
  const state = newFolder();
  cpSync(join(import.meta.dirname, `fixtures/v${format}`), state, { recursive: true });
  expect((await listChanges(new Records(state))).hits).toMatchObject([expected]);
});

it.each(['serve', 'sdk', 'my-program'])(
  'names nobody in an old record of %s, and reads no ID from a text',
  async (origin) => {
    const entries = [opening(undefined, origin), call('a'), decision('a'), result('a', { text: 'change: abc' })];
    const [change] = (await listChanges(recordsOf({ old: entries }))).hits;
    expect(change).toMatchObject({ caller: 'unknown', approver: 'unknown', route: 'unknown', change: undefined });
  },
);

it('goes by the latest opening, and does not name the account for an answer that has no name', async () => {
  const resumed = [
    { ...opening('sre'), type: 'resume' },
    call('b'),
    decision('b', { approver: 'unknown', route: 'program' }),
  ];
  const records = recordsOf({ one: [opening(undefined), call('a'), decision('a'), ...resumed] });
  expect((await listChanges(records)).hits).toMatchObject([
    { caller: 'sre', approver: 'unknown', state: 'no result' },
    { caller: 'root', approver: 'root', state: 'no result' },
  ]);
});

it('follows undos of undos, also those that the filter leaves out', async () => {
  const made = [opening('sre'), ...approved('a', { change: 'A' }), ...approved('b', { change: 'B' })];
  const later = [
    opening('dba'),
    ...approved('1', { change: 'U1', undoes: 'A' }),
    ...approved('2', { change: 'U2', undoes: 'U1' }),
    ...approved('3', { change: 'U3', undoes: 'B' }),
    ...approved('4', { change: 'U4', undoes: 'U3' }),
    ...approved('5', { change: 'U5', undoes: 'U4' }),
  ];
  const records = recordsOf({ made, later });
  const undone = async (filter) =>
    (await listChanges(records, filter)).hits.map((hit) => `${hit.change} ${hit.undone}`);
  expect(await undone({})).toEqual(['U5 no', 'U4 yes', 'U3 no', 'U2 no', 'U1 yes', 'B yes', 'A no']);
  for (const filter of [{ person: 'sre' }, { conversation: 'made' }, { until: timeOf(made.length) }])
    expect(await undone(filter)).toEqual(['B yes', 'A no']);
});

it('lists what has no ID or may have run, and not what was turned away or only read', async () => {
  const entries = [
    opening('sre'),
    ...read('r', 'change: X'),
    ...approved('command'),
    ...approved('exit 1', { failure: 'failed' }),
    ...approved('turned away', { failure: 'refused' }),
    call('never decided'),
    ...approved('killed').slice(0, 2),
  ];
  const { hits } = await listChanges(recordsOf({ entries }));
  expect(hits.map(({ state, undone }) => `${state}, ${undone}`)).toEqual([
    'no result, unknown',
    'failed, unknown',
    'done, unknown',
  ]);
});

it('tells apart calls that overlap, and calls that reuse an ID', async () => {
  const [a, b] = [read('a', 'first'), read('b', 'second')];
  const records = recordsOf({ one: [opening('sre'), a[0], b[0], a[1], b[1], b[2], a[2], ...read('a', 'third')] });
  expect((await searchRecords(records)).hits.map((hit) => hit.result.text)).toEqual(['third', 'second', 'first']);
});

it.each([
  [{ text: 'WEB.*' }, ['message']],
  [{ text: 'say "hi"' }, ['set']],
  [{ text: '"name":"db"' }, ['set']],
  [{ text: 'oomkilled' }, ['get']],
  [{ tool: 's*' }, ['set']],
  [{ person: 'Dba' }, ['get']],
  [{ person: 'lead' }, ['set']],
  [{ person: 'root' }, []],
  [{ since: timeOf(4), until: timeOf(4) }, ['set']],
  [{ since: timeOf(5) }, ['get']],
  [{ conversation: 'one' }, ['set', 'message']],
  [{ maySee: (caller) => caller === 'dba' }, ['get']],
  [{ person: 'sre', tool: 'get' }, []],
])('filters by %j', async (filter, expected) => {
  const message = { type: 'message', role: 'user', text: 'Why is web.* down?' };
  const one = [opening('sre'), message, ...approved('a').with(0, call('a', 'set', { name: 'db', note: 'say "hi"' }))];
  const records = recordsOf({ one, two: [opening('dba'), ...read('a', 'OOMKilled')] });
  expect((await searchRecords(records, filter)).hits.map(({ type, tool = type }) => tool)).toEqual(expected);
});

it('keeps the newest hits, cuts their texts, and leaves older records unread', async () => {
  const reads = Array.from({ length: 20 }, (_, index) => read(`${index}`, `line ${index}`)).flat();
  const huge = [call('z', 'set', { manifest: 'x'.repeat(100_000) }), decision('z', { preview: 'y'.repeat(100_000) })];
  const records = recordsOf({ old: [{ ...opening('sre'), v: 99 }], recent: [opening('sre'), ...reads, ...huge] });
  const { hits, hasMore } = await searchRecords(records, { limit: 3 });
  expect([hits.map((hit) => hit.result?.text), hasMore]).toEqual([[undefined, 'line 19', 'line 18'], true]);
  expect(JSON.stringify(hits).length).toBeLessThan(20_000);
  await expect(searchRecords(records)).rejects.toThrow('format 99');
});

it('says in a write-up that its record was altered', async () => {
  const { team, stateDirectory } = await openTestTeam();
  await team.prepare(CALLER, 'get', {});
  const records = new Records(stateDirectory);
  const [id] = await records.list();
  expect(await reportOn(records, id)).toContain('Record: verified, 4 entries.');
  writeFileSync(records.pathOf(id), readFileSync(records.pathOf(id), 'utf8').replaceAll('"dev"', '"ext"'));
  expect(await reportOn(records, id)).toContain('**ALTERED.** Line 1 was edited');
});
