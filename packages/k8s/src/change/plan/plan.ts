import { failureKind, mapInParallel, messageOf, nameInAction } from '@bowline/kit';
import { CLAIMS, PODS } from '../../objects/kinds.ts';
import { isSameResource } from '../../objects/resource.ts';
import { identify, runsAs, type Identity } from '../../cluster/identity.ts';
import { knowingSecretsAmong } from '../../objects/masking/show.ts';
import { canonicalJson, type Fields } from '../../objects/json.ts';
import type { KubeObject } from '../../objects/object.ts';
import { undoDataOf, type UndoData } from '../undo/capture.ts';
import { obstacleFinder } from '../undo/obstacles.ts';
import { doubtAboutRules } from '../undo/one-way-rules.ts';
import { whatItDestroys } from '../undo/what-is-reversible.ts';
import { dryRunUndo } from '../undo/dry-run.ts';
import { whatItBreaks } from './breakage/breakage.ts';
import { effectsOf } from './breakage/effects.ts';
import { findDeletionImpacts, NO_DELETION_IMPACT, type DeletionImpact } from './deletion-impact.ts';
import { fingerprintOf, allocationWarnings } from '../steps/fingerprint.ts';
import { requireWritable } from '../steps/permission.ts';
import type { PlanKey } from './plan-key.ts';
import { revertWarnings } from './revert-warnings.ts';
import {
  objectsIn,
  planStep,
  titleOfSubject,
  verbOf,
  type RequestedChange,
  type Step,
  type WriteContext,
} from '../steps/step.ts';

const MOST_FAULTS = 20;

/** Work that follows the writes, is no change to an object, and cannot be undone: a drain's evictions. */
export interface FollowUp {
  /** The facts that an approval covers. They go into the plan's ID. */
  approved: Fields;
  lines: string[];
  irreversible: string | undefined;
  run(progress: (message: string) => void): Promise<{ lines: string[]; isComplete: boolean }>;
}

/** What an action makes of its arguments. */
export interface Proposal {
  /** "scale Deployment shop/web to 3". It is stored, so it holds no value. */
  summary: string;
  /** Names the write for its question, once the dry runs are known: "Scale web from 2 to 3". */
  actionOf: (steps: readonly Step[]) => string;
  requestedChanges: RequestedChange[];
  /** Plans one change, for an action that needs more than the usual dry run. */
  planStep?: (requested: RequestedChange) => Promise<Step>;
  warnings?: string[];
  followUp?: FollowUp;
  /** The change that it takes back. */
  undoes?: string;
  /** What of that change it cannot take back. */
  notTakenBack?: string[];
  /** Whether it makes a controller change another cluster. */
  reachesElsewhere?: boolean;
}

export interface PlannedStep extends Step {
  /** The object itself, where `before` is only its scale. */
  fullObject: KubeObject | undefined;
  undo: UndoData;
  /** What would refuse its undo, as things stand. */
  obstacle?: string | undefined;
  /** Why its undo may be refused, where that cannot be checked. */
  doubt?: string | undefined;
  deletionImpact: DeletionImpact;
}

export interface Plan extends Pick<Proposal, 'summary' | 'followUp' | 'undoes' | 'notTakenBack' | 'reachesElsewhere'> {
  id: string;
  /** "Scale web from 2 to 3 in staging" */
  action: string;
  identity: Identity;
  steps: PlannedStep[];
  warnings: string[];
  /** What else in the cluster it will break. */
  breakage: string[];
  /** Those of these lines that do not change as pods come and go. */
  lastingBreakage: string[];
  /** See `ChangeStore.secretUndoEnds`. */
  secretUndoEnds: string | undefined;
}

/** Reports every document that is wrong, not the first alone. */
async function planAll(
  { requestedChanges }: Proposal,
  planOne: (requested: RequestedChange) => Promise<Step>,
): Promise<Step[]> {
  const faults: { title: string; error: unknown }[] = [];
  const steps = await mapInParallel(requestedChanges, async (requested) => {
    try {
      return await planOne(requested);
    } catch (error) {
      faults.push({ title: titleOfSubject(requested.subject), error });
      return undefined;
    }
  });
  const worst = faults.find(({ error }) => failureKind(error) === 'refused') ?? faults[0];
  if (!worst) return steps.filter((step) => step !== undefined);
  const lines = faults.map(({ title, error }) => (requestedChanges.length > 1 ? `${title}: ` : '') + messageOf(error));
  const failure = worst.error instanceof Error ? worst.error : new Error();
  const more = lines.length > MOST_FAULTS ? [`and ${lines.length - MOST_FAULTS} more`] : [];
  failure.message = ['Nothing was written.', ...lines.slice(0, MOST_FAULTS), ...more].join('\n');
  throw failure;
}

