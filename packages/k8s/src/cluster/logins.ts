import { randomUUID } from 'node:crypto';
import { listSome, RefusedError, UsageError } from '@bowline/kit';
import { Connection } from './api/connection.ts';
import { serverUrl } from './api/urls.ts';
import type { ContextEntry, Kubeconfig } from './kubeconfig/merge.ts';
import { withToken, type Contexts } from './contexts.ts';
import { Links } from './links.ts';
import { allowsContext, requireContext } from './scope.ts';
import { whoAmI } from './who-am-i.ts';

export interface LoginTarget {
  server: string;
  /** The contexts that the token would serve. */
  contexts: [ContextEntry, ...ContextEntry[]];
  isNew: boolean;
}

export function serverOf({ cluster }: ContextEntry): string | undefined {
  try {
    return cluster.server && serverUrl(cluster.server);
  } catch {
    return undefined;
  }
}

/** A pasted token is sent only to a server with a valid certificate, even if the kubeconfig skips that check. */
function loggedIn(context: ContextEntry, token: string): ContextEntry {
  return withToken({ ...context, cluster: { ...context.cluster, 'insecure-skip-tls-verify': false } }, token);
}

/** The tokens that one client has given. They are in memory only, and end with that client. */
export class Logins {
  readonly links: Links;
  readonly #contexts: Contexts;
  readonly #tokens = new Map<string, string>();
  readonly #added = new Map<string, ContextEntry>();
  readonly #isImpersonated: boolean;

  constructor(contexts: Contexts, isImpersonated: boolean) {
    const { dependencies } = contexts;
    this.#contexts = contexts;
    this.#isImpersonated = isImpersonated;
    this.links = new Links({ ...dependencies, seenSecrets: dependencies.seenSecrets.extendedFor(randomUUID()) });
  }

  serves(context: ContextEntry): boolean {
    return this.#tokens.size > 0 && this.#tokens.has(serverOf(context) ?? '');
  }

  addTo(kubeconfig: Kubeconfig): Kubeconfig {
    if (this.#tokens.size === 0) return kubeconfig;
    const contexts = [...this.#added.values(), ...kubeconfig.contexts.values()].map((context) => {
      const token = this.#tokens.get(serverOf(context) ?? '');
      return [context.name, token === undefined ? context : loggedIn(context, token)] as const;
    });
    return { ...kubeconfig, contexts: new Map(contexts), current: kubeconfig.current ?? [...this.#added.keys()][0] };
  }

  async targetOf(given: string, knownOnly: boolean): Promise<LoginTarget> {
    // A proxy that knows this machine by its network would ignore the token, and grant the server's own rights.
    if (this.#isImpersonated)
      throw new RefusedError(
        'Refused: under team.impersonate your calls run as you, so there is no login with a token.',
      );
    if (!/^(?:https:\/\/)?[^\s@?#/]+(?:\/[^\s?#]*)?$/i.test(given) || /^http:/i.test(given)) {
      throw new UsageError('server must be an https:// URL, with no user, password or query in it.');
    }
    const server = serverUrl(given);
    const { scope } = this.#contexts.config;
    const { contexts } = await this.#contexts.read();
    const known = [...contexts.values()].filter((context) => serverOf(context) === server);
    const [first, ...rest] = known.filter(({ name }) => allowsContext(scope, name));
    if (first) return { server, contexts: [first, ...rest], isNew: false };
    // If the kubeconfig has this server only in contexts that are out of scope, this refuses.
    if (known[0]) requireContext(scope, known[0].name);
    if (knownOnly) {
      const servers = [...contexts.values()]
        .filter(({ name }) => allowsContext(scope, name))
        .flatMap((entry) => serverOf(entry) ?? []);
      throw new RefusedError(
        `Refused: this token was pasted with no server, so it may go only to one in the kubeconfig: ${listSome([...new Set(servers)]) || 'there is none'}.`,
      );
    }
    const address = server.slice('https://'.length);
    const name = contexts.has(address) ? `${address} (login)` : address;
    requireContext(scope, name);
    return { server, contexts: [{ name, namespace: undefined, cluster: { server }, user: {} }], isNew: true };
  }

  /** Keeps the token only if the server accepts it. Gives the user's name there. */
  async login(
    { server, contexts: [context], isNew }: LoginTarget,
    token: string,
    signal: AbortSignal,
  ): Promise<string> {
    const { cluster, user } = loggedIn(context, token);
    const connection = new Connection(cluster, user, this.#contexts.dependencies);
    const name = await whoAmI(connection, signal).finally(() => connection.close());
    this.#tokens.set(server, token);
    if (isNew) this.#added.set(context.name, context);
    return name;
  }
}
