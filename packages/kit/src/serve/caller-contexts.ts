import { callerMeta } from '../callers.ts';
import { META } from '../tools/protocol.ts';
import type { Backend, Runtime } from './definition.ts';
import type { HostRequest } from './tool-host.ts';

/** What a backend keeps for one client and, if that client is the app, for each of the app's callers. */
export class CallerContexts<Context> {
  /** For requests that name no caller. */
  readonly own: Context;
  readonly #backend: Backend<Context>;
  readonly #isStartedByApp: boolean;
  readonly #byCaller = new Map<string, Context>();

  constructor(backend: Backend<Context>, { isStartedByApp = false }: Runtime) {
    this.#backend = backend;
    this.#isStartedByApp = isStartedByApp;
    this.own = backend.connect();
  }

  /** The context of a request's caller. Any client but the app could claim to be anyone, so its word is ignored. */
  of({ meta }: HostRequest): Context {
    if (!this.#isStartedByApp || meta[META.caller] === undefined) return this.own;
    const { key, name, impersonate } = callerMeta.parse(meta[META.caller]);
    const context = this.#byCaller.get(key) ?? this.#backend.connect(impersonate, name);
    this.#byCaller.set(key, context);
    return context;
  }

  async forget(key: string): Promise<void> {
    const context = this.#byCaller.get(key);
    this.#byCaller.delete(key);
    if (context) await this.#backend.disconnect?.(context);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#byCaller.keys()].map((key) => this.forget(key)));
    await this.#backend.disconnect?.(this.own);
  }
}
