import { isDeepStrictEqual } from 'node:util';
import {
  ConfigError,
  didYouMean,
  type Environment,
  listSome,
  mapInParallel,
  messageOf,
  UsageError,
} from '@bowline/kit';
import { withPort } from '../addresses/address.ts';
import { offersConnect, type SshConfig } from '../config.ts';
import type { Connection } from '../connection/connection.ts';
import { Pool } from '../connection/pool.ts';
import type { PinnedKeys } from '../host-keys/host-key-check.ts';
import { type Aliases, someFaultsOf } from './aliases.ts';
import { OpenSshConfig } from './openssh-config.ts';
import { type PlainEntry, plainTarget, routeOf, type Target } from '../target.ts';

const MAX_CONNECTED_HOSTS = 200;
/** To find where an alias leads takes a run of ssh, so each question does not do that for all of them. */
const KEEP_ADDRESSES_MS = 60_000;

export interface Host {
  target: Target;
  pool: Pool;
}

/** A host in the list. Where its target could not be worked out, `fault` says why. */
export type ListedHost = { name: string; target: Target } | { name: string; target?: undefined; fault: string };

export const describeHost = (host: ListedHost): string =>
  `${host.name} → ${host.target ? routeOf(host.target) : host.fault}`;

/** One client's hosts, from the config, the OpenSSH config and ssh_connect, with their connections and pinned keys. */
export class Hosts {
  readonly #config: SshConfig;
  readonly #env: Environment;
  readonly #pins: PinnedKeys = new Map();
  readonly #added = new Map<string, Target>();
  readonly #pooled = new Map<string, Host>();
  #addresses = { until: 0, byName: new Map<string, string>() };

  constructor(config: SshConfig, env: Environment) {
    this.#config = config;
    this.#env = env;
  }

  #readOpenSsh(): OpenSshConfig {
    return new OpenSshConfig(this.#config, this.#env);
  }

  #names(aliases: Aliases): string[] {
    return [...new Set([...this.#config.hosts.map(({ name }) => name), ...aliases.names, ...this.#added.keys()])];
  }

  /** The name of every host, in the order of the list. */
  async names(): Promise<string[]> {
    return this.#names(await this.#readOpenSsh().aliases());
  }

  /** Every host with where it leads, and what the search for aliases found. */
  async list(): Promise<{ listed: ListedHost[]; aliases: Aliases }> {
    const openSsh = this.#readOpenSsh();
    const aliases = await openSsh.aliases();
    const listed = await mapInParallel(this.#names(aliases), async (name): Promise<ListedHost> => {
      try {
        const { target } = await this.#get(name, openSsh);
        return { name, target };
      } catch (error) {
        return { name, fault: messageOf(error) };
      }
    });
    return { listed, aliases };
  }

  /** The OpenSSH config is read afresh whenever the host has no connection, so that a correction takes effect. */
  get(name: string): Promise<Host> {
    return this.#get(name, this.#readOpenSsh());
  }

  /** A `get` for the many hosts of one call, which reads the OpenSSH config once. */
  lookUp(): (name: string) => Promise<Host> {
    const openSsh = this.#readOpenSsh();
    return (name) => this.#get(name, openSsh);
  }

  async #get(name: string, openSsh: OpenSshConfig): Promise<Host> {
    const before = this.#pooled.get(name);
    if (before && !before.pool.isEmpty) return before;
    const target = await this.#resolve(name, openSsh);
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

  async #resolve(name: string, openSsh: OpenSshConfig): Promise<Target> {
    const entry = this.#config.hosts.find((host) => host.name === name);
    if (entry) return this.#targetOf(entry, openSsh);
    const added = this.#added.get(name);
    if (added) return added;
    const aliases = await openSsh.aliases();
    if (aliases.names.includes(name)) return openSsh.target({ name });

    const names = this.#names(aliases);
    const known = didYouMean(name, names) || ` Known hosts: ${listSome(names, 20) || 'none'}.`;
    const add = offersConnect(this.#config)
      ? 'Add a new one with ssh_connect.'
      : 'New ones go into ssh.hosts in the config.';
    const sentences = [`No host is named "${name}"; host takes a name, never an address.${known}`, add];
    throw new UsageError([...sentences, ...someFaultsOf(aliases)].join(' '));
  }

  async #targetOf(entry: PlainEntry, openSsh: OpenSshConfig): Promise<Target> {
    const target = entry.ssh_config ? await openSsh.target(entry) : plainTarget(entry, this.#config, this.#env);
    if (!entry.jump) return target;
    return { ...target, jump: await this.#resolveJump(entry.jump, openSsh) };
  }

  /** A host from ssh_connect is never a jump, even under the name of an alias that is missing: a model chose it. */
  async #resolveJump(name: string, openSsh: OpenSshConfig): Promise<Target> {
    const entry = this.#config.hosts.find((host) => host.name === name);
    if (entry) return this.#targetOf(entry, openSsh);
    const aliases = await openSsh.aliases();
    if (aliases.names.includes(name)) return openSsh.target({ name });
    const missing = `The jump "${name}" is neither in ssh.hosts nor an alias in ~/.ssh/config.`;
    throw new ConfigError([missing, ...someFaultsOf(aliases)].join(' '));
  }

  async #logIn(target: Target, signal: AbortSignal, acceptUnknown = false): Promise<Connection> {
    // ssh2 is slow to load, and the MCP handshake does not need it.
    const { logIn } = await import('../connection/login.ts');
    const trust = { pins: this.#pins, acceptUnknown, offersConnect: offersConnect(this.#config) };
    return logIn(target, { trust, env: this.#env, signal });
  }

  /** Whether ssh_connect added the host, so that it is forgotten when the client leaves. */
  wasConnected(name: string): boolean {
    return this.#added.has(name);
  }

  /**
   * A preview's `targets`: these hosts, and every other configured name for the same address and port. Undefined if one
   * of them came from ssh_connect, since the caller chose that name.
   */
  async targetsOf(selected: readonly Host[]): Promise<string[] | undefined> {
    const names = selected.map(({ target }) => target.name);
    if (names.some((name) => this.wasConnected(name))) return undefined;
    const addresses = new Set(selected.map(({ target }) => withPort(target)));
    const others = await this.#configuredAddresses();
    const alike = [...others].filter(([, address]) => addresses.has(address)).map(([name]) => name);
    return [...new Set([...names, ...alike])];
  }

  /** Where each configured name leads. One whose settings are at fault leads nowhere. */
  async #configuredAddresses(): Promise<Map<string, string>> {
    if (performance.now() < this.#addresses.until) return this.#addresses.byName;
    const { listed } = await this.list();
    const byName = new Map<string, string>();
    for (const { name, target } of listed) {
      if (target && !this.wasConnected(name)) byName.set(name, withPort(target));
    }
    this.#addresses = { until: performance.now() + KEEP_ADDRESSES_MS, byName };
    return byName;
  }

  /** Throws if the name is taken, or the client has added too many hosts. */
  async checkCanAdd(name: string): Promise<void> {
    this.#checkCanAdd(name, await this.#readOpenSsh().aliases());
  }

  #checkCanAdd(name: string, aliases: Aliases): void {
    if (this.#names(aliases).some((taken) => taken.toLowerCase() === name.toLowerCase())) {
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
    const aliases = await this.#readOpenSsh().aliases();
    const connection = await this.#logIn(target, signal, acceptUnknown);
    try {
      // Another call may have taken the name meanwhile.
      this.#checkCanAdd(target.name, aliases);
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
