// What is no problem now, and may still be what somebody is looking for: errors that have stopped, and recent changes.
import { formatTime, listSome, type Lead } from '@bowline/kit';
import { keyEditsOf, specEditsOf } from '../objects/edits.ts';
import { formatFieldPath } from '../objects/field-changes.ts';
import { CONFIG_MAPS, INGRESSES, NETWORK_POLICIES, SECRETS, SERVICES } from '../objects/kinds.ts';
import type { KubeObject } from '../objects/object.ts';
import type { Resource } from '../objects/resource.ts';
import { allReferencesOf } from '../objects/workloads/pod-references.ts';
import { isScaledToZero } from '../relations/pod-groups.ts';
import { podMakersBehind } from '../relations/traffic.ts';
import { WORKLOADS } from '../objects/workloads/rollout.ts';
import type { CauseGroups } from './cause-groups.ts';
import { formatKeyEdit } from './errors/config-edits.ts';
import { formatExtent, isError, kindsOf, lineOf, type LoggedError } from './errors/logged-errors.ts';
import type { Program } from './errors/programs.ts';
import type { LogSurvey } from './errors/survey-logs.ts';
import { lastRolloutOf } from './facts/rollouts.ts';
import { keyOf, refOf } from '../objects/object-ref.ts';
import type { ObjectRef } from './finding.ts';
import { HOUR, type Snapshot } from './snapshot.ts';

const MOST_ERRORS_OF_A_PROGRAM = 2;
/** Each has to be masked before it can be judged. */
const MOST_ERRORS_LOOKED_AT = 20;
const WORDS_FOR_COURSE = {
  stopped: 'an error that has stopped',
  unanswered: 'an error that is not seen to repeat now',
  ongoing: 'it keeps warning of a call that fails',
};
/** Each costs a request. */
const MOST_ROLLOUTS_READ = 10;
const TRAFFIC: Resource<KubeObject>[] = [SERVICES, INGRESSES, NETWORK_POLICIES];

type DatedLead = Lead & { time: number };

const newestFirst = (a: DatedLead, b: DatedLead): number => b.time - a.time;

function pastErrorsOf({ owner, pods, errors }: Program, snapshot: Snapshot): DatedLead[] {
  // An older error matters only if the program has said nothing since.
  const isNews = ({ pattern: { last }, log }: LoggedError): boolean =>
    log.readAt === undefined || log.readAt - (last.time ?? 0) < HOUR * 1000 || last.time === log.lastTime;
  const isFailingCall = (error: LoggedError): boolean =>
    error.pattern.level === 'warning' && error.course === 'ongoing' && kindsOf(error).size > 0;
  const latestFirst = errors.filter(isNews).sort((a, b) => b.pattern.last.line - a.pattern.last.line);
  const shown = latestFirst.slice(0, MOST_ERRORS_LOOKED_AT).filter((error) => isError(error) || isFailingCall(error));
  return shown.slice(0, MOST_ERRORS_OF_A_PROGRAM).map((error) => {
    const { time } = error.pattern.last;
    // Asking for the redactor makes the answer say where the masking was not certain.
    snapshot.redactorFor(error.pod);
    const lastAt = time === undefined ? undefined : formatTime(time);
    const last = error.count > 1 && lastAt ? `, last at ${lastAt}` : '';
    const where = error.pods.length < pods.length ? `, in ${error.pod.metadata.name}` : '';
    const text = `${WORDS_FOR_COURSE[error.course]} (${formatExtent(error)}${last}${where}): ${lineOf(error)}`;
    return { object: refOf(owner), text, error_at: isError(error) ? lastAt : undefined, time: time ?? 0 };
  });
}

function specEditOf(object: KubeObject, snapshot: Snapshot): DatedLead[] {
  const [edit] = specEditsOf(object);
  if (!edit || !snapshot.isRecent(edit.time, HOUR)) return [];
  const time = Date.parse(edit.time);
  const { fields } = edit;
  const which = fields.length <= 3 ? `: ${listSome(fields)}` : '';
  return [{ object: refOf(object), text: `edited at ${formatTime(time)} by ${edit.manager}${which}`, time }];
}

