import { expect, it } from 'vitest';
import { finding, report } from '../../testing/reports.ts';
import { ChangeLog } from './change-log.ts';
import { headLines } from './frame.ts';
import { WatchState } from './state.ts';

const web = finding('web');
const NO_CHANGE = { added: [], cleared: [] };

it.each([{ conclusive: false }, { omitted: 1 }, { not_checked: [{ what: 'logs', why: 'timed out' }] }])(
  'calls nothing cleared after a look with %j',
  (blindSpot) => {
    const state = new WatchState();
    state.update(report([web]), 1);
    expect(state.update(report([], blindSpot), 2)).toEqual(NO_CHANGE);
    expect(state.unconfirmed).toEqual([web]);
    expect(state.update(report([]), 3)).toEqual({ added: [], cleared: [web] });
  },
);

it('takes a new severity or a return for news, but not a new count', () => {
  const state = new WatchState();
  const worse = finding('web', { severity: 'critical' });
  state.update(report([web]), 1);
  expect(state.update(report([finding('web', { cause: '2 restarts' })]), 2)).toEqual(NO_CHANGE);
  expect(state.update(report([worse]), 3).added).toEqual([worse]);
  state.update(report([]), 4);
  expect(state.update(report([web]), 5).added).toEqual([web]);
  expect(state.cleared).toEqual([]);
});

it('takes "No problems found" off the screen while a look hangs', () => {
  const state = new WatchState();
  state.update(report([]), 0);
  const head = (silentSince) => headLines(state, silentSince, 20_000).map(({ text }) => text);
  expect(head(undefined)).toEqual(['No problems found in shop.', 'Last looked at 00:00:00Z, 20s ago.']);
  expect(head(10_000)).toEqual([
    'No answer for 10s.',
    'Out of date: the last look in shop was at 00:00:00Z, 20s ago, with 0 findings.',
  ]);
});

it('prints only what changes', () => {
  const state = new WatchState();
  const printed = [];
  const log = new ChangeLog(state, false, (line) => printed.push(line));
  const look = (findings) => log.looked(state.update(report(findings), 0), 0);
  look([]);
  printed.length = 0;
  for (const findings of [[], [web], [web], []]) look(findings);
  for (const message of ['refused', 'reset']) {
    state.fail(message, 0);
    log.looked(NO_CHANGE, 0);
  }
  look([]);
  expect(printed.map((line) => line.replace('1970-01-01T00:00:00Z ', ''))).toEqual([
    '1 problem in shop.',
    'new: [error] Pod web: it crashes',
    'No problems found in shop.',
    'cleared: [error] Pod web: it crashes',
    'The diagnosis fails, so the state is not known: refused',
    'No problems found in shop.',
  ]);
});
