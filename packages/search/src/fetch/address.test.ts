import { expect, it } from 'vitest';
import { forbiddenKind } from './address.ts';

// The check is pure: nothing here is dialled.
const KINDS = {
  loopback: '127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1 ::ffff:7f00:1 ::127.0.0.1',
  private: '10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 100.64.0.1 fd00::1 64:ff9b::a00:1',
  'link-local': '169.254.1.1 fe80::1 fe80::1%eth0 ::ffff:169.254.1.1',
  reserved: '0.0.0.0 :: 224.0.0.1 255.255.255.255 198.18.0.1 192.0.0.8 fec0::1 2002:a00:1::1 2001::1 64:ff9b:1::1',
};

it.each(Object.entries(KINDS))('knows %s addresses', (kind, addresses) => {
  for (const address of addresses.split(' ')) expect(forbiddenKind('a.example', address, []), address).toBe(kind);
});

it.each(['172.32.0.1', '11.0.0.1', '2606:4700::1', '::ffff:11.0.0.1', '64:ff9b::b00:1'])('lets %s pass', (address) => {
  expect(forbiddenKind('a.example', address, [])).toBeUndefined();
});

it.each([
  ['10.20.0.0/16', 'a.example', '10.20.3.4', true],
  ['10.20.0.0/16', 'a.example', '::ffff:10.20.3.4', true],
  ['10.20.0.0/16', 'a.example', '10.21.3.4', false],
  ['fd00::/8', 'a.example', 'fd00::1', true],
  ['*.Corp.example', 'wiki.corp.example.', '10.0.0.1', true],
  ['*.corp.example', 'wiki.corp.example.other.example', '10.0.0.1', false],
  ['*', '10.0.0.1', '10.0.0.1', false],
])('with %s allowed, %s at %s passes: %s', (entry, host, address, passes) => {
  expect(forbiddenKind(host, address, [entry])).toBe(passes ? undefined : 'private');
});
