// Turns what one watch hears into stored changes, and notes when that watch worked.
import { createHash } from 'node:crypto';
import type { Redactor } from '@bowline/kit';
import { isByControlPlane, isControllersOwn, isDefaultAccount, pathEditsOf } from '../../objects/edits.ts';
import { findEdit } from '../../objects/history/find-edit.ts';
import { contentOfKept, keep, type KeptObject } from '../../objects/history/kept-object.ts';
import { HISTORY_VERSION, type RememberedChange } from '../../objects/history/remembered-change.ts';
import { NAMESPACES } from '../../objects/kinds.ts';
import { controllerOf, type KubeObject } from '../../objects/object.ts';
import { isSameResource, type Resource } from '../../objects/resource.ts';
import { managerOf } from '../../objects/workloads/managers.ts';
import type { Listener } from './follow.ts';
import { MOST_KEPT_MEGABYTES, objectKey } from './last-versions.ts';
import { wantsNamespace, type Watch } from './run.ts';
import type { HistoryStore } from './store.ts';

/** What arrives this soon after a watch has come back happened while it was away. */
const CATCH_UP_MS = 5000;
const MOST_SPANS = 50;

type Details = Partial<RememberedChange> & Pick<RememberedChange, 'verb'>;

export class Recorder implements Listener {
  readonly #store: HistoryStore;
  readonly #resource: Resource;
  readonly #watch: Watch;
  readonly #redactor: Redactor;
  /** The keys that the list under way has given, and when it began. */
  #list = { keys: new Set<string>(), startedAt: 0 };
  #catchUp: { from: number | undefined; until: number } | undefined;

  constructor(store: HistoryStore, resource: Resource, watch: Watch, redactor: Redactor) {
    this.#store = store;
    this.#resource = resource;
    this.#watch = watch;
    this.#redactor = redactor;
  }

