import { didYouMean, listSome, shorten, UsageError } from '@bowline/kit';
import type { KubeObject } from '../../objects/object.ts';
import { apiVersionOf, fullNameOf, isCustom, type ServedResource } from '../../objects/resource.ts';

export type ServedKind = ServedResource<KubeObject>;

/** The category that `kubectl get all` lists: workloads and Services, and any custom kind that joins it. */
const ALL_KINDS = 'all';

export const isAllKinds = (spelling: string | undefined): boolean => spelling?.trim().toLowerCase() === ALL_KINDS;

export const namesSeveralKinds = (spelling: string): boolean => isAllKinds(spelling) || spelling.includes(',');

/** The kinds that one server offers, in its order of preference. */
export class Catalogue {
  /** Each kind once, in its preferred version. */
  readonly preferred: readonly ServedKind[];
  /** API versions that are registered and do not answer. */
  readonly unavailable: readonly string[];
  readonly #all: readonly ServedKind[];
  readonly #byName = new Map<string, ServedKind[]>();

  constructor(resources: readonly ServedKind[], unavailable: readonly string[]) {
    this.#all = resources;
    this.unavailable = unavailable;
    this.preferred = firstOfEach(resources);
    for (const resource of resources) {
      const { plural, singular, kind, shortNames } = resource;
      for (const name of new Set([plural, singular, kind.toLowerCase(), ...shortNames])) {
        this.#byName.set(name, [...(this.#byName.get(name) ?? []), resource]);
      }
    }
  }

  /**
   * By any spelling that kubectl takes: `po`, `Pod`, `deploy`, `deployments.v1.apps`, `certificates.cert-manager.io`.
   */
  find(spelling: string): ServedKind | undefined {
    if (namesSeveralKinds(spelling)) return undefined;
    const [name = '', ...rest] = spelling.trim().toLowerCase().split('.');
    const qualifier = rest.join('.');
    const named = name ? (this.#byName.get(name) ?? []) : [];
    const exact = named.filter(({ group, version }) => [group, `${version}.${group}`, version].includes(qualifier));
    const matches =
      exact.length > 0 ? exact : named.filter(({ group }) => !qualifier || group.startsWith(`${qualifier}.`));
    const candidates = firstOfEach(matches);
    const chosen = candidates.find((resource) => !isCustom(resource)) ?? candidates[0];
    // kubectl would take the first, and a write would then go to a kind that nobody chose.
    if (chosen && isCustom(chosen) && candidates.length > 1) {
      throw new UsageError(`The kind "${spelling}" is ambiguous. Say one of: ${listSome(candidates.map(fullNameOf))}.`);
    }
    return chosen;
  }

  /** The kinds that `all` stands for. */
  inCategoryAll(): ServedKind[] {
    return this.preferred.filter(({ categories }) => categories?.includes(ALL_KINDS));
  }

  findExact(apiVersion: string, kind: string): ServedKind | undefined {
    return this.#all.find((resource) => resource.kind === kind && apiVersionOf(resource) === apiVersion);
  }

  notFound(spelling: string, apiVersion?: string): UsageError {
    if (namesSeveralKinds(spelling))
      return new UsageError(
        `"${shorten(spelling, 200)}" is several kinds, and this call takes one. Make a call for each.`,
      );
    const others = this.#byName.get(spelling.toLowerCase()) ?? [];
    const hint =
      apiVersion && others.length > 0
        ? ` It has ${listSome(others.map((other) => `${other.kind} in ${apiVersionOf(other)}`))}.`
        : didYouMean(spelling, this.#byName.keys());
    const down = this.unavailable.length > 0 ? ` These APIs do not answer: ${listSome(this.unavailable)}.` : '';
    const what = `"${shorten(spelling, 200)}"${apiVersion ? ` in ${apiVersion}` : ''}`;
    return new UsageError(`This cluster has no kind ${what}.${hint}${down} The kind "api-resources" lists them all.`);
  }
}

function firstOfEach(resources: readonly ServedKind[]): ServedKind[] {
  const byName = new Map<string, ServedKind>();
  for (const resource of resources) {
    const name = fullNameOf(resource);
    if (!byName.has(name)) byName.set(name, resource);
  }
  return [...byName.values()];
}
