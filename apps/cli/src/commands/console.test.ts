import { connectHttp } from '@bowline/kit/testing';
import { eventually } from '@bowline/lab';
import { startStandIn } from '@bowline/lab/services/stand-in';
import { expect, it, onTestFinished } from 'vitest';
import { sharedBowline } from '../testing/shared-bowline.ts';
import { User } from '../testing/user.ts';

const TOKEN = 'the-token-of-the-host-program';
const team = { users: [{ name: 'host', token_env: 'TOKEN', role: 'caller' }] };

it.each([
  ['an address beyond loopback, with no team', {}, '0.0.0.0:0', 'only loopback'],
  ['an alerts’ token that is not set', { console: { alerts_token_env: 'UNSET' } }, '0', 'UNSET'],
  ['an alerts’ token that is a person’s', { team, console: { alerts_token_env: 'TOKEN' } }, '0', 'the same token'],
  ['a webhook that is no URL', { console: { notify: [{ url_env: 'TOKEN' }] } }, '0', 'must hold an http'],
  ['a public URL with a path', { console: { public_url: 'https://example.com/bowline' } }, '0', 'served at /'],
])('does not start with %s', async (_, config, address, message) => {
  const { status, err } = await new User(config, { TOKEN }).run(['console', '--http', address]);
  expect([status, err]).toEqual([2, expect.stringContaining(message)]);
  expect(err).not.toContain(TOKEN);
});

it.each([
  [{ alerts_token_env: 'TOKEN' }, 0, 'its variables are set'],
  [{ alerts_token_env: 'UNSET' }, 1, 'UNSET'],
  [{ notify: [{ url_env: 'TOKEN' }] }, 1, 'must hold an http'],
])('doctor checks the console’s %j', async (section, status, message) => {
  const result = await new User({ console: section }, { TOKEN }).run(['doctor']);
  expect(result).toMatchObject({ status, out: expect.stringContaining(message) });
});

it('tells a host’s model, and the channel, where its question is answered', async () => {
  const slack = await startStandIn();
  onTestFinished(slack.stop);
  slack.answer({ body: 'ok' });
  const settings = { public_url: 'https://bowline.example.com', notify: [{ url_env: 'HOOK' }] };
  const server = await sharedBowline({ team, console: settings }, { TOKEN, HOOK: slack.url }).start('console');
  onTestFinished(() => void server.child.kill('SIGKILL'));
  const client = await connectHttp(`${server.url}/mcp`, { token: TOKEN });
  onTestFinished(() => client.close());

  const [link] = /https:\/\/bowline\.example\.com\/questions\/\w+/.exec(await client.error('ext_send'));
  await eventually(() => expect(slack.requests[0]?.body).toContain(link));
});
