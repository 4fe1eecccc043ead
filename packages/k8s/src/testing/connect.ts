import { connectInProcess, type TestClient } from '@bowline/kit/testing';
import { lab } from '@bowline/lab/testing';
import { afterAll } from 'vitest';
import { server } from '../server.ts';

const clients = new Set<TestClient>();
afterAll(() => Promise.all([...clients].map((client) => client.close())));

/** A client on a server in this process, as the lab's admin unless `section` says otherwise. It closes when the test file ends. */
export async function connectK8s(
  section: object = {},
  options: Parameters<typeof connectInProcess>[2] = {},
): Promise<TestClient> {
  const client = await connectInProcess(server, { kubeconfig: lab.kubeconfig, ...section }, options);
  clients.add(client);
  return { ...client, close: () => (clients.delete(client), client.close()) };
}
