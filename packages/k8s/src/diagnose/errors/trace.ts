// Decides which of a program's errors are followed, and in which order causes are tried for them.
import type { PathStep } from '@bowline/kit';
import { keyOf, refOf } from '../../objects/object-ref.ts';
import { topOwnerOf } from '../../relations/owners.ts';
import type { CauseGroup, CauseGroups } from '../cause-groups.ts';
import type { Snapshot } from '../snapshot.ts';
import { intervalOf } from './ongoing.ts';
import { CauseFinder, firstFound } from './cause-finder.ts';
import { unexplained } from './causes/unexplained.ts';
import { currentTrouble, formatExtent, isError, lineOf, type LoggedError } from './logged-errors.ts';
import type { Program, Programs } from './programs.ts';
import { isNamed, targetsOf, type Target } from './targets.ts';

/** Of one program. Each costs the masking of its lines, and a few reads. */
const MOST_TRACED_ERRORS = 8;
const MOST_OTHER_ERRORS = 2;

interface Traced {
  error: LoggedError;
  targets: Target[];
}

const isGuessed = ({ link }: Target): boolean => link === 'guessed';

/** A warning that goes on, or an error with no sign of recovery. It counts only if the cluster's objects confirm it. */
function isDoubtful(error: LoggedError): boolean {
  if (error.pattern.level === 'warning') return error.course === 'ongoing';
  return error.course !== 'stopped' && isError(error);
}

export class Tracer {
  readonly #snapshot: Snapshot;
  readonly #groups: CauseGroups;
  readonly #programs: Programs;
  readonly #finder: CauseFinder;
  /** Empty while a program is being traced, so that programs which call each other end the walk. */
  readonly #causes = new Map<Program, CauseGroup[]>();
  readonly #guessed = new Set<LoggedError>();

  constructor(snapshot: Snapshot, groups: CauseGroups, programs: Programs) {
    this.#snapshot = snapshot;
    this.#groups = groups;
    this.#programs = programs;
    this.#finder = new CauseFinder(snapshot, groups, programs, (callee) => this.causesOf(callee));
  }

  /** Adds the causes of a program's errors to the groups, and gives them. Empty if none of its errors is going on. */
  causesOf(program: Program): CauseGroup[] {
    const known = this.#causes.get(program);
    if (known) return known;
    this.#causes.set(program, []);
    const causes = this.#groups.guarding(program.owner, () => this.#trace(program)) ?? [];
    this.#causes.set(program, causes);
    return causes;
  }

  /** The cause that the cluster's objects confirm, for a call whose address the error itself gives. */
  confirmedCauseOf(error: LoggedError): CauseGroup | undefined {
    return this.#finder.inState(error, targetsOf(error, this.#snapshot).filter(isNamed));
  }

  /** Adds an error to a finding: as a line of evidence, and its pods as affected. */
  quote(group: CauseGroup, error: LoggedError, verb = 'logs'): void {
    // Asking for the redactor makes the answer say where the masking was not certain.
    this.#snapshot.redactorFor(error.pod);
    const { kind, metadata } = topOwnerOf(error.pod, this.#snapshot);
    const link = this.#guessed.has(error) ? ', naming no address: only its settings lead here' : '';
    const line = `${kind} ${metadata.name} ${verb} (${formatExtent(error)}${link}): ${lineOf(error)}`;
    this.#groups.addErrors(group, error.pods, intervalOf(error.pattern), line);
  }

  /** Notes the way from a program to the cause: through the Service that it calls, and on along its callee's way. */
  #addTrail(group: CauseGroup, program: Program, targets: readonly Target[]): void {
    const trails = (group.trails ??= new Map<string, PathStep[]>());
    const services = targets.flatMap(({ path }) => path.service ?? []);
    const service = services.find((one) => group.involved.has(keyOf(refOf(one))));
    // With no trail yet there is no callee with one, and asking for the callees would read their logs.
    const callees = service && trails.size > 0 ? this.#programs.behind(service) : [];
    const onward =
      firstFound(callees, ({ owner }) => (owner === program.owner ? undefined : trails.get(keyOf(refOf(owner))))) ?? [];
    const called = service ? [{ object: refOf(service), text: 'is called' }] : [];
    const caller = refOf(program.owner);
    trails.set(keyOf(caller), [{ object: caller, text: 'logs errors' }, ...called, ...onward]);
  }

