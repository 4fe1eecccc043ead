// Answers, expiry, cancellation, changes and restarts in any order, most of them while the last is still under way.
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { newFolder } from '../testing/agent.ts';
import { allEntries, CALLER, DEPUTY, LEAD, openTestTeam, VIEWER, World } from '../testing/team.ts';

const HOUR_MS = 3600_000;
const which = fc.nat(3);
const person = fc.constantFrom(LEAD, LEAD, DEPUTY, DEPUTY, CALLER, VIEWER);
const action = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({
      do: fc.constant('ask'),
      by: fc.constantFrom(CALLER, LEAD),
      context: fc.constantFrom('staging', 'prod'),
      isSecret: fc.nat(4).map((n) => n === 1),
      isCancelled: fc.nat(5).map((n) => n === 1),
    }),
  },
  {
    weight: 8,
    arbitrary: fc.record({
      do: fc.constant('answer'),
      which,
      by: person,
      other: person,
      approved: fc.nat(4).map((n) => n !== 1),
    }),
  },
  { weight: 1, arbitrary: fc.record({ do: fc.constant('withdraw'), which, by: person }) },
  { weight: 4, arbitrary: fc.record({ do: fc.constantFrom('edit', 'late', 'restart', 'crash', 'crash') }) },
);
/** `turns` says how long the step gets before the next begins. Undefined lets it end. */
const steps = fc.array(fc.record({ action, turns: fc.option(fc.nat(20), { nil: undefined, freq: 2 }) }), {
  minLength: 30,
  maxLength: 40,
});

class Trial {
  world = new World();
  stateDirectory = newFolder();
  /** The newest is the one that runs. One that has "crashed" is never closed, and so goes on racing with it. */
  teams = [];
  asked = new Map();
  /** The answers and withdrawals that were taken. */
  taken = [];
  cancelled = new Set();
  values = 0;

  async start() {
    const { team } = await openTestTeam({ world: this.world, stateDirectory: this.stateDirectory });
    team.subscribe((question) => {
      if (!this.asked.has(question.id)) this.asked.set(question.id, question);
    });
    this.teams.push(team);
  }

  get team() {
    return this.teams.at(-1);
  }

  recent(index) {
    return [...this.asked.values()].at(-1 - index);
  }

  async ask({ by, context, isSecret, isCancelled }) {
    const value = `${isSecret ? 'password=planted' : 'value'}${++this.values}x`;
    const stop = new AbortController();
    const preparing = this.team.prepare(by, 'set', { value, context, number: this.values }, { signal: stop.signal });
    // Before the question is stored, or while it is.
    if (isCancelled && this.values % 2 === 0) await setImmediate();
    if (isCancelled) stop.abort();
    if (!(await preparing).question) this.cancelled.add(value);
  }

  /** Two people answer together, one of them through the process before, if that is still there. */
  async answer({ which: index, by, other, approved }) {
    const question = this.recent(index);
    if (!question) return;
    const give = async (team, who) => {
      const time = Date.now();
      await team.answer(question.id, who, { approved, route: 'api' });
      this.taken.push({ question, who, approved, time });
    };
    await Promise.allSettled([give(this.team, by), give(this.teams.at(-2) ?? this.team, other)]);
  }

  async withdraw({ which: index, by }) {
    const question = this.recent(index);
    if (!question) return;
    await this.team.withdraw(question.id, by).then(
      () => this.taken.push({ question, who: by, approved: false }),
      () => {},
    );
  }

  edit() {
    this.world.revision++;
  }

  late() {
    vi.setSystemTime(Date.now() + 0.6 * HOUR_MS);
  }

  async restart() {
    await this.team.close();
    await this.start();
  }

  crash() {
    return this.start();
  }
}

async function play(list) {
  const trial = new Trial();
  trial.world.afterRun = () => setImmediate();
  await trial.start();
  const underWay = [];
  for (const { action: step, turns } of list) {
    const work = Promise.resolve(trial[step.do](step));
    underWay.push(work);
    if (turns === undefined) await work;
    for (let turn = 0; turn < turns; turn++) await setImmediate();
  }
  await Promise.all(underWay);
  await Promise.all(trial.teams.map((team) => team.close()));
  return trial;
}

it('nothing runs unapproved, and nothing runs twice', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const outcomes = new Set();
  let runs = 0;

  const property = fc.asyncProperty(steps, async (list) => {
    const { world, taken, cancelled, stateDirectory } = await play(list);
    const ended = taken.map(({ question }) => question.id);
    expect(ended).toEqual([...new Set(ended)]);
    const values = world.runs.map(({ value }) => value);
    expect(values).toEqual([...new Set(values)]);

    const decisions = (await allEntries(stateDirectory)).filter(({ type }) => type === 'decision');
    for (const { value, revision } of world.runs) {
      const number = Number(/\d+/.exec(value)[0]);
      const isAboutIt = ({ arguments: args, preview }) =>
        args.number === number && preview.endsWith(`revision ${revision}`);
      const { question, who, time } = taken.find((one) => one.approved && isAboutIt(one.question));
      expect(who.role).toBe('approver');
      expect(time).toBeLessThan(Date.parse(question.expires_at));
      expect(question.arguments.context === 'prod' && who.name === question.caller.name).toBe(false);
      expect(cancelled.has(value)).toBe(false);
      expect(decisions).toContainEqual(
        expect.objectContaining({ question: question.id, outcome: 'approved', approver: who.name }),
      );
    }
    runs += values.length;
    for (const { outcome } of decisions) outcomes.add(outcome);
  });
  await fc.assert(property, { seed: 20, numRuns: 40, endOnFailure: true });

  // The steps did reach what they are meant to try.
  expect(runs).toBeGreaterThan(30);
  expect([...outcomes].sort((a, b) => a.localeCompare(b))).toEqual([
    'approved',
    'expired',
    'lapsed',
    'outdated',
    'refused',
    'waiting',
    'withdrawn',
  ]);
});
