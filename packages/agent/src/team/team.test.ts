import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { NotWaitingError, Records, searchRecords } from '../index.ts';
import { describeDecision, describeEnding } from '../record/wording.ts';
import { newFolder, openAgent, spy } from '../testing/agent.ts';
import { allEntries, CALLER, DEPUTY, LEAD, NO, openTestTeam, VIEWER, World, YES } from '../testing/team.ts';

const ofType = async (state, type) => (await allEntries(state)).filter((entry) => entry.type === type);

function freezeDate(time) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(time) });
  onTestFinished(() => vi.useRealTimers());
}

describe('a question that waits', () => {
  it('runs at a yes, and the record names both people, the route and the change', async () => {
    const { team, world, approve, stateDirectory } = await openTestTeam();
    const { question: id, text, failure } = await team.prepare(CALLER, 'set', { value: 'a' });
    expect({ failure, runs: world.runs }).toEqual({ failure: 'refused', runs: [] });
    expect(text).toMatch(new RegExp(`^Waiting: set has not run yet.*bowline_outcome {"question": "${id}"}`));

    expect(await approve(id)).toMatchObject({ state: 'done', result: { text: 'Set.', change: 'change-1' } });
    expect(world.runs).toEqual([{ value: 'a', revision: 1 }]);
    expect((await allEntries(stateDirectory)).slice(1)).toMatchObject([
      { type: 'call', caller: 'dev' },
      { type: 'decision', outcome: 'waiting', question: id },
      { type: 'result', question: id },
      { type: 'call', caller: 'dev', question: id },
      { type: 'decision', outcome: 'approved', approver: 'lead', route: 'api', preview: 'Set a at revision 1' },
      { type: 'result', change: 'change-1' },
    ]);
  });

  it('waits beside others, while reads go on', async () => {
    const { team, world, ask, approve } = await openTestTeam();
    const [first, second] = [await ask({ value: 'a' }), await ask({ value: 'b' })];
    expect((await team.prepare(CALLER, 'get', {})).failure).toBeUndefined();
    await approve(second);
    expect(world.runs.map(({ value }) => value)).toEqual(['b']);
    expect(team.question(first, LEAD).state).toBe('waiting');
  });

  it('is the same question when its call is repeated, also at the same moment', async () => {
    const { ask } = await openTestTeam();
    const ids = await Promise.all([ask({ value: 'a' }), ask({ value: 'a' }), ask({ value: 'a' }, DEPUTY)]);
    expect(ids[1]).toBe(ids[0]);
    expect(ids[2]).not.toBe(ids[0]);
  });

  it('takes only the first of two answers that come together', async () => {
    const { team, world, ask, outcome } = await openTestTeam();
    const id = await ask({ value: 'a' });
    const [first, second] = await Promise.allSettled([team.answer(id, LEAD, YES), team.answer(id, DEPUTY, YES)]);
    expect(first.status).toBe('fulfilled');
    expect(second.reason).toBeInstanceOf(NotWaitingError);
    expect(second.reason.message).toContain('answered yes by lead');
    await outcome(id);
    expect(world.runs).toHaveLength(1);
  });

  it('becomes a new question if its diff has changed, and the model follows it to the end', async () => {
    const { team, world, ask, approve, stateDirectory } = await openTestTeam();
    const id = await ask({ value: 'a' });
    const told = team.prepare(CALLER, 'bowline_outcome', { question: id });
    world.revision++;
    const { state, replaced_by: next } = await approve(id);
    expect({ state, runs: world.runs }).toEqual({ state: 'replaced', runs: [] });
    expect(team.question(next, LEAD)).toMatchObject({ state: 'waiting', replaces: id, preview: 'Set a at revision 2' });

    await approve(next, DEPUTY);
    expect((await told).text).toMatch(/asked anew.\nApproved by deputy.\nSet.$/);
    const answers = (await ofType(stateDirectory, 'decision')).filter(({ by }) => by === 'user');
    expect(answers).toMatchObject([
      { outcome: 'outdated', approver: 'lead' },
      { outcome: 'approved', approver: 'deputy' },
    ]);
  });

  it('tells its caller, and no other, of a no and its masked reason', async () => {
    const { team, ask } = await openTestTeam({ secrets: ['the-planted-secret'] });
    const id = await ask({ value: 'a' });
    expect((await team.prepare(CALLER, 'bowline_outcome', { question: id, wait_seconds: 0 })).text).toMatch(/^Waiting/);
    await team.answer(id, LEAD, { ...NO, reason: 'not with the-planted-secret' });
    expect(await team.prepare(CALLER, 'bowline_outcome', { question: id })).toMatchObject({
      text: 'Refused: lead said no, so set was not run. Their reason: not with [bowline:redacted]',
      failure: 'refused',
    });
    expect((await team.prepare(DEPUTY, 'bowline_outcome', { question: id })).text).toContain('is not yours');
  });

  it('gives its outcome unasked, even under a rule that asks about every tool', async () => {
    const { team, ask, approve } = await openTestTeam({ permissions: { ask: ['*'] } });
    const id = await ask({ value: 'a' });
    await approve(id);
    expect((await team.prepare(CALLER, 'bowline_outcome', { question: id })).text).toBe('Approved by lead.\nSet.');
  });

  it('expires by itself', async () => {
    const { team, ask, outcome, stateDirectory } = await openTestTeam({ questionMinutes: 0.001 });
    const id = await ask({ value: 'a' });
    expect((await outcome(id)).state).toBe('expired');
    await expect(team.answer(id, LEAD, YES)).rejects.toThrow('"expired"');
    expect((await ofType(stateDirectory, 'decision')).at(-1)).toMatchObject({ outcome: 'expired', by: 'nobody' });
  });

  it('is withdrawn by its caller or an approver, and by no other', async () => {
    const { team, ask, outcome } = await openTestTeam();
    const id = await ask({ value: 'a' });
    await expect(team.withdraw(id, { name: 'other', role: 'caller' })).rejects.toThrow('Only its caller');
    await expect(team.withdraw(id, { name: 'dev', role: 'viewer' })).rejects.toThrow('Only its caller');
    await team.withdraw(id, CALLER);
    expect((await outcome(id)).state).toBe('withdrawn');
  });

  it('is recorded as withdrawn by the person who did so', async () => {
    const { team, ask, outcome, stateDirectory } = await openTestTeam();
    const id = await ask({ value: 'a' });
    await team.withdraw(id, LEAD);
    await outcome(id);
    const { hits } = await searchRecords(new Records(stateDirectory), { person: 'lead' });
    expect(hits.map(({ decisions }) => describeDecision(decisions.at(-1)))).toEqual(['withdrawn by lead']);
  });

  it('is not left unanswered in the record of a client that repeated its call', async () => {
    const { team, ask, approve, stateDirectory } = await openTestTeam();
    const id = await ask({ value: 'a' });
    await team.seat(CALLER).agent.call('set', { value: 'a' });
    await approve(id);
    const { hits } = await searchRecords(new Records(stateDirectory));
    expect(hits.map(describeEnding).sort()).toEqual(['ok', `see the question ${id}`]);
  });

  it('keeps its conversation open after the client has left', async () => {
    const { team, approve, stateDirectory } = await openTestTeam();
    const { agent, leave } = team.seat(CALLER);
    const { question } = await agent.call('set', { value: 'a' });
    await leave();
    expect((await approve(question)).result.text).toBe('Set.');
    expect(await ofType(stateDirectory, 'start')).toHaveLength(1);
  });

  it('still waits if the answer cannot be stored, and is refused if it cannot be stored itself', async () => {
    const { team, world, ask, approve, stateDirectory } = await openTestTeam();
    const id = await ask({ value: 'a' });
    const folder = join(stateDirectory, 'questions');
    rmSync(folder, { recursive: true });
    writeFileSync(folder, '');
    await expect(team.answer(id, LEAD, YES)).rejects.toThrow('It still waits');
    await expect(ask({ value: 'b' })).rejects.toThrow('cannot be stored');
    expect(world.runs).toEqual([]);
    expect(team.questions(LEAD).map((question) => question.id)).toEqual([id]);
    rmSync(folder);
    expect((await approve(id)).state).toBe('done');
  });

  it('is refused past the limit of one caller', async () => {
    const { ask } = await openTestTeam();
    await Promise.all(Array.from({ length: 200 }, (_, value) => ask({ value })));
    await expect(ask({ value: 'more' })).rejects.toThrow('200 waiting questions');
    await expect(ask({ value: 'more' }, DEPUTY)).resolves.toBeTypeOf('string');
  });
});

