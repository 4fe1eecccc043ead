// The places in which the cause of one error is looked for. Each method adds the cause that it finds to the groups.
import { isA, NETWORK_POLICIES, SERVICES, type Pod, type Service } from '../../objects/kinds.ts';
import { topOwnerOf } from '../../relations/owners.ts';
import type { Block } from '../../relations/reach.ts';
import type { CauseGroup, CauseGroups } from '../cause-groups.ts';
import { keyOf, refOf } from '../../objects/object-ref.ts';
import type { Cause } from '../finding.ts';
import type { Snapshot } from '../snapshot.ts';
import { isBurst } from './ongoing.ts';
import { blockedCall, fitsError } from './causes/blocked-call.ts';
import { dependencyDown } from './causes/dependency-down.ts';
import { forbidden } from './causes/forbidden.ts';
import { hostAlias } from './causes/host-alias.ts';
import { stoppedListening, wrongListener } from './causes/listener.ts';
import { changeBefore, changesToPod, changesToService } from './causes/recent-change.ts';
import { staleAddress, staleCredential, staleValuesOf } from './causes/stale-value.ts';
import { wrongScheme } from './causes/wrong-scheme.ts';
import { isError, currentTrouble, kindsOf, textOf, type LoggedError } from './logged-errors.ts';
import { beganTogether } from './onset.ts';
import type { Program, Programs } from './programs.ts';
import type { Target } from './targets.ts';

/** The rules about a Service itself after which no call to it works. */
const TAKES_SERVICE_DOWN = new Set(['selector-matches-nothing', 'target-port', 'dependency-down']);
const RESTARTS_PODS = new Set(['out-of-memory', 'crash', 'probe-kills', 'probe-port']);

export function firstFound<Item, Found>(
  items: readonly Item[],
  find: (item: Item) => Found | undefined,
): Found | undefined {
  for (const item of items) {
    const found = find(item);
    if (found) return found;
  }
  return undefined;
}

/** Whether a cause in a Service that still has endpoints would give its callers this error. */
function failsSomeCalls({ rule }: Cause, error: LoggedError): boolean {
  if (rule === 'selector-catches-stranger') return true;
  if (rule === 'certificate-expired') return /certificate|x509/i.test(textOf(error));
  return RESTARTS_PODS.has(rule) && kindsOf(error).has('connection');
}

/** Whether the program that is called has errors that would give its caller this one. */
function failsWith(callee: Program, error: LoggedError): boolean {
  const trouble = currentTrouble(callee.errors);
  if (kindsOf(error).size > 0) return trouble.length > 0;
  // The error says nothing of a call. It may still repeat the other's words, or have begun with it.
  return trouble.some((own) => sharesPhrase(textOf(own), textOf(error)) || beganTogether(own, error));
}

function sharesPhrase(a: string, b: string): boolean {
  const phrases = a.match(/(?:\b[a-z]+ ){4}[a-z]+/g) ?? [];
  return phrases.some((phrase) => b.includes(phrase));
}

/** A host that is no Service, and is like none. Of several that do not resolve, it is the likeliest to be unused. */
const isLoneName = ({ path: { block } }: Target): boolean =>
  block?.kind === 'no-such-service' && block.similar.length === 0;

const reachedServices = (targets: readonly Target[]): Service[] =>
  targets.flatMap(({ path }) => (path.block ? [] : (path.service ?? [])));

export class CauseFinder {
  readonly #snapshot: Snapshot;
  readonly #groups: CauseGroups;
  readonly #programs: Programs;
  readonly #causesOf: (callee: Program) => CauseGroup[];

  constructor(
    snapshot: Snapshot,
    groups: CauseGroups,
    programs: Programs,
    causesOf: (callee: Program) => CauseGroup[],
  ) {
    this.#snapshot = snapshot;
    this.#groups = groups;
    this.#programs = programs;
    this.#causesOf = causesOf;
  }