  onPage(objects: KubeObject[], isFirst: boolean): void {
    if (isFirst) this.#list = { keys: new Set(), startedAt: Date.now() };
    const lastHeard = this.#lastHeard;
    for (const object of objects.filter((each) => this.#isWatched(each))) {
      this.#list.keys.add(this.#keyOf(object));
      this.#update(object, { isListed: true, notBefore: lastHeard });
    }
  }

  onListed(): void {
    const { kind, namespace } = this.#watch;
    const start = namespace === undefined ? `${kind}/` : objectKey(kind, namespace, '');
    const notBefore = this.#lastHeard;
    for (const key of this.#store.versions.keys()) {
      if (key.startsWith(start) && !this.#list.keys.has(key)) this.#remove(key, notBefore);
    }
    this.#list.keys.clear();
    this.#catchUp = undefined;
    this.#watch.heardAt = this.#list.startedAt;
    this.#beginSpan(this.#list.startedAt);
  }

  onWatching(): void {
    if (this.#isInSpan) return;
    this.#catchUp = { from: this.#watch.heardAt, until: Date.now() + CATCH_UP_MS };
    this.#beginSpan(Date.now());
  }

  onEvent(event?: { object: KubeObject; isDeleted: boolean }): void {
    const notBefore = this.#catchUp && Date.now() < this.#catchUp.until ? this.#catchUp.from : undefined;
    if (event?.isDeleted) this.#remove(this.#keyOf(event.object), notBefore);
    else if (event && this.#isWatched(event.object)) this.#update(event.object, { isListed: false, notBefore });
    this.#watch.heardAt = Date.now();
  }

  onLost(why: string): void {
    const { spans, heardAt = 0 } = this.#watch;
    // A watch that was accepted, and failed before it gave anything, never worked.
    if (this.#isInSpan && (spans.at(-1)?.from ?? 0) > heardAt) spans.pop();
    const last = spans.at(-1);
    if (!last) return;
    last.to ??= heardAt;
    last.why = this.#redactor.redact(why);
  }

  get #isInSpan(): boolean {
    const last = this.#watch.spans.at(-1);
    return last !== undefined && last.to === undefined;
  }

  get #lastHeard(): number | undefined {
    return this.#watch.heardAt ?? this.#store.heardEarlier(this.#watch.kind, this.#watch.namespace);
  }

  #beginSpan(from: number): void {
    const { spans } = this.#watch;
    if (!this.#isInSpan) spans.push({ from });
    // The first stays, as it says since when. Without the second, two gaps become one.
    if (spans.length > MOST_SPANS) spans.splice(1, 1);
  }

  #keyOf({ metadata }: KubeObject): string {
    return objectKey(this.#watch.kind, metadata.namespace, metadata.name);
  }

  #isWatched(object: KubeObject): boolean {
    const home = isSameResource(this.#resource, NAMESPACES) ? object.metadata.name : object.metadata.namespace;
    if (home !== undefined && !wantsNamespace(this.#store.run, home)) return false;
    // Helm can keep its records in ConfigMaps too.
    const isHelmRecord = object.metadata.labels?.owner === 'helm' && object.metadata.name.startsWith('sh.helm.');
    return !isControllersOwn(object) && !isHelmRecord;
  }

  #update(object: KubeObject, { isListed, notBefore }: { isListed: boolean; notBefore: number | undefined }): void {
    const key = this.#keyOf(object);
    const earlier = this.#store.versions.get(key);
    const kept = keep(object, earlier, this.#redactor);
    if (kept === earlier) return;

    const { resourceVersion = '', creationTimestamp = '' } = object.metadata;
    if (earlier?.uid === kept.uid) {
      const edit = findEdit(earlier, kept, object);
      // A late event of a watch is one write, with its own time. A list may show the sum of several.
      const isDated = !isListed && edit?.writtenAt !== undefined;
      if (edit && !isByControlPlane(edit))
        this.#record(kept, resourceVersion, { verb: 'edit', ...edit, notBefore: isDated ? undefined : notBefore });
    } else {
      this.#remove(key, notBefore);
      const writtenAt = Date.parse(creationTimestamp);
      // An older object that is not known is one that there was no room for. Its time has whole seconds.
      const isNew = isListed ? writtenAt > (notBefore ?? Infinity) - 1000 : !this.#watch.refusal;
      const by = isNew ? pathEditsOf(object).find(({ isCreation }) => isCreation)?.manager : undefined;
      if (isNew && !isDefaultAccount(object) && !isByControlPlane({ by }))
        this.#record(kept, 'created', { verb: 'create', by, writtenAt, object: contentOfKept(kept) });
    }
    if (!this.#store.versions.set(key, kept))
      this.#watch.refusal = `in part: the watched objects exceed ${MOST_KEPT_MEGABYTES} MB`;
  }

  #remove(key: string, notBefore: number | undefined): void {
    const kept = this.#store.versions.get(key);
    if (!kept) return;
    const object = contentOfKept(kept);
    if (this.#isWatched(object) && !isDefaultAccount(object))
      this.#record(kept, 'deleted', { verb: 'delete', notBefore, object });
    this.#store.versions.set(key, undefined);
  }

  /** `version` tells this change from the object's others. */
  #record(kept: KeptObject, version: string, details: Details): void {
    const content = contentOfKept(kept);
    const { group, version: apiVersion, plural, kind, namespaced } = this.#resource;
    const owner = controllerOf(content);
    this.#store.add({
      v: HISTORY_VERSION,
      id: createHash('sha256').update(`${kept.uid} ${version}`).digest('hex').slice(0, 16),
      seenAt: Date.now(),
      resource: { group, version: apiVersion, plural, kind, namespaced },
      namespace: content.metadata.namespace ?? '',
      name: content.metadata.name,
      uid: kept.uid,
      unit: managerOf(content)?.unit,
      owner: owner && `${owner.kind} ${owner.name}`,
      fields: [],
      ...details,
    });
  }
}
