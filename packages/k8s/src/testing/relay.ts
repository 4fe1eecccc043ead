import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { request as requestTls } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { lab, tempFolder } from '@bowline/lab/testing';
import { onTestFinished } from 'vitest';

export interface Passing {
  url: string;
  /** Changes something: neither a read nor a dry run. */
  isWrite: boolean;
  response: ServerResponse;
}

export interface Faults {
  /** Before the request goes on. If it ends the response, the request never does. */
  before?: (passing: Passing) => unknown;
  /** When the API server has answered, before the client hears of it. */
  after?: (passing: Passing) => unknown;
}

/** Stands between a client and the lab's real API server for one test, to inject faults. Gives a kubeconfig for it. */
export async function startRelay(faults: Faults): Promise<string> {
  const ca = await readFile(lab.caFile);
  const pass = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const { method, url = '' } = request;
    const body = await buffer(request);
    const passing = { url, response, isWrite: method !== 'GET' && !`${url}${body.toString()}`.includes('dryRun') };
    await faults.before?.(passing);
    if (response.writableEnded || response.destroyed) return;
    const headers = { ...request.headers, authorization: `Bearer ${lab.admin.token}` };
    const onward = requestTls(lab.server + url, { method, headers, ca }).end(body);
    const [answer] = (await once(onward, 'response')) as [IncomingMessage];
    response.once('close', () => answer.destroy());
    await faults.after?.(passing);
    response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
    answer.on('error', () => response.destroy()).pipe(response);
  };
  const server = createServer((request, response) => void pass(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const folder = tempFolder('relay');
  onTestFinished(async () => {
    server.close().closeAllConnections();
    await folder.remove();
  });

  const kubeconfig = join(folder.path, 'kubeconfig');
  const clusters = [
    { name: 'relay', cluster: { server: `http://127.0.0.1:${(server.address() as AddressInfo).port}` } },
  ];
  const contexts = [{ name: 'relay', context: { cluster: 'relay' } }];
  await writeFile(kubeconfig, JSON.stringify({ 'current-context': 'relay', clusters, contexts }));
  return kubeconfig;
}
