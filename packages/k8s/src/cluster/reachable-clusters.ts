import { ConfigError, didYouMean, listSome, UsageError, type Impersonation, type ClusterPlace } from '@bowline/kit';
import type { K8sConfig } from '../config.ts';
import type { ContextEntry, Kubeconfig } from './kubeconfig/merge.ts';
import { Cluster } from './cluster.ts';
import { requireUsable, type Contexts } from './contexts.ts';
import { ImpersonatedLinks } from './impersonated-links.ts';
import type { Link } from './links.ts';
import { Logins, serverOf } from './logins.ts';
import { allowsContext, requireContext } from './scope.ts';

/** The clusters that one client can reach: the config's, and those that it has logged in to. */
export class Clusters {
  readonly config: K8sConfig;
  #logins: Logins;
  readonly #contexts: Contexts;
  #impersonated: ImpersonatedLinks | undefined;
  #place: ClusterPlace | undefined;

  /** With `caller`, every request runs as that identity. */
  constructor(contexts: Contexts, caller?: Impersonation) {
    this.config = contexts.config;
    this.#logins = new Logins(contexts, caller !== undefined);
    this.#contexts = contexts;
    this.#impersonated = caller && new ImpersonatedLinks(contexts.links, caller);
  }

  get logins(): Logins {
    return this.#logins;
  }

  /** The same clusters, logins and links, with another place for calls that name none. */
  at(place: ClusterPlace): Clusters {
    const moved = new Clusters(this.#contexts);
    moved.#logins = this.#logins;
    moved.#impersonated = this.#impersonated;
    moved.#place = place;
    return moved;
  }

  /** The config as it holds for one context. A chosen namespace counts only in the context where it was chosen. */
  configFor({ name }: ContextEntry): K8sConfig {
    return this.#place?.context === name ? { ...this.config, namespace: this.#place.namespace } : this.config;
  }

  async open(name: string | undefined, signal: AbortSignal): Promise<Cluster> {
    const context = this.#choose(await this.#read(), name);
    requireUsable(context);
    return new Cluster(context, await this.#linkTo(context, signal), this.configFor(context), signal);
  }

  /**
   * A preview's `targets`: every context of the kubeconfig that leads to this server, in scope or not. Undefined if none
   * does, since a login to another address of a cluster could then pass for another cluster.
   */
  async targetsOf(server: string): Promise<string[] | undefined> {
    const { contexts } = await this.#contexts.read();
    const names = [...contexts.values()].filter((context) => serverOf(context) === server).map(({ name }) => name);
    return names.length > 0 ? names : undefined;
  }

  /** Those in scope. */
  async list(): Promise<{ current: string | undefined; contexts: ContextEntry[] }> {
    const { current, contexts } = await this.#read();
    return { current, contexts: this.#inScope(contexts) };
  }

  #linkTo(context: ContextEntry, signal: AbortSignal): Link | Promise<Link> {
    if (this.#impersonated) return this.#impersonated.to(context, signal);
    const links = this.logins.serves(context) ? this.logins.links : this.#contexts.links;
    return links.to(context);
  }

  async #read(): Promise<Kubeconfig> {
    const kubeconfig = this.logins.addTo(await this.#contexts.read());
    return this.#place ? { ...kubeconfig, current: this.#place.context } : kubeconfig;
  }

  #inScope(contexts: Kubeconfig['contexts']): ContextEntry[] {
    return [...contexts.values()].filter(({ name }) => allowsContext(this.config.scope, name));
  }

  #choose({ origin, current, contexts }: Kubeconfig, given: string | undefined): ContextEntry {
    const name = given ?? current;
    if (name !== undefined) requireContext(this.config.scope, name);
    const context = contexts.get(name ?? '');
    if (context) return context;

    const names = this.#inScope(contexts).map((entry) => entry.name);
    if (contexts.size === 0)
      throw new ConfigError(`No Kubernetes context was found in ${origin}. Set k8s.kubeconfig or KUBECONFIG.`);
    const known = `There are: ${listSome(names, 20) || 'none in scope'}.`;
    if (name === undefined)
      throw new ConfigError(`No context is current. Name one, as with --context, or set k8s.context. ${known}`);
    const message = `There is no context "${name}".${didYouMean(name, names)} ${known}`;
    throw given === undefined ? new ConfigError(message) : new UsageError(message);
  }
}
