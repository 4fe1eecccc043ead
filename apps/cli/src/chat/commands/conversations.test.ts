import { mkdirSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedModel } from '@bowline/lab/services/scripted-model';
import { afterAll, expect, it } from 'vitest';
import { User } from '../../testing/user.ts';

const [model, vendor] = await Promise.all([startScriptedModel(), startScriptedModel()]);
afterAll(() => Promise.all([model.stop(), vendor.stop()]));
const lastSent = () => model.requests.at(-1).body;
const AT_THE_PROMPT = /\n› ▮$/;
const ID = /\d{8}-\d{6}-[\da-f]{6}/;

function goTo(user, name) {
  user.cwd = join(user.home, name);
  mkdirSync(user.cwd, { recursive: true });
}

const ask = async (user, ...args) => JSON.parse((await user.run(['-p', '--json', ...args])).out).conversation;

it('-c takes the conversation that was last held in this folder', async () => {
  model.script({ text: 'Fine.' });
  const user = new User({ model: model.settings() });
  const travelling = await ask(user, 'Begun in the project.');
  const staying = await ask(user, 'Also in the project.');

  goTo(user, 'other');
  expect(await user.run(['-c'])).toMatchObject({
    status: 2,
    err: expect.stringMatching(/other\. .*\/resume.*--resume/),
  });
  await ask(user, '--resume', travelling, 'Carried on elsewhere.');
  expect(await ask(user, '-c', 'Still elsewhere.')).toBe(travelling);

  renameSync(join(user.home, 'project'), join(user.home, 'moved'));
  symlinkSync('moved', join(user.home, 'project'));
  goTo(user, 'project');
  const { err } = await user.run(['-c', '-p', 'Back again.']);
  expect(err).toContain(`${staying}: Also in the project.`);
  expect(lastSent()).toMatch(/Also in the project.*Back again/);
});

it('compacts, clears, and goes back through the picker', async () => {
  const user = new User({ model: model.settings() });
  model.script({ text: 'Fine.' });
  const here = await ask(user, 'Why is web slow?');
  goTo(user, 'other');
  await ask(user, 'Why is db full?');
  goTo(user, 'project');

  const chat = user.terminal();
  model.script({ text: `${'A long answer. '.repeat(100)}The end.` }, { text: 'NOTES' });
  const [first] = ID.exec(await chat.until('/help lists'));
  await chat.shows(AT_THE_PROMPT);
  chat.type('Look at api.\r');
  await chat.shows(/of an assumed 32k.*\n› ▮$/);
  chat.type("/compact what's broken\r");
  await chat.until('Compacted from about ');
  expect(lastSent()).toContain("keep this: what's broken");
  await chat.shows(AT_THE_PROMPT);
  chat.type('/clear\r');
  await chat.until(`To go back: /resume ${first}`);
  await chat.shows(AT_THE_PROMPT);

  chat.type('/resume\r');
  expect(await chat.shows(/Filter: ▮$/)).toMatch(/Z +Look at api\..*Z +Why is web slow\?.*Why is db full\?/s);
  chat.type('\x1b[B\r');
  await chat.until(`Carrying on conversation ${here}.`);
  await chat.until('› Why is web slow?');
  await chat.shows(AT_THE_PROMPT);
  model.script({ text: 'As before.' });
  chat.type('And now?\r');
  await chat.until('As before.');
  expect(lastSent()).toMatch(/Why is web slow.*And now/);
  expect(lastSent()).not.toMatch(/NOTES|Look at api/);
});

it('changes the model by flag and by command, and each server sees only its own key', async () => {
  const settings = { ...model.settings(), api_key_env: 'MY_KEY' };
  const variables = { MY_KEY: 'key-of-mine', ANTHROPIC_API_KEY: 'key-of-vendor' };
  const user = new User({ model: settings }, { ...variables, ANTHROPIC_BASE_URL: vendor.settings().base_url });
  model.script({ text: 'From mine.' });
  vendor.script({ text: 'From the vendor.' });
  const lines = ['One.', '/model google/x', '/model anthropic/big', 'Two.', '/model scripted', 'Three.'];
  const { out, err } = await user.run(['--model', 'org/small'], lines.join('\n'));
  expect(out).toMatch(/From mine.*now anthropic\/big, at http:.*From the vendor.*compatible\/scripted.*From mine/s);
  expect(err).toContain('set GEMINI_API_KEY');
  expect(model.requests.map(({ body }) => JSON.parse(body).model)).toEqual(['org/small', 'scripted']);
  expect(vendor.requests[0].body).toMatch(/One\..*From mine.*Two\./);
  const keysSeenBy = ({ requests }) => new Set(JSON.stringify(requests.map((one) => one.headers)).match(/key-of-\w+/g));
  expect([keysSeenBy(model), keysSeenBy(vendor)]).toEqual([new Set(['key-of-mine']), new Set(['key-of-vendor'])]);
  expect((await user.run(['log', ID.exec(err)[0]])).out).toContain('assistant (anthropic/big)  From the vendor.');
});

it('takes key=value, and keeps a secret among them out of the state folder', async () => {
  const user = new User({});
  const items = 'items=[{"text": "a b", "status": "done"}]';
  expect(await user.run(['call', 'todo', items])).toMatchObject({ status: 0, out: '[x] a b\n' });
  const chat = user.terminal();
  await chat.shows(AT_THE_PROMPT);
  chat.type('/call todo password="correct horse"\r');
  await chat.until('unknown argument "password"');
  await chat.shows(AT_THE_PROMPT);
  chat.type('/call tod\t');
  await chat.shows(/› \/call todo▮$/);
  chat.type(' it\t');
  await chat.shows(/› \/call todo items=▮$/);
  chat.type(`${items.slice('items='.length)}\r`);
  await chat.until('[x] a b');
  await chat.shows(AT_THE_PROMPT);
  chat.type('/exit\r');
  await chat.status;
  expect(user.stateText()).toContain('/call todo items=');
  expect(user.stateText()).not.toMatch(/correct|horse/);
});
