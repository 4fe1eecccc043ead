import { RefusedError } from '@bowline/kit';
import { expect, it } from 'vitest';
import { UnreadKinds } from './unread-kinds.ts';

it('gives the cluster’s own error if nothing could be read, though the scope refused a read first', async () => {
  const unread = new UnreadKinds(new AbortController().signal);
  await unread.attempt('events of nodes', () => Promise.reject(new RefusedError('Outside the scope.')));
  expect(() => unread.requireAnyRead()).toThrow('Outside the scope.');
  await unread.attempt('deployments', () => Promise.reject(new Error('Forbidden.')));
  await unread.attempt('services', () => Promise.reject(new Error('Later.')));
  expect(() => unread.requireAnyRead()).toThrow('Forbidden.');
});