describe('rights', () => {
  it('a viewer is offered only reads, whatever the mode and the rules', async () => {
    const ran = [];
    const { team } = await openTestTeam({
      tools: [spy('send', 'write', ran)],
      permissions: { mode: 'auto', allow: ['*'] },
    });
    const offered = await team.as(VIEWER, (agent) => agent.tools());
    expect(offered.filter(({ denied }) => !denied).map(({ name }) => name)).toEqual(['get']);
    expect((await team.prepare(VIEWER, 'send', {})).text).toContain('A viewer can only read');
    expect(ran).toEqual([]);
  });

  it.each([
    ['staging', CALLER, VIEWER, 'Only an approver'],
    ['staging', CALLER, CALLER, 'Only an approver'],
    ['prod-eu', LEAD, LEAD, 'second person'],
    ['prod-eu', { name: 'Lead', role: 'caller' }, LEAD, 'second person'],
    ['prod-eu', CALLER, { role: 'approver' }, 'must have a name'],
  ])('in %s, what %j asks is not approved by %j', async (context, caller, person, why) => {
    const { team, ask, approve } = await openTestTeam();
    const id = await ask({ value: 'a', context }, caller);
    await expect(team.answer(id, person, YES)).rejects.toThrow(why);
    expect((await approve(id, DEPUTY)).state).toBe('done');
  });

  it.each([
    ['the person in place', { approve: () => true }],
    ['the host', { leftToHost: { previewId: 'r1' } }],
  ])('%s is no second approver', async (_, options) => {
    const { team, world } = await openTestTeam();
    expect((await team.prepare(LEAD, 'set', { value: 'a', context: 'prod' }, options)).text).toMatch(/^Waiting/);
    expect((await team.prepare(LEAD, 'set', { value: 'b' }, options)).text).toBe('Set.');
    const unnamed = await team.prepare({ role: 'caller' }, 'set', { value: 'c', context: 'prod' }, options);
    expect(unnamed.text).toContain('its caller must have a name');
    expect(world.runs.map(({ value }) => value)).toEqual(['b']);
  });

  it('an agent alone refuses what needs a second approver, and what does not say where it acts', async () => {
    const tools = [spy('anywhere', 'always-ask'), spy('local', 'write')];
    const { agent } = await openAgent({
      sources: [new World().source()],
      tools,
      secondApprover: ['prod'],
      approve: () => true,
    });
    expect((await agent.call('set', { context: 'prod' })).text).toContain('team.second_approver');
    expect((await agent.call('anywhere')).text).toContain('team.second_approver');
    expect((await agent.call('local')).text).toBe('done');
  });

  it('a viewer leaves no question, even about a read that a rule asks about', async () => {
    const { team } = await openTestTeam({ permissions: { ask: ['get'] } });
    expect((await team.prepare(VIEWER, 'get', {})).text).toContain('A viewer cannot ask');
    expect(team.questions(LEAD)).toEqual([]);
  });

  it('only an approver sees the caller’s words unmasked', async () => {
    const { team, ask } = await openTestTeam();
    const id = await ask({ value: 'password=planted123' });
    expect(team.question(id, LEAD).preview).toContain('planted123');
    expect(JSON.stringify([team.questions(VIEWER), team.questions(CALLER)])).toMatch(/^(?!.*planted).*redacted/);
  });

  it('only its caller and the approvers see what a call gave', async () => {
    const { team, ask, approve } = await openTestTeam();
    const id = await ask({ value: 'a' });
    await approve(id);
    const seen = [LEAD, CALLER, VIEWER].map((person) => team.question(id, person).result);
    expect(seen.map(({ text }) => text)).toEqual(['Set.', 'Set.', expect.stringContaining('Only its caller')]);
    expect(seen[2].change).toBe('change-1');
  });

  it('under impersonation, only its caller and the approvers see a question', async () => {
    const { team, ask } = await openTestTeam({ impersonate: ({ name }) => ({ user: name, groups: [] }) });
    await ask({ value: 'a' });
    const seen = [VIEWER, { name: 'other', role: 'caller' }, CALLER, LEAD].map(
      (person) => team.questions(person).length,
    );
    expect(seen).toEqual([0, 0, 1, 1]);
  });
});

