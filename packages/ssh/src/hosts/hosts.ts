import { isDeepStrictEqual } from 'node:util';
import { didYouMean, type Environment, listSome, messageOf, UsageError } from '@bowline/kit';
import { type HostEntry, offersConnect, type SshConfig } from '../config.ts';
import type { Connection } from '../connection/connection.ts';
import { Pool } from '../connection/pool.ts';
import type { PinnedKeys } from '../host-keys/host-key-check.ts';
import { openSshTarget } from './openssh-config.ts';
import { plainTarget, routeOf, type Target } from '../target.ts';

const MAX_CONNECTED_HOSTS = 200;

export interface Host {
  target: Target;
  pool: Pool;
}

/** A host in the list. Where its target could not be worked out, `fault` says why. */
export type ListedHost = { name: string; target: Target } | { name: string; target?: undefined; fault: string };

export const describeHost = (host: ListedHost): string =>
  `${host.name} → ${host.target ? routeOf(host.target) : host.fault}`;

/** One client's hosts, from the config and from ssh_connect, with their connections and pinned keys. */
export class Hosts {
  readonly #config: SshConfig;
  readonly #env: Environment;
  readonly #pins: PinnedKeys = new Map();
  readonly #added = new Map<string, Target>();
  readonly #pooled = new Map<string, Host>();

  constructor(config: SshConfig, env: Environment) {
    this.#config = config;
    this.#env = env;
  }

  #names(): string[] {
    return [...this.#config.hosts.map(({ name }) => name), ...this.#added.keys()];
  }

  /** The name of every host, in the order of the list. */
  names(): Promise<string[]> {
    return Promise.resolve(this.#names());
  }

  async list(): Promise<ListedHost[]> {
    const listed: ListedHost[] = [];
    for (const name of this.#names()) {
      try {
        const { target } = await this.get(name);
        listed.push({ name, target });
      } catch (error) {
        listed.push({ name, fault: messageOf(error) });
      }
    }
    return listed;
  }

  /** The OpenSSH config is read afresh whenever the host has no connection, so that a correction takes effect. */
  async get(name: string): Promise<Host> {
    const before = this.#pooled.get(name);
    if (before && !before.pool.isEmpty) return before;
    const target = await this.#resolve(name);
    // Another call may have made a pool meanwhile. Calls that came at once must share one.
    const current = this.#pooled.get(name);
    if (current && (!current.pool.isEmpty || isDeepStrictEqual(current.target, target))) return current;
    return this.#createPool(target);
  }

  #createPool(target: Target): Host {
    const host = { target, pool: new Pool((signal) => this.#logIn(target, signal)) };
    this.#pooled.set(target.name, host);
    return host;
  }

  async #resolve(name: string): Promise<Target> {
    const entry = this.#config.hosts.find((host) => host.name === name);
    const target = entry ? await this.#targetOf(entry) : this.#added.get(name);
    if (target) return target;
    const names = this.#names();
    const known = didYouMean(name, names) || ` Known hosts: ${listSome(names, 20) || 'none'}.`;
    const add = offersConnect(this.#config)
      ? 'Add a new one with ssh_connect.'
      : 'New ones go into ssh.hosts in the config.';
    throw new UsageError(`No host is named "${name}"; host takes a name, never an address.${known} ${add}`);
  }

  async #targetOf(entry: HostEntry): Promise<Target> {
    const target = entry.ssh_config
      ? await openSshTarget(entry, this.#config, this.#env)
      : plainTarget(entry, this.#config, this.#env);
    if (!entry.jump) return target;
    return { ...target, jump: await this.#resolve(entry.jump) };
  }

  async #logIn(target: Target, signal: AbortSignal, acceptUnknown = false): Promise<Connection> {
    // ssh2 is slow to load, and the MCP handshake does not need it.
    const { logIn } = await import('../connection/login.ts');
    const trust = { pins: this.#pins, acceptUnknown, offersConnect: offersConnect(this.#config) };
    return logIn(target, { trust, env: this.#env, signal });
  }

  /** Throws if the name is taken, or the client has added too many hosts. */
  checkCanAdd(name: string): void {
    if (this.#names().some((taken) => taken.toLowerCase() === name.toLowerCase())) {
      throw new UsageError(
        `There is already a host named "${name}", and it cannot be replaced. Use it, or choose another name.`,
      );
    }
    if (this.#added.size >= MAX_CONNECTED_HOSTS) {
      throw new UsageError(`The limit of ${MAX_CONNECTED_HOSTS} connected hosts is reached.`);
    }
  }

  /** Logs in, and only then remembers the host and pins a key that was accepted. */
  async add(target: Target, acceptUnknown: boolean, signal: AbortSignal): Promise<Connection> {
    const connection = await this.#logIn(target, signal, acceptUnknown);
    try {
      // Another call may have taken the name meanwhile.
      this.checkCanAdd(target.name);
    } catch (error) {
      connection.close();
      throw error;
    }
    this.#added.set(target.name, target);
    this.#createPool(target).pool.adopt(connection);
    return connection;
  }

  close(): void {
    for (const { pool } of this.#pooled.values()) pool.close();
  }
}
