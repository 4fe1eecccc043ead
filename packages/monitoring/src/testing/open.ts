import type { Environment } from '@bowline/kit';
import { connectInProcess, type ClientOptions, type TestClient } from '@bowline/kit/testing';
import { onTestFinished } from 'vitest';
import { server } from '../server.ts';

/** A server with this section, and a client that lasts for one test. */
export async function open(section: object, options: ClientOptions & { env?: Environment } = {}): Promise<TestClient> {
  const client = await connectInProcess(server, section, options);
  onTestFinished(() => client.close());
  return client;
}
