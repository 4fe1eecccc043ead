export * from './account.ts';
export { setInConfig } from './config/edit.ts';
export {
  checkConfig,
  configPath,
  MAX_CONFIG_BYTES,
  INLINE_CONFIG_VARIABLE,
  loadConfigFile,
  parseConfig,
  type ConfigFile,
} from './config/file.ts';
export { MODEL_KEYS } from './config/model-keys.ts';
export { check, formatPath } from './config/problems.ts';
export * from './config/section.ts';
export * from './config/team.ts';
export type { Environment } from './environment.ts';
export * from './errors.ts';
export * from './flags.ts';
export * from './files/atomic-write.ts';
export * from './files/credential-names.ts';
export * from './files/change-folder.ts';
export * from './files/inside.ts';
export * from './files/places.ts';
export * from './files/text-file.ts';
export * from './files/unreadable.ts';
export * from './group.ts';
export * from './json.ts';
export * from './lifetime.ts';
export * from './logs/choice.ts';
export * from './logs/collect.ts';
export { foldRepeats } from './logs/fold.ts';
export * from './logs/format-lines.ts';
export * from './logs/lines.ts';
export * from './logs/match.ts';
export * from './logs/merge.ts';
export * from './logs/overview.ts';
export { listedPatterns, type ListedPattern } from './logs/patterns-data.ts';
export { LogSummarizer, summarizeLogText } from './logs/summarize.ts';
export * from './logs/summary.ts';
export { timeRange } from './logs/times.ts';
export { DataMasker } from './redaction/data-masker.ts';
export { formatOf } from './redaction/file-formats.ts';
export { findPrivateKeys } from './redaction/finders/private-keys.ts';
export { TOKEN_PATTERN } from './redaction/finders/tokens.ts';
export { isJsonDocument } from './redaction/json.ts';
export { isCredentialName } from './redaction/judge/names.ts';
export type { Place } from './redaction/judge/places.ts';
export { anyOf } from './redaction/patterns.ts';
export { holdsRedactionMark, REDACTED } from './redaction/mark.ts';
export * from './redaction/redactor.ts';
export * from './redaction/secret-bearing.ts';
export * from './redaction/secret-entry.ts';
export { replaceSpans } from './redaction/spans.ts';
export { textsIn } from './redaction/written-text.ts';
export * from './results/excerpts.ts';
export * from './results/output-buffer.ts';
export { streamOutput, type OutputListener } from './results/stream-output.ts';
export * from './run-program.ts';
export * from './text/bounded.ts';
export * from './text/columns.ts';
export * from './text/fence.ts';
export * from './text/glob.ts';
export * from './text/nearest.ts';
export * from './text/paging.ts';
export * from './text/shell-words.ts';
export * from './text/time.ts';
export * from './text/units.ts';
export * from './text/untrusted.ts';
export * from './text/visible.ts';
export * from './tools/action.ts';
export * from './tools/arguments.ts';
export * from './callers.ts';
export * from './tools/changes.ts';
export * from './tools/charts.ts';
export * from './tools/deadline.ts';
export * from './tools/define-tool.ts';
export * from './tools/diagnosis.ts';
export * from './tools/hosts-diagnosis.ts';
export * from './tools/instructions.ts';
export * from './tools/listing.ts';
export * from './tools/normalize.ts';
export * from './tools/parallel.ts';
export * from './tools/places.ts';
export * from './tools/preview.ts';
export * from './tools/protocol.ts';
export * from './tools/result-data.ts';
export * from './tools/timeline.ts';
