// The line above the prompt.
import type { Agent, ContextUse, Mode } from '@bowline/agent';
import { currentContext, namespaceOfContext } from '@bowline/guard';
import type { K8sConfig } from '@bowline/k8s/config';
import { kubeconfigPaths, oneLine, visible } from '@bowline/kit';
import type { Settings } from '../config/schema.ts';
import { paint, screenOf, widthOf, type Look } from '../terminal/style.ts';

const SEPARATOR = ' · ';
/** A name is not cut shorter than this. */
const SHORTEST_NAME = 5;
/** From here on, the line warns that the context is filling. */
const NEARLY_FULL = 0.7;
const LABELS = {
  long: { context: 'context ', namespace: 'namespace ', mode: 'mode ' },
  short: { context: 'ctx ', namespace: 'ns ', mode: 'mode ' },
  none: { context: '', namespace: '', mode: '' },
};

export interface Status {
  /** Undefined with Kubernetes off. */
  context?: string | undefined;
  /** Undefined if only the server knows it. */
  namespace?: string | undefined;
  mode: Mode;
  model?: string | undefined;
  use?: ContextUse | undefined;
  /** Of all requests in this run. */
  tokens: { input: number; output: number };
}

/** Where a call goes that names neither. Read at each prompt, since kubectl in another window may change that. */
function defaultPlace(k8s: K8sConfig): Pick<Status, 'context' | 'namespace'> {
  if (!k8s.enabled) return {};
  if (k8s.url) return { context: `at ${new URL(k8s.url).host}` };
  if (k8s.credentials_ref) return { context: k8s.context ?? `of ${k8s.credentials_ref}`, namespace: k8s.namespace };
  if (k8s.in_cluster) return { context: 'in-cluster', namespace: k8s.namespace };
  const files = k8s.kubeconfig ? [k8s.kubeconfig] : kubeconfigPaths(process.env);
  const context = k8s.context ?? currentContext(files);
  if (!context) return { context: 'none', namespace: k8s.namespace };
  return { context, namespace: k8s.namespace ?? namespaceOfContext(files, context) };
}

function shortCount(tokens: number): string {
  return tokens < 1000 ? String(tokens) : `${Number((tokens / 1000).toFixed(1))}k`;
}

/** A share is given only of a size that is known. `~` marks a figure that the provider has not counted. */
function describeUse({ tokens, isCounted, limit, isLimitAssumed }: ContextUse, isBrief: boolean): string {
  const about = isCounted ? '' : '~';
  if (isLimitAssumed) {
    const used = about + shortCount(tokens);
    return isBrief ? `${used}/${shortCount(limit)}?` : `tokens ${used} of an assumed ${shortCount(limit)}`;
  }
  const share = `${about}${Math.ceil((100 * tokens) / limit)}%`;
  return isBrief ? `${share} full` : `${share} of ${shortCount(limit)} tokens`;
}

/** Keeps both ends of a long name, since contexts often differ only at one of them. */
function cutMiddle(name: string, length: number): string {
  const characters = Array.from(visible(oneLine(name)));
  if (characters.length <= length) return characters.join('');
  const head = Math.floor((length - 1) / 3);
  const tail = length - 1 - head;
  return `${characters.slice(0, head).join('')}…${characters.slice(-tail).join('')}`;
}

interface Layout {
  hasTotals?: boolean;
  labels?: keyof typeof LABELS;
  /** Without the model's provider, and with few words on its context. */
  isBrief?: boolean;
  longestName?: number;
  longestModel?: number;
  /** How many parts are left, counted from the context. */
  mostParts?: number;
}

function layOut(status: Status, layout: Layout): string {
  const { mode, use, tokens } = status;
  const {
    hasTotals,
    labels = 'long',
    isBrief = false,
    longestName = Infinity,
    longestModel = Infinity,
    mostParts,
  } = layout;
  const parts: string[] = [];
  const add = (label: string, text: string | undefined, ...looks: Look[]): void => {
    if (text) parts.push(paint(label + text, ...looks));
  };
  const model = isBrief ? status.model?.replace(/^[^/]*\//, '') : status.model;
  add(LABELS[labels].context, status.context && cutMiddle(status.context, longestName), 'yellow', 'bold');
  add(LABELS[labels].namespace, status.namespace && cutMiddle(status.namespace, longestName), 'yellow');
  add(LABELS[labels].mode, mode, mode === 'auto' ? 'red' : 'dim');
  if (longestModel > 0) add('', cutMiddle(model ?? 'no model', longestModel), 'dim');
  if (use) add('', describeUse(use, isBrief), use.tokens >= use.limit * NEARLY_FULL ? 'yellow' : 'dim');
  if (hasTotals && tokens.input > 0) {
    add('in all ', `${shortCount(tokens.input)} in, ${shortCount(tokens.output)} out`, 'dim');
  }
  return parts.slice(0, mostParts).join(paint(SEPARATOR, 'dim'));
}

/** From the fullest to the shortest. Where calls go, and in which mode, are the last to give way. */
function* layouts(columns: number): Generator<Layout> {
  yield { hasTotals: true };
  yield {};
  yield { isBrief: true };
  yield { isBrief: true, labels: 'short' };
  yield { isBrief: true, labels: 'none' };
  yield { isBrief: true, labels: 'none', longestName: 30, longestModel: 16 };
  const withoutModel = { isBrief: true, labels: 'none', longestModel: 0 } as const;
  for (let longestName = columns; longestName >= 16; longestName--) yield { ...withoutModel, longestName };
  for (const mostParts of [3, 2, 1]) {
    for (let longestName = columns; longestName >= SHORTEST_NAME; longestName--) {
      yield { ...withoutModel, longestName, mostParts };
    }
  }
}

/** The fullest line that fits. */
export function formatStatus(status: Status, columns: number): string {
  for (const layout of layouts(columns)) {
    const line = layOut(status, layout);
    if (widthOf(line) < columns) return line;
  }
  return '';
}

/** The line for the run as it is now. */
export function statusLine(agent: Agent, settings: Settings, tokens: Status['tokens']): string {
  const place = agent.place ?? defaultPlace(settings.k8s as K8sConfig);
  const status = { ...place, mode: agent.mode, model: agent.model, use: agent.contextUse, tokens };
  return formatStatus(status, screenOf(process.stderr).columns);
}
