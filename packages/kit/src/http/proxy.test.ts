import { expect, it } from 'vitest';
import { proxyFor } from './proxy.ts';

it.each([
  ['https://api.example.com', '', true],
  ['http://api.example.com', '', false],
  ['https://127.0.0.1:6443', '', false],
  ['https://[::1]', '', false],
  ['https://api.example.com', '*', false],
  ['https://api.example.com', 'a.org, Example.com', false],
  ['https://example.com', '.example.com', true],
  ['https://notexample.com', 'example.com', true],
  ['https://example.com', 'example.com:443', false],
  ['https://example.com:6443', 'example.com:443', true],
  ['https://192.0.2.7:6443', '192.0.2.0/24', false],
  ['https://198.51.100.7', '192.0.2.0/24,192.0.2.0/99', true],
  ['https://[2001:db8::1]', '2001:db8::/32', false],
])('%s with NO_PROXY=%s is proxied: %s', (url, NO_PROXY, proxied) => {
  expect(proxyFor(new URL(url), { https_proxy: 'proxy:3128', NO_PROXY })).toBe(
    proxied ? 'http://proxy:3128' : undefined,
  );
});
