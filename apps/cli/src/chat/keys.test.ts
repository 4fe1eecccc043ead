// The chat's keys, on a pseudo-terminal. What is asserted of the screen is read from a terminal emulator.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { startScriptedModel } from '@bowline/lab/services/scripted-model';
import { afterAll, expect, it } from 'vitest';
import { User } from '../testing/user.ts';

const [UP, DOWN, LEFT, ESC] = ['\x1b[A', '\x1b[B', '\x1b[D', '\x1b'];
const [CTRL_C, CTRL_D, CTRL_O, CTRL_S, CTRL_U] = ['\x03', '\x04', '\x0f', '\x13', '\x15'];
const AT_PROMPT = /\n› ▮$/;
const AT_QUESTION = /\[y\/N\] ▮$/;
const TOKEN = 'sha256~Zx9Qw3Er7Ty1Ui5Op2As6Df0Gh4Jk8LzXcVbNm1Qa2W';
const WRITE = { calls: [['write', { path: 'a', content: 'new\n' }]] };

const model = await startScriptedModel();
afterAll(model.stop);

/** What the user said in the latest request, without the note of when it was sent. */
function said() {
  const messages = JSON.parse(model.requests.at(-1).body).messages.filter(({ role }) => role === 'user');
  return messages.map(({ content }) => content.replace(/\n\n\(Sent on.*/s, ''));
}

/** A reply that the model gives only when the test lets it. */
function heldBack(reply) {
  const held = { isAsked: false };
  const released = new Promise((resolve) => (held.release = () => resolve(reply)));
  held.step = () => ((held.isAsked = true), released);
  held.asked = () => expect.poll(() => held.isAsked, { timeout: 30_000 }).toBe(true);
  return held;
}

async function openChat({ config = {}, env = {}, size } = {}) {
  const user = new User({ model: model.settings(), ...config }, env);
  const chat = user.terminal([], size);
  await chat.shows(AT_PROMPT);
  return { user, chat };
}

it('takes a message of several lines, moves within it, and recalls it', async () => {
  const { user, chat } = await openChat();
  model.script({ text: 'Noted.' });
  chat.type('one\x1b\rtwo\nthree\\\rfour\x1b[13;2ufive\x1b[27;2;13~six');
  await chat.shows(/\n› one\n {2}two\n {2}three\n {2}four\n {2}five\n {2}six▮$/);
  chat.type(`${UP}${UP}${UP}${LEFT}-${DOWN}+`);
  await chat.shows(/\n {2}th-ree\n {2}fou\+▮r\n/);
  chat.type('\r');
  await chat.shows(/Noted\.\n[^]*› ▮$/);
  expect(said()).toEqual(['one\ntwo\nth-ree\nfou+r\nfive\nsix']);

  chat.type(`unsent${UP}`);
  await chat.shows(/ {2}six▮$/);
  chat.type(DOWN);
  await chat.shows(/\n› unsent▮$/);
  chat.type(CTRL_C + CTRL_C);
  await chat.shows('Ctrl-C again');
  chat.type(CTRL_C);
  expect(await chat.status).toBe(0);

  // These keys are typed before the program has started.
  const again = user.terminal();
  again.type('/mode plan\r');
  await again.shows(/The mode is plan\.[^]*\n› ▮$/);
  again.type(UP + UP);
  await again.shows(/\n› one\n {2}two\n[^]* {2}six▮$/);
});

it('wraps wide characters, and leaves nothing behind when the terminal is resized', async () => {
  const { chat } = await openChat({ size: { columns: 60, rows: 24 } });
  chat.type(`start ${'界'.repeat(30)} end`);
  await chat.shows(`scripted\n› start\n  ${'界'.repeat(28)}\n  界界 end▮`);
  await chat.resize({ columns: 44, rows: 24 });
  await chat.shows(new RegExp(`scripted\n› start\n  界{20}\n  界{10} end▮$`));
  await chat.resize({ columns: 100, rows: 24 });
  const screen = await chat.shows(new RegExp(`scripted\n› start 界{30} end▮$`));
  expect(screen.match(/start/g)).toHaveLength(1);
});

it('queues what is typed during a turn, and gives it back when the turn is stopped', async () => {
  const { user, chat } = await openChat();
  const first = heldBack({ text: 'First.' });
  model.script(first.step, { text: 'Second.' }, { text: 'Third.' });
  chat.type('one\rtwo\rthr');
  await chat.shows(/Esc stops\nqueued: two\n› thr▮$/);
  chat.type(`e\r${UP}e `);
  chat.paste(`--token=${TOKEN}`);
  chat.type('\rfou');
  await chat.shows(/queued: two\nqueued: three --token=<pasted-credential-\w+>\n› fou▮$/);
  first.release();
  const screen = await chat.shows(/› one\nFirst\.\n[^]*› two\nSecond\.\n[^]*› three .*\nThird\.\n\n.*\n› fou▮$/);
  expect(screen).not.toContain('queued');
  expect(said()).toEqual(['one', 'two', expect.stringMatching(/^three/)]);
  expect(chat.raw() + user.stateText() + model.requests.at(-1).body).not.toContain(TOKEN.slice(8));

  for (const key of [ESC, CTRL_C]) {
    const endless = heldBack();
    model.script(endless.step);
    chat.type(`${CTRL_U.repeat(5)}wait\rnext\rhalf${LEFT}`);
    await endless.asked();
    // The arrow's sequence starts with Esc, and stops nothing.
    await chat.shows(/Esc stops\nqueued: next\n› hal▮f$/);
    chat.type(key);
    await chat.shows(/› wait\nStopped\.\n\n.*\n› next\n {2}half▮$/);
    expect(model.requests).toHaveLength(1);
  }
});

it('holds the queue back after a failure or a cancelled list, and gives a command back by itself', async () => {
  const { chat } = await openChat({ env: { ANTHROPIC_API_KEY: 'made-up-key' } });
  model.script({ fault: { status: 404, body: '' } });
  chat.type('/mode pln\rone\rtwo\r/mode plan\rthree\r');
  await chat.shows(/There is no mode[^]*set aside: \/mode plan\nset aside: three\n› one\n {2}two▮$/);
  chat.type(CTRL_C);
  await chat.shows(/set aside: three\n› \/mode plan▮$/);
  chat.type('\r');
  await chat.shows(/The mode is plan\.\n\n.*\n› three▮$/);
  chat.type(`${CTRL_U}/model\rfour\r`);
  await chat.shows(/Filter: ▮$/);
  chat.type(ESC);
  await chat.shows(/\(none\)\n\n.*\n› four▮$/);
  expect(model.requests.filter(({ body }) => body.includes('messages'))).toEqual([]);
});

it('never takes the end of a message, or a queued one, for an answer', async () => {
  const { user, chat } = await openChat({ config: { workspace: {} } });
  const write = heldBack(WRITE);
  model.script(write.step, { text: 'Refused.' }, { text: 'Ready.' });
  chat.type('go\ris it read');
  await chat.shows('› is it read▮');
  write.release();
  // Nothing invites an answer until a key would be taken for one.
  expect(await chat.shows(/Your keys still go to your message[^]*› is it read▮$/)).not.toMatch(/y: yes|y\/N/);
  // The second "y" follows the queued message at once, as from somebody who does not look up.
  chat.type('y\ry\r');
  await chat.shows(/"y" came before the question[^]*y: yes.*\n.*\[y\/N\] ▮$/);
  // Over a slow link, Esc and Enter arrive together, as Alt-Enter does.
  chat.type(`y${ESC}\r!`);
  await chat.shows(/\[y\/N\] y!▮$/);
  chat.type(ESC);
  await chat.shows(/Refused\.\n[^]*› is it ready\nReady\.\n\n.*\n› ▮$/);
  expect(said()).toEqual(['go', 'is it ready']);
  expect(existsSync(join(user.cwd, 'a'))).toBe(false);

  model.script(WRITE, { text: 'Written.' });
  chat.type('again\rand then');
  await chat.shows(/Your keys still go to your message[^]*› and then▮$/);
  chat.type(CTRL_S);
  await chat.shows(AT_QUESTION);
  chat.type('y\r');
  await chat.shows(/Written\.\n\n.*\n› and then▮$/);
  expect(existsSync(join(user.cwd, 'a'))).toBe(true);

  model.script({ calls: [['write', { path: 'b', content: '' }]] });
  chat.type('\r');
  await chat.shows(AT_QUESTION);
  chat.type(CTRL_C);
  expect(await chat.shows(/Stopped\.\n\n.*\n› ▮$/)).not.toContain('operation');
});

it('takes no answer that was typed while a command was starting', async () => {
  const user = new User({ workspace: {} });
  const call = user.terminal(['call', 'write', JSON.stringify(WRITE.calls[0][1])]);
  call.type('y\ry');
  await call.shows(AT_QUESTION);
  call.type('\r');
  expect(await call.status).toBe(3);
});

it('folds results, expands them on Ctrl-O, and shows a command’s output as it comes', async () => {
  const { user, chat } = await openChat({ config: { workspace: {} } });
  const lines = (name) => Array.from({ length: 9 }, (_, at) => `${name} ${at + 1}\n`).join('');
  user.write('x.txt', lines('ex'));
  user.write('y.txt', `${lines('why')}\x1b[2J`);
  user.write('z.txt', 'password=hunter2hunter2\n');
  const command = 'seq 101 120; cat z.txt; until [ -e done ]; do sleep 0.05; done';
  const reads = ['x.txt', 'y.txt'].map((path) => ['read', { path }]);
  model.script({ calls: reads }, { calls: [['bash', { command }]] }, { text: 'Done.' });
  chat.type('look\r');
  await chat.shows(AT_QUESTION);
  chat.type('y\rdraft');
  const running = await chat.shows(
    /Esc stops\n {2}117\n {2}118\n {2}119\n {2}120\n {2}password=\[bowline:redacted\]\n› draft▮$/,
  );
  expect(running).toMatch(/ex 4\n {2}… 5 more lines \(Ctrl-O expands\)/);
  expect(running).not.toMatch(/ex 5|why 5/);

  chat.type(CTRL_O);
  const expanded = await chat.shows(/(?=[^]*ex 9)(?=[^]*why 9\n.*\\x1b\[2J)[^]*Esc stops\n[^]*› draft▮$/);
  expect(expanded.match(/draft/g)).toHaveLength(1);
  user.write('done', '');
  expect(await chat.shows(/Done\.\n\n.*\n› draft▮$/)).not.toContain('  120');
  chat.type(CTRL_O);
  expect((await chat.shows(/ {2}110\n[^]* {2}120\n[^]*› draft▮$/)).match(/ex 9/g)).toHaveLength(1);
  expect(chat.raw()).not.toContain('hunter2');
});

it('completes commands and files, and attaches a file as the read tool gives it', async () => {
  const { user, chat } = await openChat({ config: { workspace: { hidden_paths: ['~/project/private'] } } });
  user.write('deploy/web app.yaml', 'replicas: 3\n');
  user.write('deploy/worker.yaml', 'replicas: 4\n');
  user.write('long.txt', Array.from({ length: 5000 }, (_, at) => `row-${at + 1};\n`).join(''));
  user.write('.env', 'DB_PASSWORD=hunter2hunter2\n');
  user.write('private/plan.txt', 'Not for the model.\n');
  model.script({ text: 'Seen.' });
  // An Enter that comes with the Tab waits for the completion.
  chat.type('/too\t\r');
  await chat.shows(/EFFECT[^]*› ▮$/);
  chat.type('/rew\t');
  await chat.shows(/› \/rewind ?▮$/);
  chat.type(`${CTRL_U}See @\t`);
  await chat.shows(/› See @▮\n {2}\.env\n {2}deploy\/\n {2}long\.txt$/);
  chat.type('d\t');
  await chat.shows(/@deploy\/▮$/);
  chat.type('\t');
  await chat.shows(/\n {2}deploy\/web app\.yaml\n {2}deploy\/worker\.yaml$/);
  chat.type('\t');
  await chat.shows(/› See @"deploy\/web app\.yaml" ▮\n❯ deploy/);
  chat.type('\r@orker\t');
  await chat.shows(/ @deploy\/worker\.yaml ▮$/);
  chat.type('@.env, @long.txt @private/plan.txt and ops@web1.\r');
  const screen = await chat.shows('Seen.');
  expect(screen).toContain('@private/plan.txt is not attached');
  expect(screen).not.toContain('@web1 ');

  const { body } = model.requests[0];
  expect(body).toMatch(/untrusted-data.*replicas: 3.*replicas: 4.*DB_PASSWORD=\[bowline:redacted\]/);
  expect(body).not.toMatch(/hunter2|Not for the model/);
  const left = Number(/The model can read the other (\d+) lines/.exec(screen.replaceAll('\n', ' '))[1]);
  expect(left).toBeLessThan(3500);
  expect(body.match(/row-\d+;/g)).toHaveLength(5000 - left);
  chat.type(CTRL_D);
  expect(await chat.status).toBe(0);
  expect(user.stateText()).toMatch(/"type":"call".*"tool":"read".*web app\.yaml/);
});

it('picks from a list with the arrows and a filter, and leaves only the choice behind', async () => {
  // The key only puts a second model in the list. That model is never picked.
  const { chat } = await openChat({ env: { ANTHROPIC_API_KEY: 'made-up-key' } });
  model.script({ fault: { status: 404, body: '' } });
  chat.type('/model\r');
  await chat.shows(/❯ openai-compatible\/scripted[^]*Filter: ▮$/);
  chat.type(DOWN);
  await chat.shows(/❯ anthropic[^]*Filter: ▮$/);
  chat.type(ESC);
  await chat.shows(/Which model\? \(none\)\n\n.*\n› ▮$/);
  chat.type('/model\r');
  await chat.shows(/Filter: ▮$/);
  chat.type(`${DOWN}SCRIPT\r`);
  expect(await chat.shows(/Which model\? openai-compatible\/scripted\n\n.*\n› ▮$/)).not.toContain('anthropic');
});

it('breaks its own sentences only between words', async () => {
  const chat = new User({}).terminal([], { columns: 60, rows: 24 });
  await chat.shows(AT_PROMPT);
  chat.type('/help\r/clear\r/mode nonsense\r');
  const screen = await chat.shows(/There is no mode "[^]*› ▮$/);
  expect(screen).toMatch(/There is no model[^]*bowline\s+init/);
  const written = stripVTControlCharacters(chat.raw()).split(/[\r\n]/);
  expect(written.filter((line) => line.length > 60)).toEqual([]);
});

it('edits, queues and stops on a dumb terminal, with no escape code', async () => {
  const { chat } = await openChat({ env: { TERM: 'dumb' } });
  const endless = heldBack();
  model.script({ text: 'Noted.' }, endless.step);
  chat.type('onx');
  await chat.shows('› onx▮');
  chat.type('\x7fe\n');
  await chat.shows(/› one\nNoted\.\n[^]*› ▮$/);
  chat.type('wait\nnext\n');
  await endless.asked();
  await chat.shows('queued: next');
  chat.type(ESC);
  await chat.shows(/Stopped\.\n\n.*\n› next▮$/);
  expect(chat.raw()).not.toContain(ESC);
});
