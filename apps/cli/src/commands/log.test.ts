import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { User } from '../testing/user.ts';

const SAMPLES = join(import.meta.dirname, '../../../../packages/agent/src/record/fixtures');

/** Runs `bowline log` on the samples of formats 2 and 3. */
function log(...args) {
  const user = new User({}, { TZ: 'Asia/Tokyo' });
  for (const format of ['v2', 'v3']) cpSync(join(SAMPLES, format), user.state, { recursive: true });
  return user.run(['log', ...args]);
}

it('counts and shows a call whose question waited once, with its people', async () => {
  const rows = JSON.parse((await log('--json')).out);
  expect(rows).toContainEqual(expect.objectContaining({ caller: 'sre', calls: 1, approved: 1, refused: 0 }));
  const { out } = await log('9d04be');
  expect(out).toMatch(/serve by sre .*left to wait.*approved by lead via console/s);
  expect(out.match(/call +k8s_apply|\+ replicas: 3/g)).toHaveLength(2);
});

it('lists the changes', async () => {
  const { out } = await log('--changes');
  expect(out.split('\n').map((line) => line.split(/ {2,}/).slice(0, 5))).toEqual([
    ['TIME', 'CHANGE', 'CALLER', 'APPROVER', 'UNDONE'],
    ['2026-01-01T09:00:07Z', '-', 'ops', 'ops via terminal', 'unknown'],
    ['2026-01-02T09:00:10Z', '0mjv8k2a1c3f9', 'sre', 'lead via console', 'no'],
    [''],
  ]);
});

it.each([
  [['--since', '2026-01-02', '--tool', 'k8s_*'], ['sre']],
  [['--until', '2026-01-01', '--changes'], ['ops']],
  [
    ['--since', '2026-01-01 09:00', '--until', '2026-01-02T09:00:10Z', '--changes'],
    ['ops', 'sre'],
  ],
  [['--person', 'lead'], ['sre']],
  [['7c21d4', '--grep', 'scale WEB'], ['ops']],
  [['--since', '1h'], []],
])('filters by %j', async (args, callers) => {
  expect(JSON.parse((await log(...args, '--json')).out).map(({ caller }) => caller)).toEqual(callers);
});

it('writes a chat up in UTC', async () => {
  expect((await log('7c21d4', '--report')).out).toContain('- **2026-01-01 09:00:02** ops wrote:');
});

it.each([
  [['--since', 'yesterday'], '--since must be a duration'],
  [['--since', '2026-13-01'], '--since must be a duration'],
  [['--since', '1h', '--until', '2h'], 'is after --until'],
  [['--grep', ''], '--grep needs a value'],
  [['--report'], 'needs a conversation’s ID'],
  [['--verify', '--person', 'sre'], '--verify cannot go with --person'],
])('refuses %j', async (args, message) => {
  expect(await log(...args)).toMatchObject({ status: 2, err: expect.stringContaining(message) });
});
