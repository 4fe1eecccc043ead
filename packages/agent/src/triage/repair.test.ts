// The loop against a stand-in server. The CLI's tests run it against a real cluster.
import { expect, it } from 'vitest';
import { diagnose, repair } from '../index.ts';
import { openAgent } from '../testing/agent.ts';
import { judgeFix } from './verdict.ts';

const WEB = { kind: 'Deployment', namespace: 'shop', name: 'web' };
const FIX = { summary: 'Mend it', arguments: { ...WEB, action: 'patch' }, wait: { ...WEB, for: 'rollout' } };
const finding = (id, fixes = []) => ({
  id,
  rule: id,
  severity: 'error',
  object: WEB,
  cause: id,
  affected: [],
  evidence: [],
  fixes,
});
const reportOf = (findings, conclusive = true) => ({
  version: 1,
  where: '',
  findings,
  omitted: 0,
  leads: [],
  coverage: '',
  starting: [],
  not_checked: [],
  conclusive,
});

async function runRepair({ helps, approve, reports }) {
  const writes = [];
  const tool = (name, effect, run, more) => ({ name, effect, description: '', inputSchema: {}, run, ...more });
  const report = () => reports?.shift() ?? reportOf(helps && writes.length > 0 ? [] : [finding('crash', [FIX])]);
  const apply = async (args) => ({ text: 'Written.', change: `c${writes.push(args)}` });
  const tools = [
    tool('k8s_diagnose', 'read', async () => ({ text: '', data: { report: report() } })),
    tool('k8s_wait', 'read', async () => ({ text: 'Ready.' })),
    tool('k8s_apply', 'always-ask', apply, { undo: { arguments: { action: 'undo' }, change: 'change' } }),
  ];
  const { agent } = await openAgent({ sources: [{ name: 'k8s', start: async () => tools }] });
  const events = [];
  const onEvent = (event) => events.push(event.outcome ?? event.type);
  const result = await repair(agent, { scope: {}, report: await diagnose(agent, {}), approve, onEvent });
  return { result, writes, events: events.join(' ') };
}

it('fixes, waits and checks, and reports each step', async () => {
  const { result, events } = await runRepair({ helps: true, approve: () => true });
  expect(events).toBe('offer writing write-result waiting waiting diagnosing fixed');
  expect(result).toMatchObject({ report: { findings: [] }, changes: ['c1'], undoable: ['c1'], unfixed: [] });
});

it('offers a fix once, and then its undo, if it does not help', async () => {
  const { result, writes, events } = await runRepair({ helps: false, approve: () => true });
  expect(events).toMatch(/ not-fixed undo-offer writing write-result diagnosing$/);
  expect(writes).toEqual([FIX.arguments, { action: 'undo', change: 'c1' }]);
  expect(result).toMatchObject({ changes: ['c1', 'c2'], undoable: [], unfixed: [WEB] });
});

it('does not call a restart undoable', async () => {
  const restart = { ...FIX, arguments: { ...WEB, action: 'restart' } };
  const reports = [reportOf([finding('stale-value', [restart])])];
  const { result } = await runRepair({ helps: true, approve: () => true, reports });
  expect(result).toMatchObject({ changes: ['c1'], undoable: [] });
});

it('does not take a healthy diagnosis of another context for a fix', async () => {
  const reports = [
    { ...reportOf([finding('crash', [FIX])]), where: 'in shop (context prod)' },
    { ...reportOf([]), where: 'in shop (context staging)' },
  ];
  await expect(runRepair({ helps: false, approve: () => true, reports })).rejects.toThrow(
    'looked in shop (context staging), and says nothing of the problems in shop (context prod).',
  );
});

it('says fixed only once the errors of the callers have stopped', async () => {
  const caller = { ...WEB, name: 'caller' };
  const cause = { ...finding('scaled-to-zero', [FIX]), affected: [caller], error_interval: 0 };
  const lingering = { ...finding('unexplained-errors'), object: caller, error_interval: 0 };
  const reports = [reportOf([cause]), reportOf([lingering])];
  const { result, events } = await runRepair({ helps: true, approve: () => true, reports });
  expect(events).toMatch(/ waiting diagnosing diagnosing fixed$/);
  expect(result.report.findings).toEqual([]);
});

it('waits out several intervals after the last error, which a new pod logs only once at first', async () => {
  const cause = { ...finding('stale-value', [FIX]), error_interval: 1 };
  const lead = { object: WEB, text: 'once', error_at: new Date(Date.now() + 5000).toISOString() };
  const withLead = { ...reportOf([]), leads: [lead] };
  const reports = [reportOf([cause]), withLead, withLead, withLead, withLead];
  const { events } = await runRepair({ helps: true, approve: () => true, reports });
  expect(events).toMatch(/ fixed$/);
  expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(lead.error_at) + 3000);
});

it('writes nothing without a yes', async () => {
  const { result, writes } = await runRepair({ helps: true });
  expect([writes, result.changes]).toEqual([[], []]);
});

it('does not count a fix after which a caller still logs errors', () => {
  const caller = { ...WEB, name: 'caller' };
  const report = reportOf([{ ...finding('unexplained-errors'), object: caller, error_interval: 0 }]);
  const evidence = { target: WEB, otherFindings: new Set(), waited: { text: '' }, report };
  expect(judgeFix({ ...evidence, victims: [caller] }).outcome).toBe('not-fixed');
  expect(judgeFix(evidence).outcome).toBe('fixed');
});

const FAILED = { text: 'Not ready.', failure: 'failed' };

it.each([
  ['all is well', [], true, { text: '' }, 'fixed'],
  ['only another problem is left', ['other'], true, undefined, 'fixed'],
  ['a new problem shows', ['new'], true, { text: '' }, 'not-fixed'],
  ['the wait fails', [], true, FAILED, 'not-fixed'],
  ['the diagnosis is incomplete', [], false, { text: '' }, 'not-fixed'],
  ['another problem holds the wait up', ['other'], true, FAILED, 'unconfirmed'],
  ['the wait is refused', [], true, { text: '', failure: 'refused' }, 'unconfirmed'],
])('judges a fix after which %s', (_, ids, conclusive, waited, outcome) => {
  const report = reportOf(
    ids.map((id) => finding(id)),
    conclusive,
  );
  expect(judgeFix({ target: WEB, otherFindings: new Set(['other']), waited, report }).outcome).toBe(outcome);
});

it('does not blame a fix for an alert that fires on, nor confirm one that only later metrics can', () => {
  const evidence = { target: WEB, otherFindings: new Set(), waited: { text: '' } };
  const alert = { ...finding('alert'), rule: 'alert-firing' };
  expect(judgeFix({ ...evidence, report: reportOf([alert]) }).outcome).toBe('fixed');

  const mended = { ...finding('slow'), rule: 'cpu-throttled' };
  const outcomeWith = (findings) => judgeFix({ ...evidence, mended, report: reportOf(findings) }).outcome;
  expect([[], [mended], [finding('new')]].map(outcomeWith)).toEqual(['unconfirmed', 'unconfirmed', 'not-fixed']);
});
