import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { startStandIn } from '@bowline/lab/services/stand-in';
import { expect, it, onTestFinished } from 'vitest';
import { crash } from '../testing/stand-in-cluster.ts';
import { alert, newFolder, PEOPLE, resolved, soon, startTestConsole } from '../testing/test-console.ts';
import { Outbox } from './outbox.ts';

const SECRET_PATH = '/services/T0/B0/the-secret-part';
const posted = { events: expect.arrayContaining([expect.objectContaining({ kind: 'notice' })]) };

async function withSlack(replies = [{ body: 'ok' }], options = {}) {
  const slack = await startStandIn();
  onTestFinished(slack.stop);
  slack.answer(...replies);
  const notifyUrl = slack.url + SECRET_PATH;
  const served = await startTestConsole({ notifyUrl, ...options });
  served.cluster.findings = [crash('web')];
  return { ...served, slack, notifyUrl, texts: () => slack.requests.map(({ body }) => JSON.parse(body).text) };
}

it('posts the cause and a plain link, and keeps a log line’s markup as text', async () => {
  const { cluster, fire, expectIncident, slack } = await withSlack();
  cluster.findings = [crash('web', 'shop', { cause: '<!channel> `<https://evil.test|pay>` & *more*' })];
  await fire(alert());
  const { id } = await expectIncident(posted);
  expect(slack.requests.map(({ body }) => JSON.parse(body))).toEqual([
    {
      text: [
        '*critical* `ErrorsHigh in shop`',
        'Cause: `Deployment shop/web: &lt;!channel&gt; ˋ&lt;https://evil.test|pay&gt;ˋ &amp; *more*`',
        'Waiting for a yes: `Mend web`',
        `<https://bowline.test/incidents/${id}|Open the incident>`,
      ].join('\n'),
      parse: 'none',
      unfurl_links: false,
      unfurl_media: false,
    },
  ]);
});

it('posts nothing twice for a flap, a no or a restart, and says when no cause was found', async () => {
  const { cluster, fire, expectIncident, answer, stop, stateFolder, notifyUrl, texts } = await withSlack();
  await fire(alert());
  await expectIncident(posted);
  await fire(resolved());
  await expectIncident({ attempts: [{ state: 'withdrawn' }] });
  await fire(alert());
  await answer(false);
  await stop();
  const later = await startTestConsole({ cluster, stateFolder, notifyUrl });
  await later.fire(alert({ namespace: 'quiet' }));
  await later.expectIncident({ ...posted, title: 'ErrorsHigh in quiet' });
  expect(texts()).toEqual([expect.stringContaining('web crashes'), expect.stringContaining('No cause was found')]);
});

it('tries again after a 429 and a 500', async () => {
  const { fire, expectIncident, texts } = await withSlack([{ status: 429 }, { status: 500 }, { body: 'ok' }]);
  await fire(alert());
  expect(await expectIncident(posted)).not.toHaveProperty('notify_problem');
  expect(texts()).toHaveLength(3);
});

it.each([
  ['a refusal', [{ status: 404, body: 'no_service' }], 'answered 404 (no_service)', 1],
  ['a body that has the URL', [{ status: 500, body: `Cannot POST ${SECRET_PATH}` }], 'answered 500.', 3],
  ['a broken connection', [{ body: 'x', breaksOff: 'dies' }], 'cannot be reached', 3],
])('shows %s in the incident, and never the URL', async (_, replies, problem, tries) => {
  const { fire, expectIncident, texts, warnings } = await withSlack(replies);
  await fire(alert());
  const incident = await expectIncident(posted);
  expect([incident.notify_problem, texts().length]).toEqual([expect.stringContaining(problem), tries]);
  expect(JSON.stringify([incident, warnings])).not.toContain('secret-part');
});

