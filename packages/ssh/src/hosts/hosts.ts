import { isDeepStrictEqual } from 'node:util';
import { didYouMean, type Environment, listSome, messageOf, UsageError } from '@bowline/kit';
import { type HostEntry, offersConnect, type SshConfig } from '../config.ts';
import type { Connection } from '../connection/connection.ts';
import { Pool } from '../connection/pool.ts';
import type { Pins } from '../host-keys/trust.ts';
import { openSshTarget } from './openssh-config.ts';
import { plainTarget, routeOf, type Target } from './target.ts';

const MAX_CONNECTED_HOSTS = 200;

export interface Host {
  target: Target;
  pool: Pool;
}

export type Listed = { name: string; target: Target } | { name: string; target?: undefined; fault: string };

export const describeHost = (host: Listed): string =>
  `${host.name} → ${host.target ? routeOf(host.target) : host.fault}`;

/** One client's hosts: those of the config, and those that it has connected, with their connections and pinned keys. */
export class Hosts {
  readonly #config: SshConfig;
  readonly #env: Environment;
  readonly #pins: Pins = new Map();
  readonly #connected = new Map<string, Target>();
  readonly #inUse = new Map<string, Host>();

  constructor(config: SshConfig, env: Environment) {
    this.#config = config;
    this.#env = env;
  }

  #names(): string[] {
    return [...this.#config.hosts.map(({ name }) => name), ...this.#connected.keys()];
  }

  async list(): Promise<Listed[]> {
    const listed: Listed[] = [];
    for (const name of this.#names()) {
      try {
        listed.push({ name, target: (await this.get(name)).target });
      } catch (error) {
        listed.push({ name, fault: messageOf(error) });
      }
    }
    return listed;
  }

  /** The OpenSSH config is read afresh whenever the host has no connection, so that a mended one takes effect. */
  async get(name: string): Promise<Host> {
    const before = this.#inUse.get(name);
    if (before && !before.pool.isEmpty) return before;
    const target = await this.#resolve(name);
    // Calls that came at once must end up with one pool.
    const now = this.#inUse.get(name);
    return now && (!now.pool.isEmpty || isDeepStrictEqual(now.target, target)) ? now : this.#use(target);
  }

  #use(target: Target): Host {
    const host = { target, pool: new Pool((signal) => this.#logIn(target, signal)) };
    this.#inUse.set(target.name, host);
    return host;
  }

  async #resolve(name: string): Promise<Target> {
    const entry = this.#config.hosts.find((host) => host.name === name);
    const target = entry ? await this.#targetOf(entry) : this.#connected.get(name);
    if (target) return target;
    const names = this.#names();
    const known = didYouMean(name, names) || ` Known hosts: ${listSome(names, 20) || 'none'}.`;
    const add = offersConnect(this.#config)
      ? 'Add a new one with ssh_connect.'
      : 'New ones go into ssh.hosts in the config.';
    throw new UsageError(`No host is named "${name}"; host takes a name, never an address.${known} ${add}`);
  }

  async #targetOf(entry: HostEntry): Promise<Target> {
    const target = await (entry.ssh_config ? openSshTarget : plainTarget)(entry, this.#config, this.#env);
    return entry.jump ? { ...target, jump: await this.#resolve(entry.jump) } : target;
  }

  async #logIn(target: Target, signal: AbortSignal, acceptUnknown = false): Promise<Connection> {
    // ssh2 takes long to load, and the handshake with the host program does not need it.
    const { logIn } = await import('../connection/login.ts');
    const trust = { pins: this.#pins, acceptUnknown, offersConnect: offersConnect(this.#config) };
    return logIn(target, { trust, env: this.#env, signal });
  }

  checkRoomFor(name: string): void {
    if (this.#names().some((taken) => taken.toLowerCase() === name.toLowerCase())) {
      throw new UsageError(
        `There is already a host named "${name}", and it cannot be replaced. Use it, or choose another name.`,
      );
    }
    if (this.#connected.size >= MAX_CONNECTED_HOSTS) {
      throw new UsageError(`The limit of ${MAX_CONNECTED_HOSTS} connected hosts is reached.`);
    }
  }

  /** Logs in, and only then remembers the host and pins a key that was accepted. */
  async add(target: Target, acceptUnknown: boolean, signal: AbortSignal): Promise<Connection> {
    const connection = await this.#logIn(target, signal, acceptUnknown);
    try {
      // Another call may have taken the name meanwhile.
      this.checkRoomFor(target.name);
    } catch (error) {
      connection.close();
      throw error;
    }
    this.#connected.set(target.name, target);
    this.#use(target).pool.adopt(connection);
    return connection;
  }

  close(): void {
    for (const { pool } of this.#inUse.values()) pool.close();
  }
}