describe('a question in place', () => {
  it('expires as one that waits does', async () => {
    const { team } = await openTestTeam({ questionMinutes: 0.001 });
    const { text } = await team.prepare(LEAD, 'set', { value: 'a' }, { approve: () => new Promise(() => {}) });
    expect(text).toContain('Nobody answered in time');
    expect(team.questions(LEAD)).toMatchObject([{ state: 'expired' }]);
  });

  it('can be answered elsewhere, which takes it off the person’s screen', async () => {
    const { team, approve, stateDirectory } = await openTestTeam();
    let shown;
    const calling = team.prepare(
      LEAD,
      'set',
      { value: 'a' },
      { approve: (question) => new Promise(() => (shown = question)) },
    );
    await expect.poll(() => shown).toBeDefined();
    expect((await approve(team.questions(DEPUTY)[0].id, DEPUTY)).result.text).toBe('Set.');
    expect((await calling).text).toBe('Set.');
    expect(shown.signal.aborted).toBe(true);
    expect(await ofType(stateDirectory, 'decision')).toMatchObject([{ approver: 'deputy', route: 'api' }]);
  });

  it.each([
    [true, 'unknown'],
    [{ approved: true, approver: 'lead' }, 'lead'],
  ])('answered %j by a program is recorded as approved by %s, less the wait', async (answer, approver) => {
    const waitMs = 300;
    const { agent, record } = await openAgent({ tools: [spy('send', 'write')], approve: () => sleep(waitMs, answer) });
    const start = performance.now();
    await agent.call('send');
    const [decision, result] = record().slice(-2);
    expect(decision).toMatchObject({ outcome: 'approved', approver, route: 'program' });
    expect(result.ms).toBeLessThanOrEqual(performance.now() - start - waitMs + 5);
  });
});

