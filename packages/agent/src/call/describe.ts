import { indent } from '@bowline/kit';
import type { JsonObject } from '../sources/source.ts';

function describeArgument(name: string, value: unknown): string {
  if (typeof value === 'string' && value.includes('\n')) return `${name}: |\n${indent(value)}`;
  return `${name}: ${JSON.stringify(value)}`;
}

/** Stands in for a preview that only approvers are shown. */
export function describeWithheld(tool: string, args: JsonObject): string {
  return `${describeCall(tool, args)}\nOnly approvers are shown what this would do, since it takes a yes to read that.`;
}

/** Writes a call for a person to read: one argument a line, and a text of several lines as a block. */
export function describeCall(tool: string, args: JsonObject): string {
  const lines = Object.entries(args).map(([name, value]) => indent(describeArgument(name, value)));
  return [tool, ...lines].join('\n');
}