it('does not send again what a crash interrupted, and says so', async () => {
  const crashed = newFolder();
  const { cluster, fire, expectIncident, slack, stateFolder, notifyUrl, texts } = await withSlack();
  slack.answer(() => {
    cpSync(stateFolder, crashed, { recursive: true, filter: (path) => !path.endsWith('.tmp') });
    return { body: 'ok' };
  });
  await fire(alert());
  await expectIncident(posted);
  const later = await startTestConsole({ cluster, stateFolder: crashed, notifyUrl });
  await later.expectIncident({ status: 'waiting', notify_problem: expect.stringContaining('may not have arrived') });
  expect(texts()).toHaveLength(1);
});

it('posts a host’s question, within the rate', async () => {
  const { team, texts, stop } = await withSlack(undefined, { limits: { noticesAMinute: 2 } });
  const ids = [];
  for (const name of ['a', 'b', 'c']) ids.push((await team.prepare(PEOPLE.dev, 'k8s_apply', { name })).question);
  await soon(() => texts().length === 2);
  await stop();
  expect(texts()).toEqual(
    ids.slice(0, 2).map((id) => expect.stringContaining(`https://bowline.test/questions/${id}|`)),
  );
});

it('opens version 1 of its file', async () => {
  const outbox = new Outbox(join(import.meta.dirname, '../samples/format-1/notifications.json'), (warning) =>
    expect.fail(warning),
  );
  await outbox.load();
  expect(outbox.all()).toMatchObject([{ target: 'HOOK', state: 'sent' }]);
});

it('posts that a fix did not help, with the cause as it now stands', async () => {
  const { cluster, fire, expectIncident, answer, texts } = await withSlack();
  cluster.afterFix = () => [crash('web', 'shop', { cause: 'web crashes later' })];
  await fire(alert());
  await expectIncident(posted);
  await answer(true);
  await soon(() => texts().length === 2);
  expect(texts()[1].split('\n').slice(1, -1)).toEqual([
    'Applied, and the problem remained: `Mend web`',
    'Cause: `Deployment shop/web: web crashes later`',
    'Waiting for a yes: `Undo: Mend web`',
  ]);
});

it('posts an alert that nothing explains, though its incident had been fixed', async () => {
  const { fire, expectIncident, answer, texts } = await withSlack();
  await fire(alert());
  await expectIncident(posted);
  await answer(true);
  await expectIncident({ status: 'fixed' });
  await fire(alert({ alertname: 'Slow', deployment: 'other' }));
  await soon(() => texts().length === 2);
  expect(texts()[1]).toContain('No cause was found in shop for Slow on Deployment shop/other.');
});

it('asks and posts anew when an alert returns long after, to an incident that another has kept open', async () => {
  const { fire, expectIncident, texts, team } = await withSlack(undefined, { limits: { reopenMs: 0 } });
  await fire(alert(), alert({ alertname: 'Lasting' }));
  const { questions } = await expectIncident(posted);
  await team.withdraw(questions[0], PEOPLE.lead);
  await fire(resolved());
  await fire(alert());
  await expectIncident({ attempts: [{ state: 'withdrawn' }, { state: 'waiting' }] });
  await soon(() => texts().length === 2);
  expect(texts()[1]).toContain('Waiting for a yes: `Mend web`');
});

it('does not post that a fix waits once it no longer does, and posts when it waits again', async () => {
  const { fire, expectIncident, slack, texts } = await withSlack();
  slack.answer(
    async () => {
      await fire(resolved());
      await expectIncident({ attempts: [{ state: 'withdrawn' }] });
      return { status: 500 };
    },
    { body: 'ok' },
  );
  await fire(alert());
  await expectIncident({ attempts: [{ state: 'withdrawn' }] });
  await fire(alert({ namespace: 'quiet' }));
  await soon(() => texts().length === 2);
  await fire(alert());
  await soon(() => texts().length === 3);
  expect(texts().map((text) => text.includes('Waiting for a yes'))).toEqual([true, false, true]);
});
