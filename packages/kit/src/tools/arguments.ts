import { z } from 'zod';
import { check } from '../config/problems.ts';
import { RefusedError, UsageError } from '../errors.ts';
import { holdsRedactionMark, REDACTED } from '../redaction/mark.ts';
import type { Arguments } from './define-tool.ts';
import type { Effect } from './protocol.ts';

const DEEPEST = 100;
const schemas = new WeakMap<z.ZodRawShape, z.ZodObject>();

/** Checks a call's arguments against a tool's input, and returns them with their defaults. Unknown ones are refused. */
export function parseArguments<Shape extends z.ZodRawShape>(
  name: string,
  shape: Shape,
  args: unknown,
): Arguments<Shape> {
  const schema = schemas.get(shape) ?? z.strictObject(shape);
  schemas.set(shape, schema);
  const checked = check(schema, args ?? {}, 'argument');
  if (!checked.problems) return checked.value as Arguments<Shape>;
  throw new UsageError(`${name} was not run: ${checked.problems.map(({ message }) => message).join('; ')}`);
}

/** Whether a value nests so deeply that walking it could overflow the stack. */
export function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > DEEPEST || Object.values(value).some((item) => isTooDeep(item, depth + 1));
}

/** Throws if the arguments nest too deeply. */
export function refuseDeepNesting(tool: string, args: unknown): void {
  if (isTooDeep(args)) throw new UsageError(`${tool} was not run: its arguments nest more than ${DEEPEST} deep.`);
}

export const REDACTION_MARK_PROBLEM = `arguments hold ${REDACTED}, which stands for a hidden value and would replace it. Change only the parts that you can see.`;

/** Whether the call could save the redaction mark over the password that it stands for. */
export function wouldSaveRedactionMark(effect: Effect, args: unknown): boolean {
  return effect !== 'read' && holdsRedactionMark(args);
}

/** Throws if the call could save the redaction mark. */
export function refuseRedactionMark(effect: Effect, args: unknown): void {
  if (wouldSaveRedactionMark(effect, args)) throw new RefusedError(`Refused: the ${REDACTION_MARK_PROBLEM}`);
}
