import type { ConnectionOptions } from 'node:tls';
import type { Dispatcher } from 'undici';

const CONNECT_TIMEOUT_MS = 10_000;

export interface Route {
  /** From `proxyFor`, or the config. */
  proxy?: string | undefined;
  tls?: Pick<ConnectionOptions, 'ca' | 'cert' | 'key' | 'servername' | 'rejectUnauthorized' | 'checkServerIdentity'>;
}

/** A keep-alive connection pool. It follows no redirect, and leaves deadlines to each request's signal. */
export async function createDispatcher({ proxy, tls }: Route): Promise<Dispatcher> {
  // Loaded at first need, since it would double a server's start-up.
  const { Agent, ProxyAgent } = await import('undici');
  const connect = { ...tls, timeout: CONNECT_TIMEOUT_MS };
  const options = { headersTimeout: 0, bodyTimeout: 0, keepAliveTimeout: 30_000 };
  return proxy ? new ProxyAgent({ ...options, uri: proxy, requestTls: connect }) : new Agent({ ...options, connect });
}
