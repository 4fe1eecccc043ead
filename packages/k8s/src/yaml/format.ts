import { dump } from 'js-yaml';

export function formatYaml(value: unknown): string {
  return dump(value, { lineWidth: -1, noRefs: true, seqNoIndent: true, skipInvalid: true }).replace(/\n$/, '');
}
