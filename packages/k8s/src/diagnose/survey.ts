// Runs the rules over a snapshot: first those on the objects' state, then those on what Ready pods log, then
// those on metrics.
import type { Lead } from '@bowline/kit';
import { CONFIG_MAPS, isA, NAMESPACES, PODS } from '../objects/kinds.ts';
import { isSameResource, type Resource } from '../objects/resource.ts';
import type { KubeObject } from '../objects/object.ts';
import { ownersOf } from '../relations/owners.ts';
import { joinAlerts } from './alerts.ts';
import { CauseGroups } from './cause-groups.ts';
import { CHECKS, refusal, SURVEYED } from './checks.ts';
import { keyOf, refOf } from '../objects/object-ref.ts';
import { distinct, type Gap, type ObjectRef } from './finding.ts';
import { isStarting, judgePod } from './judge-pod.ts';
import { podsUnlikeTemplates } from './facts/pods.ts';
import { refusedReplicaSets } from './facts/refusals.ts';
import { sampleOf } from './errors/sample.ts';
import { surveyLogs, type LogSurvey } from './errors/survey-logs.ts';
import { badConditions } from './rules/bad-conditions.ts';
import { helmRelease, releasesIn } from './rules/helm-release.ts';
import { podResize } from './rules/pod-resize.ts';
import { repeatedWarning, warnedIn } from './rules/repeated-warning.ts';
import { stuckDeleting } from './rules/stuck-deleting.ts';
import type { Snapshot } from './snapshot.ts';
import { surveyMetrics } from './survey-metrics.ts';

/** The kind that the caller asked about, and its objects. */
export interface Focus {
  resource: Resource<KubeObject>;
  objects: KubeObject[];
  /** The object that the caller named, if any. */
  named?: KubeObject | undefined;
}

export class Survey {
  readonly groups: CauseGroups;
  /** The pods that are starting, and their owners. */
  readonly starting = new Map<string, ObjectRef>();
  readonly gaps: Gap[] = [];
  /** Undefined for a kind that has no pods, such as nodes. */
  readonly logs: LogSurvey | undefined;
  /** From metrics and alerts. */
  readonly leads: Lead[] = [];
  readonly #snapshot: Snapshot;
  readonly #focus: Focus | undefined;

  constructor(snapshot: Snapshot, focus?: Focus) {
    this.#snapshot = snapshot;
    this.#focus = focus;
    this.groups = new CauseGroups(snapshot, focus?.resource.kind);
    const isClusterKind = focus?.resource.namespaced === false;
    // The order matters: some later rules skip the objects that earlier ones have explained.
    if (!isClusterKind) this.#judgePods();
    this.#runChecks();
    if (!isClusterKind) {
      for (const replicaSet of refusedReplicaSets(snapshot)) this.groups.judge(replicaSet, refusal);
    }
    this.#runRulesForAnyKind();
    if (!focus) {
      for (const release of releasesIn(snapshot)) this.groups.judge(release, helmRelease);
    }
    this.#judgeWarnings();
    if (!isClusterKind) this.logs = surveyLogs(snapshot, this.groups, focus?.named);
    const { metrics } = snapshot;
    if (metrics) {
      this.leads.push(...surveyMetrics(metrics, this.groups, snapshot));
      this.leads.push(...joinAlerts(metrics.alerts, this.groups, snapshot));
    }
  }

  #runChecks(): void {
    for (const { resource, rule, unless } of CHECKS) {
      for (const object of this.#objectsOf(resource)) {
        if (object.metadata.deletionTimestamp) continue;
        const key = keyOf(refOf(object));
        if (unless.includes('explained') && this.groups.explains(refOf(object))) continue;
        if (unless.includes('starting') && this.starting.has(key)) continue;
        this.groups.judge(object, rule);
      }
    }
  }

  #runRulesForAnyKind(): void {
    const focus = this.#focus;
    const hasOwnRules = focus && [PODS, ...SURVEYED].some((resource) => isSameResource(resource, focus.resource));
    const others = hasOwnRules ? [] : (focus?.objects ?? []);
    const configMaps = focus ? [] : (this.#snapshot.all(CONFIG_MAPS, { metadataOnly: true }) ?? []);
    const surveyed = SURVEYED.flatMap((kind) => this.#objectsOf(kind));
    for (const object of [...surveyed, ...configMaps, ...others]) this.groups.judge(object, stuckDeleting);
    for (const object of others) this.groups.judge(object, badConditions);
  }

  #judgeWarnings(): void {
    for (const warned of warnedIn(this.#snapshot)) {
      const key = keyOf(refOf(warned));
      if (!this.groups.explains(refOf(warned)) && !this.starting.has(key)) this.groups.judge(warned, repeatedWarning);
    }
  }

  /** The diagnosis of one namespace surveys no nodes or webhooks. A rule may still look one up. */
  #objectsOf(resource: Resource<KubeObject>): KubeObject[] {
    const snapshot = this.#snapshot;
    const focus = this.#focus;
    if (focus && isSameResource(focus.resource, resource)) return focus.objects;
    if (focus?.resource.namespaced === false) return [];
    if (resource.namespaced || snapshot.namespace === undefined) return snapshot.all(resource) ?? [];
    const own = resource === NAMESPACES && snapshot.find(NAMESPACES, undefined, snapshot.namespace);
    return own ? [own] : [];
  }

  #judgePods(): void {
    const { pods = [], gaps = [] } = this.#snapshot.suspects() ?? {};
    this.gaps.push(...gaps);
    const named = this.#focus?.objects.filter((object) => isA(PODS, object)) ?? [];
    const unlike = podsUnlikeTemplates(this.#snapshot);
    for (const pod of distinct([...pods, ...unlike, ...named], (one) => keyOf(refOf(one)))) {
      const hasProblem = this.groups.judge(pod, judgePod);
      if (hasProblem || !isStarting(pod)) continue;
      for (const object of [pod, ...ownersOf(pod, this.#snapshot)])
        this.starting.set(keyOf(refOf(object)), refOf(object));
    }
    // These are read anyway, for their logs.
    for (const pod of sampleOf(this.#focus?.named, this.#snapshot).pods) this.groups.judge(pod, podResize);
  }
}
