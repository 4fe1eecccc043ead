import { connectInProcess, type TestClient } from '@bowline/kit/testing';
import { atFileEnd, lab } from '@bowline/lab/testing';
import { server } from '../server.ts';

/** A client on a server in this process, as the lab's admin unless `section` says otherwise. It closes when the test file ends. */
export async function connectK8s(
  section: object = {},
  options: Parameters<typeof connectInProcess>[2] = {},
): Promise<TestClient> {
  const client = await connectInProcess(server, { kubeconfig: lab.kubeconfig, ...section }, options);
  let closed: Promise<void> | undefined;
  const close = (): Promise<void> => (closed ??= client.close());
  atFileEnd(close);
  return { ...client, close };
}