  #trace(program: Program): CauseGroup[] {
    const trouble = currentTrouble(program.errors);
    const causes = new Set(this.#causesOfTrouble(trouble, program));
    const doubtful = program.errors.filter((error) => isDoubtful(error) && !trouble.includes(error));
    for (const error of doubtful.slice(0, MOST_TRACED_ERRORS)) {
      const cause = this.confirmedCauseOf(error);
      if (!cause || causes.has(cause)) continue;
      this.#addTrail(cause, program, targetsOf(error, this.#snapshot));
      this.quote(cause, error);
      causes.add(cause);
    }
    return [...causes];
  }

  #causesOfTrouble(trouble: readonly LoggedError[], program: Program): CauseGroup[] {
    const [first, ...rest] = trouble;
    if (!first) return [];
    const traced = trouble
      .slice(0, MOST_TRACED_ERRORS)
      .map((error) => ({ error, targets: targetsOf(error, this.#snapshot) }));
    const causeByError = this.#causesPointedTo(traced) ?? this.#likeliestCause(traced);
    if (!causeByError) return [this.#addUnexplained(first, rest, program)];

    const causes = new Set<CauseGroup>();
    for (const [error, cause] of causeByError) {
      if (causes.has(cause)) continue;
      this.#addTrail(cause, program, traced.find((one) => one.error === error)?.targets ?? []);
      this.quote(cause, error);
      causes.add(cause);
    }
    const [main] = causes;
    const others = trouble.filter((error) => !causeByError.has(error)).slice(0, MOST_OTHER_ERRORS);
    for (const error of others) if (main) this.quote(main, error, 'also logs');
    return [...causes];
  }

  /** The causes to which the errors' own words lead. */
  #causesPointedTo(traced: readonly Traced[]): Map<LoggedError, CauseGroup> | undefined {
    const causes = new Map<LoggedError, CauseGroup>();
    for (const { error, targets } of traced) {
      const pointedTo = targets.filter((target) => !isGuessed(target));
      const cause = this.#finder.inState(error, pointedTo) ?? this.#finder.inCallee(error, pointedTo);
      if (cause) causes.set(error, cause);
    }
    return causes.size > 0 ? causes : undefined;
  }

  /** One cause, from the program's settings, else from timing, else from who refuses it. */
  #likeliestCause(traced: readonly Traced[]): Map<LoggedError, CauseGroup> | undefined {
    const finder = this.#finder;
    const ways: ((one: Traced) => CauseGroup | undefined)[] = [
      (one) => this.#guessFromSettings(one),
      ({ error, targets }) => finder.inTime(error, targets),
      ({ error, targets }) => finder.inSilentCallee(error, targets),
    ];
    return firstFound(ways, (find) =>
      firstFound(traced, (one) => {
        const cause = find(one);
        return cause && new Map([[one.error, cause]]);
      }),
    );
  }

  #guessFromSettings({ error, targets }: Traced): CauseGroup | undefined {
    const guessed = targets.filter(isGuessed);
    const cause = this.#finder.inState(error, guessed) ?? this.#finder.inCallee(error, guessed);
    if (cause) this.#guessed.add(error);
    return cause;
  }

  #addUnexplained(first: LoggedError, rest: readonly LoggedError[], program: Program): CauseGroup {
    const cause = unexplained(first, rest, program.pods, this.#snapshot);
    const group = this.#groups.add({ subject: first.pod, cause });
    this.#addTrail(group, program, []);
    for (const { pods, pattern } of [first, ...rest]) this.#groups.addErrors(group, pods, intervalOf(pattern));
    return group;
  }
}
