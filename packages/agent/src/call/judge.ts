// The steps of a call that change nothing: find the tool, validate, decide and preview.
import {
  previewForReaders,
  REDACTION_MARK_PROBLEM,
  RefusedError,
  withoutCredential,
  wouldSaveRedactionMark,
  type Caller,
  type Preview,
  type ToolResult,
} from '@bowline/kit';
import type { Catalogue, CatalogueEntry } from '../catalogue/catalogue.ts';
import type { Decision, Policy } from '../policy/policy.ts';
import type { Answerer } from '../questions/in-place.ts';
import type { AskedQuestion } from '../questions/question.ts';
import type { Questions } from '../questions/questions.ts';
import type { QuestionQueue } from '../questions/queue.ts';
import type { RecordWriter } from '../record/writer.ts';
import type { JsonObject, SourceCall } from '../sources/source.ts';
import { describeCall } from './describe.ts';
import type { Secrets } from './secrets.ts';
import type { Approver, CallResult, Elicitor } from './types.ts';
import { copyArguments, validateArguments } from './validate.ts';

/** How questions are left to wait for an approver. */
export interface Waiting {
  lifeMs: number;
  /** Tells the caller where the question is answered, and how to learn the outcome. */
  advice(question: AskedQuestion): string;
  /** Stops the calls that were approved later on. */
  closing: AbortSignal;
}

/** What all the calls of one conversation share. */
export interface CallServices {
  catalogue: Catalogue;
  policy: Policy;
  secrets: Secrets;
  record: RecordWriter;
  conversation: string;
  caller: Caller;
  /** Globs of the contexts and hosts where a caller cannot approve their own call. */
  secondApprover: readonly string[];
  questions: Questions;
  /** Undefined if a question that nobody can answer in place is refused. */
  waiting: Waiting | undefined;
  queue: QuestionQueue;
  approve: Approver | undefined;
  answerer: Answerer;
  elicit: Elicitor | undefined;
}

export interface ResolvedCall {
  entry: CatalogueEntry;
  args: JsonObject;
}

export interface JudgedCall extends ResolvedCall {
  decision: Decision;
  /** For the call's `_meta`. */
  meta: JsonObject;
}

/** A preview with its `text` for the record and its `question` for the person. */
export type ReadyPreview = Preview & { question: string };

/** Tells a preview from the failed result of a call that could not run. */
export function isReady(preview: ReadyPreview | ToolResult): preview is ReadyPreview {
  return !('failure' in preview);
}

/** Finds the tool and normalizes a copy of the arguments. For an envelope, it gives the call inside. */
export function resolveCall({ catalogue, policy }: CallServices, name: string, given: unknown): ResolvedCall {
  const resolve = (tool: string, args: unknown): ResolvedCall => {
    const entry = catalogue.get(tool, (candidate) => !policy.hides(candidate));
    const copy = copyArguments(tool, args);
    return { entry, args: entry.tool.normalize?.(copy) ?? copy };
  };
  const outer = resolve(name, given);
  const { unwrap } = outer.entry.tool;
  if (!unwrap || policy.hides(outer.entry)) return outer;
  const inner = unwrap(outer.args);
  return resolve(inner.tool, inner.args);
}

/** Validates and decides. It runs nothing, and records nothing. */
export function judgeCall({ policy, secrets }: CallServices, { entry, args }: ResolvedCall): JudgedCall {
  // Saying what is wrong with a hidden tool's arguments would give its schema away.
  if (!policy.hides(entry)) validateArguments(entry, args);
  const decision = policy.decide(entry, args);
  if (decision.action === 'deny') return { entry, args, decision, meta: {} };

  const denied = (reason: string): JudgedCall => ({
    entry,
    args,
    meta: {},
    decision: { ...decision, action: 'deny', decidedBy: 'secrets', rule: 'secrets', reason, modelReason: reason },
  });
  if (wouldSaveRedactionMark(decision.effect, args)) return denied(`The ${REDACTION_MARK_PROBLEM}`);
  try {
    return { entry, args, decision, meta: secrets.check(entry.tool, args) };
  } catch (error) {
    if (error instanceof RefusedError) return denied(error.message);
    throw error;
  }
}

/** The result of a call that the policy did not let run. */
export function refusal({ entry, decision }: JudgedCall, advice = ''): CallResult {
  const text = `Refused: ${entry.name} was not run. ${decision.modelReason} ${advice}`.trim();
  return { text, failure: 'refused' };
}

/** The tool's preview of the call or, if it has none, the arguments. A failed result if the call could not run. */
export async function previewCall(
  { secrets }: CallServices,
  { entry, args }: JudgedCall,
  call: SourceCall,
): Promise<ReadyPreview | ToolResult> {
  const ownPreview = await entry.tool.preview?.(args, call);
  if (ownPreview && 'failure' in ownPreview && ownPreview.failure) {
    return { text: secrets.redact(ownPreview.text), failure: ownPreview.failure };
  }
  const visibleArgs = withoutCredential(args, entry.tool.credential);
  const preview = ownPreview ?? {
    text: describeCall(entry.name, secrets.redactArguments(args) as JsonObject),
    question: describeCall(entry.name, visibleArgs),
  };
  return previewForReaders(preview, visibleArgs, secrets);
}