describe('a restart', () => {
  it('keeps a question, and what became of those that were over', async () => {
    const before = await openTestTeam();
    const [waiting, done] = [await before.ask({ value: 'a' }), await before.ask({ value: 'b' })];
    await before.approve(done);
    await before.team.close();
    await expect(before.team.answer(waiting, LEAD, YES)).rejects.toThrow('stopping');

    const { team, world, approve } = await openTestTeam(before);
    await expect(team.answer(done, LEAD, YES)).rejects.toThrow('"done"');
    expect((await approve(waiting)).result.text).toBe('Set.');
    expect(world.runs.map(({ value }) => value)).toEqual(['b', 'a']);
  });

  it.each(['password=planted123', 'the-planted-secret'])(
    'lets a question about %s lapse, and never stores it',
    async (value) => {
      const before = await openTestTeam({ secrets: ['the-planted-secret'] });
      const id = await before.ask({ value });
      const folder = join(before.stateDirectory, 'questions');
      expect(
        readdirSync(folder)
          .map((name) => readFileSync(join(folder, name), 'utf8'))
          .join(),
      ).toMatch(/^(?!.*planted).*redacted/);
      await before.team.close();

      const { team, stateDirectory } = await openTestTeam(before);
      expect((await team.prepare(CALLER, 'bowline_outcome', { question: id })).text).toContain('it lapsed');
      await expect(team.answer(id, LEAD, YES)).rejects.toThrow('"lapsed"');
      expect(await ofType(stateDirectory, 'decision')).toContainEqual(expect.objectContaining({ outcome: 'lapsed' }));
    },
  );

  it.each([
    ['a rule denies it', { permissions: { deny: ['set'] } }, 'done'],
    ['its caller may no longer ask', { mayStillAsk: () => false }, 'done'],
    ['it needs a second approver', { secondApprover: ['staging'] }, 'replaced'],
  ])('does not run a question if by now %s', async (_, options, state) => {
    const before = await openTestTeam();
    const id = await before.ask({ value: 'a' }, LEAD);
    await before.team.close();
    const { world, approve } = await openTestTeam({ ...before, ...options });
    expect((await approve(id)).state).toBe(state);
    expect(world.runs).toEqual([]);
  });

  it('does not run even a read for a caller who has been removed, and says why', async () => {
    const permissions = { ask: ['get'] };
    const before = await openTestTeam({ permissions });
    const { question } = await before.team.prepare(CALLER, 'get', {});
    await before.team.close();
    const { approve } = await openTestTeam({ ...before, permissions, mayStillAsk: () => false });
    expect((await approve(question)).result.text).toMatch(/^Refused: get was not run. The config no longer/);
  });

  it('opens the questions of format 1, and passes over a damaged or a later one', async () => {
    freezeDate('2027-01-01T00:30:00Z');
    const stateDirectory = newFolder();
    const folder = join(stateDirectory, 'questions');
    mkdirSync(folder);
    cpSync(join(import.meta.dirname, '../questions/samples/format-1'), folder, { recursive: true });
    writeFileSync(join(folder, `${'d'.repeat(16)}.json`), '{"vers');
    writeFileSync(join(folder, `${'e'.repeat(16)}.json`), '{"version": 2}');

    const { team, world, approve, warnings } = await openTestTeam({ stateDirectory });
    expect(warnings).toEqual([expect.stringContaining('is damaged'), expect.stringContaining('later release')]);
    const [done, waiting] = team.questions(LEAD);
    expect(done).toMatchObject({ state: 'done', answer: { approver: 'lead' }, result: { change: 'change-1' } });
    await approve(waiting.id);
    expect(world.runs).toEqual([{ value: 'b', revision: 1 }]);
  });

  it('removes the questions that have been over for a week', async () => {
    const before = await openTestTeam();
    await before.approve(await before.ask({ value: 'a' }));
    await before.team.close();
    freezeDate(Date.now() + 8 * 24 * 3600_000);
    const { team, stateDirectory } = await openTestTeam(before);
    expect([team.questions(LEAD), readdirSync(join(stateDirectory, 'questions'))]).toEqual([[], []]);
  });
});

it('callers share a source, which is told whose each call is, and when a caller has gone', async () => {
  const world = new World();
  const forgotten = [];
  const sources = [{ ...world.source(), forgetCaller: (key) => forgotten.push(key) }];
  const { team } = await openTestTeam({ sources });
  const unnamed = { role: 'caller' };
  const seats = [CALLER, CALLER, LEAD, unnamed, unnamed].map((caller) => team.seat(caller));
  const results = await Promise.all(seats.map(({ agent }) => agent.call('get')));
  const keys = results.map(({ text }) => text);
  expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 3, 4]);
  expect(world.starts).toBe(1);
  await Promise.all(seats.map(({ leave }) => leave()));
  expect(forgotten).toEqual(keys.slice(3));
});

it('begins a new record for a caller who is never idle', async () => {
  const { team } = await openTestTeam();
  const conversation = () => team.as(CALLER, async ({ id }) => id);
  freezeDate('2025-01-01T00:00:00Z');
  const first = await conversation();
  vi.setSystemTime('2025-01-01T06:00:00Z');
  expect(await conversation()).toBe(first);
  expect(await conversation()).not.toBe(first);
});
