import { indent } from '@bowline/kit';
import type { JsonObject } from '../sources/source.ts';

/** A call as a person reads it: an argument a line, and a text of several lines as a block. */
export function describeCall(tool: string, args: JsonObject): string {
  const lines = Object.entries(args).map(([name, value]) =>
    typeof value === 'string' && value.includes('\n')
      ? `${name}: |\n${indent(value)}`
      : `${name}: ${JSON.stringify(value)}`,
  );
  return [tool, ...lines.map((line) => indent(line))].join('\n');
}
