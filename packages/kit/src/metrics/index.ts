export * from './client.ts';
export * from './promql.ts';
export { textsOf } from './result-reader.ts';
export type { AlertingRule, PrometheusAlert } from './rules.ts';
export * from './series.ts';