type ObstacleFinder = ReturnType<typeof obstacleFinder>;

async function checkUndo({ cluster, redactor }: WriteContext, step: Step, findObstacle: ObstacleFinder) {
  const obstacle = await findObstacle(step);
  if (obstacle) return { obstacle };
  const [answer, doubt] = await Promise.all([dryRunUndo(cluster, step, redactor), doubtAboutRules(cluster, step)]);
  return { doubt, ...answer };
}

async function addUndoAndWarnings(
  writeContext: WriteContext,
  step: Step,
  deletionImpact: DeletionImpact,
  findObstacle: ObstacleFinder,
): Promise<PlannedStep> {
  const { cluster, redactor } = writeContext;
  const { subject } = step.requested;
  if (verbOf(step) === 'leave') return { ...step, fullObject: step.before, undo: {}, deletionImpact };
  // A role may cover a workload's scale and not the workload.
  const fullObject = subject.subresource
    ? await cluster.find({ ...subject, subresource: undefined }).catch(() => undefined)
    : step.before;
  const undo = undoDataOf(step, fullObject, redactor);
  const [reverters, reservations] = await Promise.all([
    revertWarnings(cluster, step, fullObject),
    undo.irreversible ? {} : checkUndo(writeContext, step, findObstacle),
  ]);
  const serverWarnings = step.warnings.map((warning) => `the API server warns: ${warning}`);
  const warnings = [...deletionImpact.notes, ...reverters, ...serverWarnings, ...allocationWarnings(step)];
  return { ...step, fullObject, warnings, undo, deletionImpact, ...reservations };
}

/** An undo is expected to lose nothing, so one that would destroy data is refused. */
function requireHarmless(step: PlannedStep): void {
  // A claim that a pod owns lasts no longer than that pod anyway.
  const claims = step.deletionImpact.dependents.filter(
    ({ resource, fate, owners }) =>
      isSameResource(resource, CLAIMS) && fate === 'lost' && owners.some(({ kind }) => kind !== PODS.kind),
  );
  const harm =
    claims.length > 0
      ? 'it deletes claims that it has come to own, with their data'
      : whatItDestroys(step, step.fullObject);
  if (harm)
    throw new Error(
      `Nothing was written. Undo leaves ${titleOfSubject(step.requested.subject)} alone: if set back, ${harm}.`,
    );
}

/** The facts about a step that an approval covers. They go into the plan's ID. */
function approvalOf(step: PlannedStep): unknown {
  const { undo, deletionImpact, obstacle, doubt } = step;
  const reservations = [obstacle !== undefined, doubt !== undefined, deletionImpact.unlisted.length > 0];
  return [fingerprintOf(step), undo.irreversible, deletionImpact.approved, reservations];
}

/** The same for two plans only if an approval of one covers the other. */
export function idOfPlan(
  plan: Pick<Plan, 'identity' | 'undoes' | 'steps' | 'followUp'> & { runsAs: unknown },
  key: PlanKey,
): Promise<string> {
  const { identity, undoes, steps, followUp } = plan;
  return key.idOf(canonicalJson([identity, plan.runsAs, undoes, steps.map(approvalOf), followUp?.approved]));
}

export async function makePlan(
  writeContext: WriteContext,
  proposal: Proposal,
  key: PlanKey,
  secretUndoEnds: string | undefined,
): Promise<Plan> {
  const { cluster } = writeContext;
  const { summary, followUp, undoes, notTakenBack, reachesElsewhere, warnings = [] } = proposal;
  for (const { subject } of proposal.requestedChanges) await requireWritable(cluster, subject);
  const [identity, dryRuns] = await Promise.all([
    identify(cluster),
    planAll(proposal, proposal.planStep ?? ((requested) => planStep(writeContext, requested))),
  ]);
  const maskingContext = { cluster, redactor: knowingSecretsAmong(objectsIn(dryRuns), writeContext.redactor) };
  const deletionImpacts = await findDeletionImpacts(cluster, dryRuns);
  const findObstacle = obstacleFinder(cluster);
  const steps = await mapInParallel(dryRuns, (step) =>
    addUndoAndWarnings(maskingContext, step, deletionImpacts.get(step) ?? NO_DELETION_IMPACT, findObstacle),
  );
  if (undoes) steps.forEach(requireHarmless);
  const breakage = await whatItBreaks(cluster, effectsOf(steps));
  const id = await idOfPlan({ identity, runsAs: runsAs(cluster), undoes, steps, followUp }, key);
  return {
    id,
    identity,
    summary,
    action: `${proposal.actionOf(steps)} in ${nameInAction(identity.context)}`,
    steps,
    warnings,
    ...breakage,
    followUp,
    undoes,
    notTakenBack,
    reachesElsewhere,
    secretUndoEnds,
  };
}