  /** What the cluster's objects confirm: in the caller's permissions and old values, or on the way to a target. */
  inState(error: LoggedError, targets: readonly Target[]): CauseGroup | undefined {
    const snapshot = this.#snapshot;
    const own =
      forbidden(error, snapshot) ??
      staleCredential(error, error.pod, snapshot) ??
      staleAddress(error, targets, snapshot);
    if (own) return this.#addWithChange(error.pod, own, error);

    const loneNames = targets.filter(isLoneName);
    // If the error names none of several such hosts, there is no telling which one it is about.
    const candidates = loneNames.filter(({ link }) => link !== 'guessed' || loneNames.length === 1);
    const likeliestFirst = [...targets.filter((target) => !isLoneName(target)), ...candidates];
    return firstFound(likeliestFirst, (target) => this.#onPath(error, target));
  }

  /** The way is open, so the fault may be in the program that is called: in its state, or in its own errors. */
  inCallee(error: LoggedError, targets: readonly Target[]): CauseGroup | undefined {
    return firstFound(reachedServices(targets), (service) => {
      this.#programs.judgeIfElsewhere(service);
      const found = this.#groups.touching(refOf(service));
      const callees = this.#programs.behind(service);
      return (
        found.find(({ observations }) => failsSomeCalls(observations[0].cause, error)) ??
        firstFound(callees, (callee) => (failsWith(callee, error) ? this.#causesOf(callee)[0] : undefined)) ??
        this.#inPodsOf(callees, error, (pod) => staleCredential(error, pod, this.#snapshot))
      );
    });
  }

  /** A change to the program, or to one that it calls, shortly before the error began. */
  inTime(error: LoggedError, targets: readonly Target[]): CauseGroup | undefined {
    const isOfCall = kindsOf(error).size > 0;
    const services = reachedServices(targets.filter(({ link }) => link !== 'guessed' || isOfCall));
    const callees = services.flatMap((service) => this.#programs.behind(service));
    const pods = [error.pod, ...callees.flatMap((callee) => callee.pods.slice(0, 1))];
    const changes = [
      ...pods.flatMap((pod) => changesToPod(pod, this.#snapshot)),
      ...services.flatMap((service) => changesToService(service, this.#snapshot)),
      ...staleValuesOf(error.pod, this.#snapshot),
    ];
    const change = changeBefore(error, changes, this.#snapshot);
    return change && this.#groups.add(change);
  }

  /** A program that is Ready and refuses connections, for no reason that its settings give. */
  inSilentCallee(error: LoggedError, targets: readonly Target[]): CauseGroup | undefined {
    // Only errors that keep coming show that it still refuses.
    if (!kindsOf(error).has('refused') || isBurst(error.pattern)) return undefined;
    return firstFound(targets, ({ path: { verdict, service }, address, link }) => {
      if (verdict !== 'allowed' || !service || link === 'guessed') return undefined;
      const callees = this.#programs.behind(service);
      return this.#inPodsOf(callees, error, (pod, callee) => stoppedListening(pod, callee.errors, service, address));
    });
  }

  #onPath(error: LoggedError, target: Target): CauseGroup | undefined {
    const { block, service } = target.path;
    const own = hostAlias(error, target, this.#snapshot) ?? wrongScheme(error, target);
    if (own) return this.#addWithChange(error.pod, own, error);
    if (!block) return service && this.#inListener(error, target, service);
    if (!fitsError(block, target, error)) return undefined;
    if (block.kind === 'dns-down') return this.#behind(block.service, block);
    const cause = blockedCall(block, target, error, this.#snapshot);
    if (!cause) return service && this.#behind(service, block);
    return this.#misspeltPolicy(block, error) ?? this.#addWithChange(error.pod, cause, error);
  }

  /** The policy that was meant to let the call through, if a rule on state has found it. */
  #misspeltPolicy(block: Block, error: LoggedError): CauseGroup | undefined {
    if (!('policies' in block)) return undefined;
    const closedPod = block.kind === 'ingress-policy' ? block.backend.object : error.pod;
    const related = [...block.policies, ...(closedPod ? [topOwnerOf(closedPod, this.#snapshot)] : [])];
    const found = related.flatMap((object) => this.#groups.touching(refOf(object)));
    return found.find(({ observations }) => observations[0].cause.rule === 'policy-selects-nothing');
  }

  /** Why nothing behind a Service answers. */
  #behind(service: Service, block: Block): CauseGroup {
    this.#programs.judgeIfElsewhere(service);
    const takesItDown = ({ observations: [{ subject, cause }] }: CauseGroup): boolean =>
      isA(SERVICES, subject)
        ? TAKES_SERVICE_DOWN.has(cause.rule)
        : cause.severity !== 'warning' && !isA(NETWORK_POLICIES, subject);
    const found = this.#groups.touching(refOf(service)).find(takesItDown);
    return found ?? this.#groups.add(dependencyDown(service, block, this.#snapshot));
  }

  #inListener(error: LoggedError, { address }: Target, service: Service): CauseGroup | undefined {
    const isRefused = kindsOf(error).has('refused');
    // A pod on which nothing listens refuses at once. Some programs do not say how they failed to connect.
    const mayBeRefused = kindsOf(error).has('connection') && !/timed? ?out|deadline/i.test(textOf(error));
    if (!isRefused && !mayBeRefused) return undefined;
    const callees = this.#programs.behind(service);
    return this.#inPodsOf(callees, error, (pod) => wrongListener(pod, service, address, isRefused, this.#snapshot));
  }

  /** Asks about one pod of each program. */
  #inPodsOf(programs: readonly Program[], error: LoggedError, find: (pod: Pod, program: Program) => Cause | undefined) {
    return firstFound(programs, (program) => {
      const [pod] = program.pods;
      const cause = pod && find(pod, program);
      return cause && this.#addWithChange(pod, cause, error);
    });
  }

  /** If a change brought the cause, that is said too, and a rollback is the fix where no other is certain. */
  #addWithChange(subject: Pod, cause: Cause, error: LoggedError): CauseGroup {
    const changes = cause.mayBeRollout ? changesToPod(subject, this.#snapshot) : [];
    const change = changeBefore(error, changes, this.#snapshot)?.cause;
    const evidence = [...(cause.evidence ?? []), change?.cause];
    // A program that only warns of a failure can do without that call.
    const severity = isError(error) ? cause.severity : 'warning';
    // Where the cause has a fix in another object, the edit may only have come at the same time.
    const isInEdited = !cause.fix || (change?.object && keyOf(cause.fix.arguments) === keyOf(change.object));
    const edit = cause.edit ?? (isInEdited ? change?.edit : undefined);
    return this.#groups.add({ subject, cause: { ...cause, severity, evidence, edit, fix: cause.fix ?? change?.fix } });
  }
}
