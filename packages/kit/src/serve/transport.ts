import { once } from 'node:events';
import type { Environment } from '../environment.ts';
import { UsageError } from '../errors.ts';
import { textFlag, type FlagValues } from '../flags.ts';
import { bareHost } from '../loopback.ts';
import { serveStdio } from './stdio.ts';
import type { Service } from './tool-host.ts';

export type Confirm = 'ask' | 'host';

export interface TransportSettings {
  confirm: Confirm;
  http?: { host: string; port: number; stateless: boolean; allowedHosts: string[] };
}

/** Checks the `TRANSPORT_FLAGS`, and turns them into settings. */
export function transportSettings(flags: FlagValues): TransportSettings {
  const confirm = textFlag(flags, 'confirm') ?? 'ask';
  const address = textFlag(flags, 'http');
  const stateless = flags.stateless === true;
  const allowed = [flags['allowed-host'] ?? []].flat().map(String);
  if (confirm !== 'ask' && confirm !== 'host')
    throw new UsageError(`--confirm takes "ask" or "host", not "${confirm}".`);
  if (address === undefined) {
    if (stateless || allowed.length > 0) throw new UsageError('--stateless and --allowed-host go with --http.');
    return { confirm };
  }
  const [, host, port] = /^(?:(\[[^\]]+\]|[^:]*):)?(\d{1,5})$/.exec(address) ?? [];
  if (port === undefined || Number(port) > 65_535) {
    throw new UsageError(`--http takes PORT, HOST:PORT or [IPv6]:PORT, not "${address}".`);
  }
  const allowedHosts = allowed.map((name) => name.toLowerCase());
  return { confirm, http: { host: bareHost(host || '127.0.0.1'), port: Number(port), stateless, allowedHosts } };
}

/** Writes one entry of a server's log, as a line of JSON. */
export function logLine(entry: Record<string, unknown>): void {
  process.stderr.write(`${JSON.stringify({ time: new Date().toISOString(), ...entry })}\n`);
}

/** Serves until the host leaves or the process is told to stop. */
export async function serveService(service: Service, { http }: TransportSettings, env: Environment): Promise<void> {
  const stop = new AbortController();
  // A log on a full disk or a closed pipe must not end a call half way.
  process.stderr.on('error', () => {});
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.once(signal, () => stop.abort());
  if (!http) {
    if (service.fault) process.stderr.write(`${service.name}: ${service.fault}\n`);
    return serveStdio(service, stop.signal);
  }

  const { listenHttp } = await import('./http/server.ts');
  const token = env.BOWLINE_HTTP_TOKEN?.trim() || undefined;
  const server = await listenHttp(service, { ...http, token, log: logLine });
  const notice =
    token || service.gate
      ? service.gate?.notice?.()
      : 'BOWLINE_HTTP_TOKEN is not set, so only this account is served, on loopback, and only reads.';
  logLine({ event: 'listening', url: `${server.url}/mcp`, reads_only: server.readsOnly, notice, fault: service.fault });
  if (!stop.signal.aborted) await once(stop.signal, 'abort');
  logLine({ event: 'draining' });
  await server.drain();
}
