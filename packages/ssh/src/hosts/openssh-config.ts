import { existsSync } from 'node:fs';
import { ConfigError, type Environment, homeDirectory, messageOf } from '@bowline/kit';
import type { SshConfig } from '../config.ts';
import { parseAddress } from '../addresses/address.ts';
import { type PlainEntry, plainTarget, type Target } from '../target.ts';
import { type Aliases, readAliases } from './aliases.ts';
import { readSettings, type Settings } from './ssh-settings.ts';
import { expandCommand, expandPath, TOKEN_PROBE, type Tokens, tokensFromProbe } from './tokens.ts';

const MAX_JUMPS = 8;
/** The keys that ssh tries if none is named. Most of them do not exist. */
const DEFAULT_KEY = /\/\.ssh\/id_(?:rsa|dsa|xmss|(?:ecdsa|ed25519)(?:_sk)?)$/;

/** A hop of ProxyJump has a port of its own, though its name may be an alias. */
type Entry = PlainEntry & { port?: string | undefined };

/** The arguments by which what the entry says wins over the config, also in its Match lines and tokens. */
function optionsFor(entry: Entry, jumps: string[]): string[] {
  const { host, port = entry.port } = parseAddress(entry.addr ?? '') ?? {};
  const given = {
    HostName: host?.replace('%', '%%'),
    Port: port,
    ProxyJump: jumps.join(','),
    ControlPath: TOKEN_PROBE,
  };
  const options = Object.entries(given).flatMap(([keyword, value]) => (value ? ['-o', `${keyword}=${value}`] : []));
  return entry.user ? [...options, '-l', entry.user] : options;
}

/** One hop of ProxyJump: `[ssh://][user@]host[:port]`, where the host may be an alias. */
function hopEntry(hop: string): Entry {
  const [, user, name = hop, port] = /^(?:ssh:\/\/)?(?:(.+)@)?\[?(.+?)\]?(?::(\d+))?$/.exec(hop) ?? [];
  return { name, user, port };
}

/** IdentityAgent is `none`, `SSH_AUTH_SOCK`, a `$VARIABLE` or the path of a socket. */
function agentSocketOf(setting: string | undefined, env: Environment): string | undefined {
  if (setting === 'none') return undefined;
  if (setting === undefined || setting === 'SSH_AUTH_SOCK') return env.SSH_AUTH_SOCK || undefined;
  const variable = /^\$(\w+)$/.exec(setting)?.[1];
  if (variable) return env[variable] || undefined;
  return setting;
}

function tokensOf(name: string, values: Settings, env: Environment): Tokens {
  const lastHop = values('proxyjump')[0]?.split(',').at(-1);
  return {
    ...tokensFromProbe(values('controlpath')[0] ?? ''),
    d: homeDirectory(env),
    h: values('hostname')[0],
    j: lastHop ? hopEntry(lastHop).name : '',
    k: values('hostkeyalias')[0] ?? name,
    n: name,
    p: values('port')[0],
    r: values('user')[0],
  };
}

/** Leaves out the key files that are missing. If all are, those that the user named stay, so that the error names them. */
function usableKeyFiles(files: string[]): string[] {
  const present = files.filter((file) => existsSync(file) || existsSync(`${file}.pub`));
  return present.length > 0 ? present : files.filter((file) => !DEFAULT_KEY.test(file));
}

/** The entry's target without its jump. StrictHostKeyChecking and the lists of algorithms are not taken over. */
function completeTarget(plain: Target, values: Settings, env: Environment): Target {
  const tokens = tokensOf(plain.name, values, env);
  const configFaults: string[] = [];
  const settingsOf = (keyword: string) => values(keyword.toLowerCase()).filter((value) => value !== 'none');
  const pathsOf = (keyword: string) =>
    settingsOf(keyword).flatMap((path) => {
      try {
        return [expandPath(path, tokens, env)];
      } catch (error) {
        configFaults.push(`${keyword} ${path} is left out: ${messageOf(error)}.`);
        return [];
      }
    });
  const identityFiles = plain.identityFiles.length > 0 ? plain.identityFiles : usableKeyFiles(pathsOf('IdentityFile'));
  const certificateFiles = plain.certificateFiles.length > 0 ? plain.certificateFiles : pathsOf('CertificateFile');

  // Some releases of ssh have expanded these paths already. One that cannot be expanded is taken as it stands.
  const pathOf = (path: string) => {
    try {
      return expandPath(path, tokens, env);
    } catch {
      return path;
    }
  };
  const knownHostsLists = [...settingsOf('UserKnownHostsFile'), ...settingsOf('GlobalKnownHostsFile')];
  // A path may hold a space, so a list is split only where the next path begins.
  const knownHostsFiles = knownHostsLists.flatMap((list) => list.split(/ (?=[/~])/)).map(pathOf);

  return {
    ...plain,
    host: tokens.h ?? '',
    port: Number(tokens.p),
    user: tokens.r ?? '',
    identityFiles,
    certificateFiles,
    identitiesOnly: values('identitiesonly')[0] === 'yes',
    agentSocket: agentSocketOf(values('identityagent').map(pathOf)[0], env),
    knownHostsFiles: [...plain.knownHostsFiles, ...knownHostsFiles],
    revokedKeysFiles: [...plain.revokedKeysFiles, ...settingsOf('RevokedHostKeys').map(pathOf)],
    hostKeyAlias: values('hostkeyalias')[0],
    proxyCommand: values('proxycommand').map((command) => expandCommand(command, tokens))[0],
    configFaults,
  };
}

/** The user's OpenSSH config at one moment. It looks nothing up twice, such as a bastion that 200 hosts share. */
export class OpenSshConfig {
  readonly #config: SshConfig;
  readonly #env: Environment;
  readonly #settings = new Map<string, Promise<Settings>>();
  #aliases: Promise<Aliases> | undefined;

  constructor(config: SshConfig, env: Environment) {
    this.#config = config;
    this.#env = env;
  }

  /** Those that `from_ssh_config` asks for. */
  aliases(): Promise<Aliases> {
    this.#aliases ??= readAliases(this.#config.from_ssh_config, this.#env);
    return this.#aliases;
  }

  /** The entry, completed from the config. `jumps` are the hops that lead to it, if it is itself one of a ProxyJump. */
  async target(entry: Entry, jumps: string[] = [], depth = 0): Promise<Target> {
    if (depth > MAX_JUMPS) throw new ConfigError(`ProxyJump at ${entry.name} loops, or has over ${MAX_JUMPS} hops.`);
    const values = await this.#settingsOf(entry.name, optionsFor(entry, jumps));
    const target = completeTarget(plainTarget(entry, this.#config, this.#env), values, this.#env);
    const hops = entry.jump ? [] : (values('proxyjump')[0]?.split(',') ?? []);
    const lastHop = hops.pop();
    if (!lastHop) return target;
    return { ...target, jump: await this.target(hopEntry(lastHop), hops, depth + 1) };
  }

  #settingsOf(name: string, options: string[]): Promise<Settings> {
    const key = JSON.stringify([name, options]);
    const settings = this.#settings.get(key) ?? readSettings(name, options, this.#env);
    this.#settings.set(key, settings);
    return settings;
  }
}
