// The way from a tool's arguments to a plan, and from an approved plan to the cluster.
import { RefusedError, textsIn, type CallContext, type Preview, type ToolResult } from '@bowline/kit';
import type { Clusters } from '../../cluster/reachable-clusters.ts';
import type { ChangeStore } from '../undo/store.ts';
import { execute } from './execute.ts';
import { formatPlan, formatQuestion } from './format.ts';
import { openForWrites } from '../steps/permission.ts';
import type { PlanKey } from './plan-key.ts';
import { makePlan, type Plan, type Proposal } from './plan.ts';
import type { WriteContext } from '../steps/step.ts';
import { OutdatedError } from '../steps/run-step.ts';
import type { WriteState } from './write-state.ts';

export interface WriteRequest {
  context: string | undefined;
  /** The ID of a plan that the caller fetched. */
  plan?: string | undefined;
  /** For a tool whose arguments are not those of `k8s_plan`: a call with no ID is answered with the plan. */
  givesOwnPlan?: boolean;
  /** Whether what is asked of each object stands in the call itself, and not in a file or an earlier change. */
  isWrittenInCall?: boolean;
  propose(writeContext: WriteContext, changes: ChangeStore): Promise<Proposal>;
}

type Call = CallContext & { clusters: Clusters; writeState: WriteState };

const ADVICE_BYTES = 100;
const OUTDATED =
  'Nothing was written: that is not the plan as it stands now. The object has changed, or the arguments have. The new plan:\n';

async function planFor(
  request: WriteRequest,
  { clusters, writeState, signal, redactor }: Call,
): Promise<{ writeContext: WriteContext; plan: Plan }> {
  const writeContext = { cluster: await openForWrites(clusters, request.context, signal), redactor };
  const proposal = await request.propose(writeContext, writeState.changes);
  return {
    writeContext,
    plan: await makePlan(writeContext, proposal, writeState.key, writeState.changes.secretUndoEnds),
  };
}

function outdated(plan: Plan, { redactor, maxBytes }: Call): Error {
  return new Error(OUTDATED + formatPlan(plan, redactor, maxBytes - OUTDATED.length));
}

async function approvedPlan(request: WriteRequest, call: Call): Promise<{ writeContext: WriteContext; plan: Plan }> {
  const made = await planFor(request, call);
  const fetched = call.isReplanned ? undefined : request.plan?.replace(/^plan:/, '').trim();
  const given = [fetched, call.previewId].map((id) => id?.split('.')[0]);
  if (given.some((id) => id !== undefined && id !== made.plan.id)) throw outdated(made.plan, call);
  return made;
}

export async function showPlan(request: WriteRequest, call: Call): Promise<string> {
  return formatPlan((await planFor(request, call)).plan, call.redactor, call.maxBytes);
}

/** Base64 may be written wrapped, and comes back from the API server in one piece. */
function textsAskedFor({ steps }: Plan): string[] {
  const texts = [...textsIn(steps.map(({ requested }) => requested.asked))];
  const encoded = texts.filter((text) => /^[A-Za-z\d+/=\r\n]+$/.test(text));
  return [...texts, ...encoded.map((text) => Buffer.from(text, 'base64').toString('base64'))];
}

/**
 * The plan's ID and, after a dot, one for what it will break. A question that has waited is asked anew if either has
 * changed. The write itself goes by the first alone.
 */
async function previewIdOf({ id, lastingBreakage }: Plan, key: PlanKey): Promise<string> {
  if (lastingBreakage.length === 0) return id;
  return `${id}.${await key.idOf(JSON.stringify(lastingBreakage.toSorted()))}`;
}

export async function previewWrite(request: WriteRequest, call: Call): Promise<Preview> {
  const { plan } = await approvedPlan(request, call);
  const written = request.isWrittenInCall ? textsAskedFor(plan) : [];
  const question = formatQuestion(plan, call.redactor.forApprover(written));
  const id = await previewIdOf(plan, call.writeState.key);
  const targets = plan.reachesElsewhere ? undefined : await call.clusters.targetsOf(plan.identity.server);
  const text = formatQuestion(plan, call.redactor);
  return { action: plan.action, text, question, id, startsWithTarget: true, targets };
}

export async function runWrite(request: WriteRequest, call: Call): Promise<ToolResult> {
  if ((request.plan ?? call.previewId) === undefined) {
    const advice = request.givesOwnPlan
      ? `If this is what you mean, call again with its ID as plan.\n${await showPlan(request, { ...call, maxBytes: call.maxBytes - ADVICE_BYTES })}`
      : 'Call k8s_plan with the same arguments, and pass the ID on its last line as plan.';
    throw new RefusedError(`Refused: a write needs its plan. ${advice}`);
  }
  const { writeContext, plan } = await approvedPlan(request, call);
  try {
    return await execute(writeContext, plan, call.writeState.changes, call.progress);
  } catch (error) {
    throw error instanceof OutdatedError ? outdated((await planFor(request, call)).plan, call) : error;
  }
}
