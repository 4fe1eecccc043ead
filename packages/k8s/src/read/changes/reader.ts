// The reads of one call. A read that fails is noted, and the others go on.
import type { Redactor } from '@bowline/kit';
import { METADATA_ONLY } from '../../cluster/api/connection.ts';
import { withKind, type Cluster, type Page, type Selectors } from '../../cluster/cluster.ts';
import { titleOf, type KubeObject } from '../../objects/object.ts';
import { isSameResource, type Resource } from '../../objects/resource.ts';
import { UnreadKinds } from '../unread-kinds.ts';

/** What a call asks about. */
export interface Question {
  /** Undefined for all. */
  namespace: string | undefined;
  /** Undefined for the usual kinds. */
  kinds: readonly Resource<KubeObject>[] | undefined;
  name: string | undefined;
  since: number;
  /** Infinity if the call gives none, since the cluster's clock may be ahead of ours. */
  until: number;
}

export interface ListOptions extends Selectors {
  metadataOnly?: boolean;
  /** In place of the question's. */
  namespace?: string | undefined;
  /** What to call the objects if they cannot be read. */
  label?: string;
}

export class ChangeReader {
  readonly cluster: Cluster;
  readonly question: Question;
  readonly redactor: Redactor;
  readonly unread: UnreadKinds;
  /** The titles of the objects whose edits cannot be dated. */
  readonly untracked: string[] = [];
  /** Whether any object has had the name that the call gives. */
  hasSeenName = false;

  constructor(cluster: Cluster, question: Question, redactor: Redactor) {
    this.cluster = cluster;
    this.question = question;
    this.redactor = redactor;
    this.unread = new UnreadKinds(cluster.signal);
  }

  asksAbout(resource: Resource): boolean {
    return this.question.kinds?.some((asked) => isSameResource(asked, resource)) ?? true;
  }

  asksAboutName(name: string): boolean {
    this.hasSeenName ||= this.question.name === name;
    return this.question.name === undefined || this.question.name === name;
  }

  /** Kubernetes tracks no writes to an object that was created empty, or whose `managedFields` were cleared. */
  noteIfUntracked({ kind, metadata }: KubeObject): void {
    const isTracked = metadata.managedFields !== undefined;
    if (this.asksAboutName(metadata.name) && !isTracked) this.untracked.push(titleOf(kind, metadata));
  }

  /** Lists a kind page by page, and holds only what `keep` makes of each object. */
  async collect<Type, Item>(
    resource: Resource<Type>,
    { metadataOnly, label = resource.plural, namespace = this.question.namespace, ...selectors }: ListOptions,
    keep: (object: Type) => Item[],
  ): Promise<Item[]> {
    const collection = { resource, namespace: resource.namespaced ? namespace : undefined };
    // An aggregated API may know only whole objects.
    const request = { query: { ...selectors }, accept: metadataOnly ? `${METADATA_ONLY},application/json` : undefined };
    const items: Item[] = [];
    await this.unread.attempt(label, async () => {
      for await (const page of this.cluster.replies<Page & { items: KubeObject[] | null }>(collection, request)) {
        // Such a reply calls every item a PartialObjectMetadata.
        const objects = metadataOnly ? page.items?.map(({ metadata }) => ({ metadata })) : page.items;
        for (const object of withKind(resource, (objects ?? []) as Type[])) items.push(...keep(object));
      }
    });
    return items;
  }
}
