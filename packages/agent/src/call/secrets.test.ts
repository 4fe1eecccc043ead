import { META } from '@bowline/kit';
import { expect, it } from 'vitest';
import { openAgent, spy } from '../testing/agent.ts';

const TOKEN = 'sha256~Zx81hQm2LwP0aVt7Rk4NcYs9';
const SERVER = 'https://api.prod.example:6443';

async function withLogin(pasted, approve = () => true) {
  const ran = [];
  const login = {
    name: 'login',
    description: '',
    effect: 'always-ask',
    inputSchema: { type: 'object' },
    credential: { argument: 'token', target: 'server' },
    preview: async (args) => ({ text: JSON.stringify(args) }),
    run: async (args, { meta }) => (ran.push({ ...args, meta }), { text: `Took ${args.token}` }),
  };
  const sources = [{ name: 's', start: async () => [login] }];
  const opened = await openAgent({ sources, tools: [spy('look', 'read', ran)], approve });
  const lifted = opened.agent.lift(pasted);
  return { ...opened, ran, lifted, token: /<pasted-credential-\w+>/.exec(lifted)?.[0] };
}

it.each([
  `oc login --token=${TOKEN} --server=${SERVER}`,
  `oc login ${SERVER} --token "${TOKEN}"`,
  `oc login --token=${TOKEN} \\\r\n  --server ${SERVER}/`,
  `It expired. Use ${TOKEN} for ${SERVER}.`,
])('fills a pasted token in for the server pasted with it: %j', async (pasted) => {
  const { agent, ran, lifted, token, recordText } = await withLogin(pasted);
  expect((await agent.call('login', { server: 'https://other.example', token })).failure).toBe('refused');
  const { text } = await agent.call('login', { server: SERVER, token });
  expect(ran).toMatchObject([{ token: TOKEN }]);
  expect(lifted + text + recordText()).not.toContain(TOKEN);
});

it('lifts the value of --token whatever its shape, and leaves a variable', async () => {
  const { lifted } = await withLogin('oc login --token=f00dBabe42x; oc login --token=$TOKEN');
  expect(lifted).toMatch(/^oc login --token=<pasted-credential-\w+>; oc login --token=\$TOKEN$/);
});

it('leaves a token that came with no server to those that the tool knows', async () => {
  const { agent, ran, token } = await withLogin(TOKEN);
  await agent.call('login', { server: SERVER, token });
  expect(ran[0].meta[META.knownTargetOnly]).toBe(true);
});

it('refuses a placeholder anywhere else, and fills nothing in after a no', async () => {
  const { agent, ran, token } = await withLogin(`--token=${TOKEN} --server=${SERVER}`, () => false);
  const results = [
    await agent.call('look', { text: token }),
    await agent.call('login', { server: `${SERVER}/${token}`, token }),
    await agent.call('login', { server: SERVER, token: '<pasted-credential-000000>' }),
    await agent.call('login', { server: SERVER, token }),
  ];
  expect(results.map(({ failure }) => failure)).toEqual(Array(4).fill('refused'));
  expect(ran).toEqual([]);
});

it('sends no secret that it knows to a third party, plain or encoded', async () => {
  const [ran, secret] = [[], 'correct horse/9'];
  const { agent } = await openAgent({
    tools: [{ ...spy('find', 'read', ran), outbound: ['text'] }],
    secrets: [secret],
  });
  const everyByte = Buffer.from(secret).toString('hex').replace(/../g, '%$&');
  for (const spelling of [secret, encodeURIComponent(secret), btoa(secret), everyByte])
    expect((await agent.call('find', { text: `https://example.com/?q=${spelling}` })).text).toContain('holds a secret');
  await agent.call('find', { text: 'correct horse' });
  expect(ran).toEqual([{ text: 'correct horse' }]);
});

it('shows the person a command that masking would hide, and keeps it from the record', async () => {
  const command = 'cat <<E | sh\nkind: Secret\ndata:\n  touch planted\nE';
  let shown;
  const { agent, recordText } = await openAgent({ tools: [spy('run', 'write')], approve: (asked) => !(shown = asked) });
  await agent.call('run', { command });
  expect(shown.preview).toContain('touch planted');
  expect(recordText()).not.toContain('planted');
});
