export type { Check, Effect, FailureKind, Preview, ResultData, ToolResult } from '@bowline/kit';
export type { DiagnosisReport, Finding, Fix, FoundChange, ObjectRef, UndoUse } from '@bowline/kit';
export type { Caller, Role } from '@bowline/kit';
export type { HostFinding, HostsReport } from '@bowline/kit';
export type { CheckedPlace, ClusterPlace, PlaceLevel, PlaceList, WantedPlace } from '@bowline/kit';
export { createAgent, type Agent } from './agent.ts';
export type { Answer, Approver, CallEvent, CallOptions, CallResult, Elicitor, Question } from './call/types.ts';
export { mcpServer, type McpServerOptions } from './mcp/source.ts';
export { listModels, type ModelList, type ModelServer } from './model/list-models.ts';
export { MODEL_KEY_VARIABLES, PROVIDER_DEFAULTS, PROVIDERS, type ModelSettings } from './model/providers.ts';
export { detectModel, modelLabel } from './model/settings.ts';
export { chooseModel, modelChoices } from './model/choose.ts';
export type { ContextUse } from './model/context/window.ts';
export type { Compacted } from './model/context/compacted.ts';
export type { AgentEvent, StopReason } from './model/events.ts';
export type { AgentOptions, ToolInfo } from './options.ts';
export { MODES, type Decision, type GuardOptions, type Mode, type Permissions } from './policy/policy.ts';
export { isRule } from './policy/rules.ts';
export type { Answerer } from './questions/in-place.ts';
export { isOver, type AnswerRoute, type AskedQuestion } from './questions/question.ts';
export { NotWaitingError } from './questions/questions.ts';
export { answersOwnQuestions, isSamePerson, mayWithdraw, whyMayNotAnswer } from './questions/rights.ts';
export { listChanges, type RecordedChange } from './record/changes.ts';
export type { RecordedCall, RecordedDecision, RecordedEvent, RecordedMessage } from './record/events.ts';
export type { RecordEntry } from './record/format.ts';
export { listChats, type ChatListing } from './record/chats.ts';
export { markdownBlock, markdownCode, markdownText, markdownTimeline, type TimelineItem } from './record/markdown.ts';
export { People } from './record/people.ts';
export { Records, type Verification } from './record/reader.ts';
export { reportOn } from './record/report.ts';
export { searchRecords, type Found, type RecordFilter } from './record/search.ts';
export { describeApproval, describeDecision, describeEnding } from './record/wording.ts';
export { extension, type ExtensionOptions } from './sources/extension.ts';
export { functions, tool, type FunctionContext, type FunctionTool } from './sources/functions.ts';
export { skills } from './sources/skills.ts';
export type { Form, FormValues, SourceCall, SourceListener, SourceTool, ToolSource } from './sources/source.ts';
export type { Seat } from './team/conversations.ts';
export { openTeam, type Team, type TeamOptions } from './team/team.ts';
export { checkFix, diagnoseAgain, type CheckEvent, type CheckResult } from './triage/check-fix.ts';
export {
  diagnose,
  diagnoseHosts,
  errorOf,
  isHealthy,
  isSameObject,
  requireSamePlace,
  titleOf,
  type DiagnosisScope,
  type HostsScope,
} from './triage/diagnose.ts';
export { fixCallsOf, whyNoFixes, type NoFixes } from './triage/fix-calls.ts';
export {
  followingOffer,
  hasUndo,
  isSameOffer,
  openOffers,
  targetOf,
  type Offer,
  type RepairHistory,
} from './triage/offers.ts';
export { repair, type RepairEvent, type RepairOptions, type RepairResult } from './triage/repair.ts';
export { openRunbooks, type Passage, type RunbookFinder } from './triage/runbooks.ts';
export { findUndo, type UndoRequest } from './undo.ts';
