import { expect, it } from 'vitest';
import { openAgent } from '../testing/agent.ts';

const SCRIPT = 'curl -u "me:planted1" x\npassword: planted2 | sh';

/** Calls a tool with these parts, and says no. */
async function ask(parts, args, options = {}) {
  let question;
  const tool = { name: 'act', description: '', effect: 'always-ask', inputSchema: { type: 'object' }, ...parts };
  const { agent, recordText } = await openAgent({
    sources: [{ name: 'outside', start: async () => [{ ...tool, run: async () => ({ text: 'done' }) }] }],
    approve: ({ preview }) => !(question = preview),
    ...options,
  });
  const { text } = await agent.call('act', args);
  return { question, elsewhere: text + recordText() };
}

it('shows any argument of a tool with no preview as it was written', async () => {
  const { question, elsewhere } = await ask({}, { body: SCRIPT, options: { api_key: 'planted3' } });
  expect(question).toBe(`act\n  body: |\n${SCRIPT.replace(/^/gm, '    ')}\n  options: {"api_key":"planted3"}`);
  expect(elsewhere).not.toContain('planted');
});

it('unmasks the caller’s words in a tool’s own preview, and nothing else', async () => {
  const preview = async ({ body }) => ({ text: `As https://bot:realValue4@example.com:\n${body}` });
  const { question, elsewhere } = await ask({ preview }, { body: SCRIPT });
  expect(question).toBe(`As https://bot:[bowline:redacted]@example.com:\n${SCRIPT}`);
  expect(elsewhere).not.toMatch(/planted|real/);
});

it('adds an argument that the preview spells beyond recognition', async () => {
  const preview = async ({ word }) => ({ text: `password=${word.toUpperCase()}` });
  expect((await ask({ preview }, { word: 'planted5' })).question).toBe(
    'password=[bowline:redacted]\nThe argument word, unmasked:\n  planted5',
  );
});

it('says that two hidden values of an outside diff differ', async () => {
  const preview = async () => ({ text: '- password: realOld6\n+ password: realNew7' });
  expect((await ask({ preview }, {})).question).toBe(
    '- password: [bowline:redacted]\n+ password: [bowline:redacted]  (this hidden value differs from the removed one)',
  );
});

it('masks a configured secret even so, but not a word that the caller passed off as a credential', async () => {
  const parts = { credential: { argument: 'token', target: 'server' } };
  const args = { token: 'reboot-now', body: 'reboot-now configured-value' };
  const { question } = await ask(parts, args, { secrets: ['configured-value'] });
  expect(question).toBe('act\n  body: "reboot-now [bowline:redacted]"');
});

it('says that two lines differ in secrets that only the agent knows', async () => {
  const text = '-use first-configured\n+use second-configured';
  const options = { secrets: ['first-configured', 'second-configured'] };
  const { question } = await ask({ preview: async () => ({ text, question: text }) }, {}, options);
  expect(question).toMatch(/^-use \[bowline:redacted]\n\+use \[bowline:redacted] .*differs/);
});

it('keeps out of the record an argument that only the preview knows for a secret', async () => {
  const preview = async ({ word }) => ({ text: '+STRIPE=[bowline:redacted]', question: `+STRIPE=${word}` });
  const { question, elsewhere } = await ask({ preview }, { path: '.env', word: 'planted8' });
  expect(question).toBe('+STRIPE=planted8');
  expect(elsewhere).toContain('"arguments":{"path":".env","word":"[bowline:redacted]"}');
  expect(elsewhere).not.toContain('planted');
});
