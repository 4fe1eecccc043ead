import { startForwardProxy } from '@bowline/lab/services/forward-proxy';
import { selfSignedCertificate, startStandIn } from '@bowline/lab/services/stand-in';
import { connectStdio } from '@bowline/kit/testing';
import { programPath } from '@bowline/lab/testing';
import { afterAll, beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { download } from './download.ts';

const [site, proxy] = [await startStandIn(), await startForwardProxy()];
afterAll(() => Promise.all([site.stop(), proxy.stop()]));
beforeEach(() => site.answer({ body: 'here' }));
const { port } = new URL(site.url);
const wiki = `http://wiki.lab.test:${port}/`;

/** Every name leads to this test's own server. */
function get(url, route = {}) {
  const usual = {
    env: {},
    timeoutSeconds: 20,
    allowPrivate: [],
    trustProxy: false,
    resolve: async () => ['127.0.0.1'],
  };
  return download(url, { ...usual, ...route }, new AbortController().signal).then(({ reply }) => String(reply.body));
}

it.each(['127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]', 'wiki.lab.test'])(
  'refuses %s unasked',
  async (host) => {
    await expect(get(`http://${host}:${port}/`)).rejects.toThrow(/^Refused: .* a loopback address.*allow_private/);
    expect(site.requests).toEqual([]);
  },
);

it('dials the address that it checked, under the name that it was given', async () => {
  const resolve = vi.fn(async () => ['127.0.0.1']);
  expect(await get(`${wiki}a?b#c`, { allowPrivate: ['127.0.0.1'], resolve })).toBe('here');
  expect(resolve).toHaveBeenCalledOnce();
  expect(site.requests[0].headers.host).toBe(`wiki.lab.test:${port}`);
  expect(site.requests[0].url.href).toBe(`${site.url}/a?b`);
});

it('checks each redirect', async () => {
  const to = (location) => ({ status: 302, headers: { location } });
  const route = { allowPrivate: ['wiki.lab.test'] };
  site.answer(to('/moved'), { body: 'there' });
  expect(await get(wiki, route)).toBe('there');
  site.answer(to(site.url));
  await expect(get(wiki, route)).rejects.toThrow(/Refused: 127.0.0.1 is a loopback.*redirected there/);
  expect(site.requests).toHaveLength(1);
  site.answer(to(`ftp://wiki.lab.test:${port}/`));
  await expect(get(wiki, route)).rejects.toThrow('start with https://');
  site.answer(to('/again'));
  await expect(get(wiki, route)).rejects.toThrow('more than 8 times');
});

it('refuses a URL with no scheme, or with a login', async () => {
  await expect(get('wiki.lab.test/page')).rejects.toThrow('whole URLs');
  await expect(get(wiki.replace('//', '//me:pw@'))).rejects.toThrow('sends no login');
});

it('stops at its size limit and at its deadline', async () => {
  const route = { allowPrivate: ['127.0.0.1'] };
  site.answer({ body: Buffer.alloc(9e6) });
  await expect(get(site.url, route)).rejects.toThrow('limit of 8 MB');
  site.answer(() => new Promise(() => {}));
  await expect(get(site.url, { ...route, timeoutSeconds: 0.1 })).rejects.toThrow('gave no answer within 0.1 s');
});

it('asks a proxy for the checked address, or for the name if it is trusted', async () => {
  const env = { HTTP_PROXY: proxy.url };
  const resolve = () => Promise.reject(new Error('no DNS'));
  await expect(get(wiki, { env })).rejects.toThrow('Refused');
  await expect(get(site.url, { env, trustProxy: true })).rejects.toThrow('Refused');
  await expect(get(wiki, { env, resolve })).rejects.toThrow(/Cannot resolve wiki.lab.test: no DNS.*trust_proxy/);
  expect(await get(wiki, { env, allowPrivate: ['127.0.0.1'] })).toBe('here');
  expect(await get(wiki, { env, resolve, trustProxy: true })).toBe('here');
  expect(proxy.targets).toEqual([`127.0.0.1:${port}`, `wiki.lab.test:${port}`]);
});

it('checks a certificate against the name, not the address that it dials', async () => {
  const { caFile, ...tls } = await selfSignedCertificate(process.env.HOME);
  const secure = await startStandIn(tls);
  secure.answer({ body: 'sealed' });
  const at = (host) => ({ url: secure.url.replace('127.0.0.1', host) });
  await expect(get(secure.url, { allowPrivate: ['127.0.0.1'] })).rejects.toThrow(/self.signed/);

  // Node reads further CAs only as it starts.
  const search = { url: site.url, fetch: { allow_private: ['localhost'], trust_proxy: true } };
  const env = { NODE_EXTRA_CA_CERTS: caFile, HTTPS_PROXY: proxy.url, BOWLINE_CONFIG_JSON: JSON.stringify({ search }) };
  const client = await connectStdio(programPath('search'), [], { env });
  onTestFinished(() => client.close().then(secure.stop));
  expect(await client.text('web_fetch', at('localhost'))).toContain('sealed');
  expect(await client.text('web_fetch', at('wiki.lab.test'))).toContain('sealed');
  expect(await client.error('web_fetch', at('other.test'))).toContain("does not match certificate's altnames");
});
