import { failureKind, mapInParallel, messageOf } from '@bowline/kit';
import { identify, type Identity } from '../clusters/identity.ts';
import { knowingSecretsAmong } from '../masking/show.ts';
import { canonicalJson, type Fields } from '../objects/json.ts';
import type { KubeObject } from '../objects/object.ts';
import { undoDataOf, type UndoData } from '../undo/capture.ts';
import { obstacleFinder } from '../undo/obstacles.ts';
import { whatItDestroys } from '../undo/reversible.ts';
import { whatElseGoes } from './casualties.ts';
import { fingerprintOf, whatIsDrawnAnew } from './fingerprint.ts';
import { requireWritable } from './permission.ts';
import type { PlanKey } from './plan-key.ts';
import { whatPutsItBack } from './reverters.ts';
import { planStep, titleOfSubject, verbOf, type Intent, type Scene, type Step } from './step.ts';

const MOST_FAULTS = 20;

/** Work that follows the writes, is no change to an object, and cannot be undone: a drain's evictions. */
export interface Sequel {
  /** For the plan's ID. */
  approved: Fields;
  lines: string[];
  irreversible: string | undefined;
  run(progress: (message: string) => void): Promise<{ lines: string[]; isComplete: boolean }>;
}

/** What an action makes of its arguments. */
export interface Proposal {
  /** "scale Deployment shop/web to 3". It is stored, so it holds no value. */
  summary: string;
  intents: Intent[];
  /** In place of a plain dry run. */
  planStep?: (intent: Intent) => Promise<Step>;
  warnings?: string[];
  sequel?: Sequel;
  /** The change that it takes back. */
  undoes?: string;
}

export interface PlannedStep extends Step {
  /** The object itself, where `before` is only its scale. */
  whole: KubeObject | undefined;
  undo: UndoData;
  /** What would refuse its undo, as things stand. */
  obstacle?: string | undefined;
  /** The data that goes with it. */
  losses?: string[];
}

export interface Plan extends Pick<Proposal, 'summary' | 'sequel' | 'undoes'> {
  id: string;
  identity: Identity;
  steps: PlannedStep[];
  warnings: string[];
}

/** Reports every document that is wrong, not the first alone. */
async function planAll({ intents }: Proposal, planOne: (intent: Intent) => Promise<Step>): Promise<Step[]> {
  const faults: { title: string; error: unknown }[] = [];
  const steps = await mapInParallel(intents, (intent) =>
    planOne(intent).catch((error: unknown) => void faults.push({ title: titleOfSubject(intent.subject), error })),
  );
  const worst = faults.find(({ error }) => failureKind(error) === 'refused') ?? faults[0];
  if (!worst) return steps.filter((step) => step !== undefined);
  const lines = faults.map(({ title, error }) => (intents.length > 1 ? `${title}: ` : '') + messageOf(error));
  const failure = worst.error instanceof Error ? worst.error : new Error();
  const more = lines.length > MOST_FAULTS ? [`and ${lines.length - MOST_FAULTS} more`] : [];
  failure.message = ['Nothing was written.', ...lines.slice(0, MOST_FAULTS), ...more].join('\n');
  throw failure;
}

async function assess(scene: Scene, step: Step, findObstacle: ReturnType<typeof obstacleFinder>): Promise<PlannedStep> {
  const { cluster, redactor } = scene;
  const { subject } = step.intent;
  if (verbOf(step) === 'leave') return { ...step, whole: step.before, undo: {} };
  // A role may cover a workload's scale and not the workload.
  const whole = subject.subresource
    ? await cluster.find({ ...subject, subresource: undefined }).catch(() => undefined)
    : step.before;
  const undo = undoDataOf(step, whole, redactor);
  const [gone, reverters, obstacle] = await Promise.all([
    whatElseGoes(cluster, step),
    whatPutsItBack(cluster, step, whole),
    undo.irreversible ? undefined : findObstacle(step),
  ]);
  const said = step.warnings.map((warning) => `the API server warns: ${warning}`);
  const warnings = [...gone.lines, ...reverters, ...said, ...whatIsDrawnAnew(step)];
  return { ...step, whole, warnings, undo, obstacle, losses: gone.data };
}

function requireHarmless(step: PlannedStep): void {
  const harm = whatItDestroys(step, step.whole);
  if (harm)
    throw new Error(
      `Nothing was written. Undo leaves ${titleOfSubject(step.intent.subject)} alone: if set back, ${harm}.`,
    );
}

export async function makePlan(scene: Scene, proposal: Proposal, key: PlanKey): Promise<Plan> {
  const { cluster } = scene;
  const { summary, sequel, undoes, warnings = [] } = proposal;
  for (const { subject } of proposal.intents) await requireWritable(cluster, subject);
  const [identity, dryRuns] = await Promise.all([
    identify(cluster),
    planAll(proposal, proposal.planStep ?? ((intent) => planStep(scene, intent))),
  ]);
  const objects = dryRuns.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const knowing = { cluster, redactor: knowingSecretsAmong(objects, scene.redactor) };
  const findObstacle = obstacleFinder(cluster);
  const steps = await mapInParallel(dryRuns, (step) => assess(knowing, step, findObstacle));
  if (undoes) steps.forEach(requireHarmless);
  const approved = steps.map((step) => [fingerprintOf(step), step.undo.irreversible, step.losses]);
  const id = await key.idOf(canonicalJson([identity, undoes, approved, sequel?.approved]));
  return { id, identity, summary, steps, warnings, sequel, undoes };
}
