import { z } from 'zod';
import { check } from '../config/problems.ts';
import { RefusedError, UsageError } from '../errors.ts';
import { holdsRedactionMark, REDACTED } from '../redaction/mark.ts';
import type { Arguments } from './define-tool.ts';
import type { Effect } from './protocol.ts';

const schemas = new WeakMap<z.ZodRawShape, z.ZodObject>();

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

/** So that a model never saves the mark over the password that it stood for. */
export function refuseRedactionMark(effect: Effect, args: unknown): void {
  if (effect === 'read' || !holdsRedactionMark(args)) return;
  throw new RefusedError(
    `Refused: the arguments hold ${REDACTED}, which stands for a hidden value and would replace it. Change only the parts that you can see.`,
  );
}