/** `editedAt` dates a rollback, which brings back a revision that was made long before. */
function rolloutOf(workload: KubeObject, editedAt: number, snapshot: Snapshot): DatedLead | undefined {
  const rollout = lastRolloutOf(workload, snapshot);
  if (!rollout || !snapshot.isRecent(rollout.to.createdAt, HOUR)) return undefined;
  const { to, changes, isRestart, isRollback } = rollout;
  const time = isRollback ? editedAt : Date.parse(to.createdAt ?? '');
  const object = refOf(workload);
  if (isRestart && !isRollback) return { object, text: `restarted at ${formatTime(time)}`, time };
  const what = isRollback ? 'rolled back, and last edited' : `rolled out revision ${to.number}`;
  const paths = changes.map(({ path }) => formatFieldPath(path));
  return { object, text: `${what} at ${formatTime(time)}; the rollout changed ${listSome(paths, 3)}`, time };
}

function workloadChanges(snapshot: Snapshot): DatedLead[] {
  const workloads = WORKLOADS.flatMap((resource) => snapshot.all(resource) ?? []);
  const edited = workloads.flatMap((workload) => specEditOf(workload, snapshot).map((edit) => ({ workload, edit })));
  edited.sort((a, b) => newestFirst(a.edit, b.edit));
  return edited.map(
    ({ workload, edit }, index) => (index < MOST_ROLLOUTS_READ && rolloutOf(workload, edit.time, snapshot)) || edit,
  );
}

/** The metadata of the ConfigMaps and Secrets. */
export function settingsIn(snapshot: Snapshot): KubeObject[] {
  const kinds: Resource<KubeObject>[] = [CONFIG_MAPS, SECRETS];
  return kinds.flatMap((kind) => snapshot.all(kind, { metadataOnly: true }) ?? []);
}

function configChanges(snapshot: Snapshot): DatedLead[] {
  return settingsIn(snapshot).flatMap((object) => {
    const [edit] = keyEditsOf(object);
    if (!edit || !snapshot.isRecent(edit.time, HOUR)) return [];
    return [{ object: refOf(object), text: formatKeyEdit(edit), time: Date.parse(edit.time) }];
  });
}

/** The named workload is set to call these, though it logs no error about them. */
function idleDependencies({ dependencies }: LogSurvey, snapshot: Snapshot): DatedLead[] {
  return dependencies.flatMap((service) => {
    const workloads = podMakersBehind(service, snapshot);
    const text = `it is scaled to 0, so Service ${service.metadata.name}, a dependency, has no endpoint`;
    return workloads.every(isScaledToZero) ? workloads.map((idle) => ({ object: refOf(idle), text, time: 0 })) : [];
  });
}

/** The objects that matter to one that was asked about: its pods' owners and settings, and what they call. */
function relevantTo(isAsked: (ref: ObjectRef) => boolean, { sample, programs, dependencies }: LogSurvey) {
  const near = sample.named ? programs : programs.filter(({ owner }) => isAsked(refOf(owner)));
  const settings = near.flatMap(({ pods: [pod] }) =>
    pod?.spec
      ? allReferencesOf(pod.spec).map(({ kind, name }) => ({ kind, name, namespace: pod.metadata.namespace }))
      : [],
  );
  const keys = new Set([...near.map(({ owner }) => refOf(owner)), ...settings, ...dependencies.map(refOf)].map(keyOf));
  return (ref: ObjectRef): boolean => isAsked(ref) || keys.has(keyOf(ref));
}

/** Errors first, then changes, each newest first. What a finding already says is left out. */
export function leadsIn(
  logs: LogSurvey,
  groups: CauseGroups,
  isAsked: ((ref: ObjectRef) => boolean) | undefined,
  snapshot: Snapshot,
): Lead[] {
  const isRelevant = isAsked ? relevantTo(isAsked, logs) : () => true;
  const programs = logs.programs.filter(
    ({ owner }) => isRelevant(refOf(owner)) && !groups.touching(refOf(owner)).some(({ errors }) => errors),
  );
  const errors = programs.flatMap((program) => pastErrorsOf(program, snapshot));

  const traffic = TRAFFIC.flatMap((resource) => snapshot.all(resource) ?? []);
  const changes = [
    ...workloadChanges(snapshot),
    ...configChanges(snapshot),
    ...traffic.flatMap((object) => specEditOf(object, snapshot)),
  ].filter(({ object }) => isRelevant(object));

  const blamed = new Set(groups.all().map(({ object }) => keyOf(object)));
  const unblamed = (leads: DatedLead[]) => leads.filter(({ object }) => !blamed.has(keyOf(object)));
  const leads = [
    ...unblamed(idleDependencies(logs, snapshot)),
    ...errors.sort(newestFirst),
    ...unblamed(changes).sort(newestFirst),
  ];
  return leads.map(({ object, text, error_at }) => ({ object, text, error_at }));
}
